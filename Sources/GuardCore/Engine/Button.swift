/// A button's state. It lasts across reloads for as long as its name does.
final class Button {
    private(set) var settings: ButtonSettings
    private(set) var actions: [Action] = []
    private(set) var gestures: ActionsByGesture = ActionsByGesture([])
    var lanes: Lanes = Lanes(actionCount: 0)
    /// The lane that can block the whole button. One key or spot never does.
    private(set) var blockingLane: Lane?
    /// Its acceptances would give typing away.
    private(set) var isSecret: Bool = false
    var group: Group?
    var enabledByRequest: Bool?
    var lock: ButtonLock = ButtonLock()
    var counts: Counts = Counts()
    var presses: [Press] = []
    var isInScene: Bool = true
    var isLit: Bool = false
    /// As of its last review, a press would be accepted and forwarded in its own frame.
    var forwardsAtOnce: Bool = false
    /// As last announced: nil for ready.
    var announcedReason: Reason?
    /// It has left the configuration, and lingers only until its work ends.
    var isRemoved: Bool = false
    var needsReview: Bool = false
    var nextReview: Deadline?

    init(_ settings: ButtonSettings) {
        self.settings = settings
        adopt(settings)
    }

    /// The action that goes on under a new name: where just one has gone and one has come, releases aside.
    func renaming(in successor: ButtonSettings) -> (old: String, new: String)? {
        func names(onlyIn one: ButtonSettings, _ other: ButtonSettings) -> [String] {
            let others = Set(other.actions.map(\.name))
            return one.actions.filter { $0.gesture != .release && !others.contains($0.name) }.map(\.name)
        }
        let (gone, come) = (names(onlyIn: settings, successor), names(onlyIn: successor, settings))
        return gone.count == 1 && come.count == 1 ? (gone[0], come[0]) : nil
    }

    /// Starts the timers afresh. An action that stays, or is renamed, keeps its running work.
    func adopt(_ settings: ButtonSettings, renaming: (old: String, new: String)? = nil) {
        let previous = actions
        self.settings = settings
        actions = settings.actions.enumerated().map { index, settings in
            let formerName = settings.name == renaming?.new ? renaming?.old : settings.name
            let action = previous.first { $0.settings.name == formerName } ?? Action(settings, of: self)
            action.adopt(settings, index: index)
            return action
        }
        gestures = ActionsByGesture(actions)
        isSecret = settings.takesAnyKey && !settings.reveals
        restartLanes()
    }

    func restartLanes() {
        lanes = Lanes(actionCount: actions.count)
        let hasWildcard = settings.inputs.contains { $0.source == .anyKey || $0.source == .anywhere }
        blockingLane = hasWildcard ? nil : lanes.shared
    }

    func isWithin(_ scope: Scope) -> Bool {
        switch scope {
        case .button(let name): settings.name == name
        case .group(let name): settings.group == name
        case .all: true
        }
    }
}
