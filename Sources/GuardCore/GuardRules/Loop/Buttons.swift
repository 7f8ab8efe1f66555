import GuardModel

/// The configuration's buttons, actions and groups by id, and the scene that decides which of them exist.
public final class Buttons {
    public struct Button {
        public let settings: ButtonSettings
        /// In file order, as are the next three.
        let actions: [ActionID]
        let pressActions: [ActionID]
        let releaseActions: [ActionID]
        let changeActions: [ActionID]
        let hasConfirm: Bool
        /// Each `after` of its holds once, shortest first.
        let holdTimes: [Interval]
        /// It is zero without a `tap` action.
        let mostTaps: Int
        /// Whether anything is left to fire after a press has been judged.
        let hasLaterGestures: Bool
        /// `any`, `anywhere` or a code is among its inputs.
        let hasWildcard: Bool
        /// Its acceptances would give typing away.
        let isSecret: Bool
        let rejectsMashes: Bool
        public let waitsUntilGone: Bool
        /// A tap across its edge is half of a double tap for this long. It is zero where taps are meant to repeat.
        let doubleTapPause: Interval
        /// As a chord, it takes nothing from its keys until it fires.
        public let onlyHolds: Bool
        fileprivate(set) var position: Int = 0
        fileprivate(set) var group: GroupID?
        public fileprivate(set) var isInScene: Bool = true

        public var isSwitch: Bool { !changeActions.isEmpty }

        fileprivate init(_ settings: ButtonSettings, actions: [ActionID]) {
            func ids(of gesture: GestureKind) -> [ActionID] {
                zip(actions, settings.actions).filter { $1.gesture == gesture }.map(\.0)
            }
            self.settings = settings
            self.actions = actions
            pressActions = ids(of: .press)
            releaseActions = ids(of: .release)
            changeActions = ids(of: .change)
            hasConfirm = settings.actions.contains { $0.confirm != nil }
            holdTimes = Set(settings.actions.filter { $0.gesture == .hold }.map(\.holdTime)).sorted()
            mostTaps = settings.actions.filter { $0.gesture == .tap }.map(\.taps).max() ?? 0
            hasLaterGestures = settings.actions.contains { $0.gesture != .press || $0.repeats != nil }
            hasWildcard = settings.inputs.contains {
                $0.source == .anyKey || $0.source == .anywhere || $0.source.isCode
            }
            isSecret = settings.takesAnyKey && !settings.reveals
            waitsUntilGone = settings.actions.contains { $0.untilGone != nil }
            rejectsMashes = settings.actions.contains { $0.rejectsMashes }
            let pause = settings.actions.filter { $0.gesture == .press }.map { max($0.cooldown, $0.quiet) }.max()
            doubleTapPause = min(pause ?? .zero, ActionSettings.mashPause)
            onlyHolds = settings.actions.allSatisfy { $0.gesture == .hold }
        }
    }

    struct Action {
        let settings: ActionSettings
        let button: ButtonID
        /// Kept apart, because looking at the command copies it.
        let hasCommand: Bool

        var hasWork: Bool { hasCommand || settings.isAwaited }
        var isRelease: Bool { settings.gesture == .release }
    }

    /// What a reload did, for the owners that keep something of each button or action.
    struct Changes {
        var succession: Succession = Succession(from: [], to: [])
        var newButtons: [ButtonID] = []
        var newActions: [ActionID] = []
        var goneActions: Set<ActionID> = []
        /// The actions that stay on a changed button, each with its former settings.
        var changedActions: [(action: ActionID, before: ActionSettings)] = []
    }

    /// It is in file order.
    public private(set) var all: [ButtonID] = []
    public private(set) var scene: String
    /// Rises whenever an input may go to another button than before.
    public private(set) var layout: UInt64 = 0
    private(set) var scenes: Set<String> = []
    private var buttons: Buffer<Button> = Buffer()
    private var actions: Buffer<Action> = Buffer()
    private var freeButtons: [ButtonID] = []
    private var freeActions: [ActionID] = []
    private var buttonsByName: [String: ButtonID] = [:]
    private var groupsByName: [String: GroupID] = [:]
    private var members: [[ButtonID]] = []

    init(scene: String) { self.scene = scene }

    public subscript(id: ButtonID) -> Button { _read { yield buttons[id] } }
    subscript(id: ActionID) -> Action { _read { yield actions[id] } }

    var groupCount: Int { members.count }

    func button(named name: String) -> ButtonID? { buttonsByName[name] }
    func group(named name: String) -> GroupID? { groupsByName[name] }
    func members(of group: GroupID) -> [ButtonID] { members[group.value] }

    func action(named name: String, of button: ButtonID) -> ActionID? {
        buttons[button].actions.first { actions[$0].settings.name == name }
    }

    func action(named name: String, ofButtonNamed button: String) -> ActionID? {
        self.button(named: button).flatMap { action(named: name, of: $0) }
    }

    /// It returns nil if there is no such button or group.
    func buttons(in scope: Scope) -> [ButtonID]? {
        switch scope {
        case .button(let name): button(named: name).map { [$0] }
        case .group(let name): group(named: name).map(members)
        case .all: all
        }
    }

    /// The buttons of which the configuration changes more than the name, and whether it removes them.
    func outdated(by configuration: Configuration, _ succession: Succession) -> [(button: ButtonID, isRemoved: Bool)] {
        let wanted = Dictionary(configuration.buttons.map { ($0.name, $0) }) { first, _ in first }
        return all.compactMap { id in
            var successor = wanted[succession.button(buttons[id].settings.name)]
            successor?.name = buttons[id].settings.name
            return successor == buttons[id].settings ? nil : (id, successor == nil)
        }
    }

    func adopt(_ configuration: Configuration, _ succession: Succession) -> Changes {
        var changes = Changes(succession: succession)
        var former = Dictionary(buttonsByName.map { (succession.button($0), $1) }) { first, _ in first }
        all = configuration.buttons.map { settings in
            let id = former.removeValue(forKey: settings.name)
            if let id, buttons[id].settings == settings { return id }
            return store(settings, inPlaceOf: id, changes: &changes)
        }
        for id in former.values.sorted() {
            changes.goneActions.formUnion(buttons[id].actions)
            freeButtons.append(id)
        }
        freeActions += changes.goneActions.sorted()
        buttonsByName = [:]
        groupsByName = [:]
        members = []
        for (position, id) in all.enumerated() {
            buttonsByName[buttons[id].settings.name] = id
            buttons[id].position = position
            buttons[id].group = buttons[id].settings.group.map { join($0, id) }
            buttons[id].isInScene = buttons[id].settings.exists(in: scene)
        }
        scenes = configuration.scenes
        layout += 1
        return changes
    }

    func regionsMoved() { layout += 1 }

    /// Tells of each button that comes or goes.
    func enter(_ scene: String, each changed: (ButtonID) -> Void) {
        self.scene = scene
        layout += 1
        for id in all where buttons[id].settings.exists(in: scene) != buttons[id].isInScene {
            buttons[id].isInScene.toggle()
            changed(id)
        }
    }

    private func store(_ settings: ButtonSettings, inPlaceOf old: ButtonID?, changes: inout Changes) -> ButtonID {
        let id = old ?? freeButtons.popLast() ?? ButtonID(buttons.count)
        var former: [String: ActionID] = [:]
        if let old {
            for action in buttons[old].actions {
                let name = changes.succession.action(actions[action].settings.name, of: buttons[old].settings.name)
                former[name] = action
            }
        } else {
            changes.newButtons.append(id)
        }
        let ids = settings.actions.map { action in
            let kept = former.removeValue(forKey: action.name)
            let own = kept ?? freeActions.popLast() ?? ActionID(actions.count)
            if kept == nil {
                changes.newActions.append(own)
            } else {
                changes.changedActions.append((own, actions[own].settings))
            }
            actions.put(Action(settings: action, button: id, hasCommand: action.run != nil), at: own.value)
            return own
        }
        changes.goneActions.formUnion(former.values)
        buttons.put(Button(settings, actions: ids), at: id.value)
        return id
    }

    private func join(_ name: String, _ button: ButtonID) -> GroupID {
        let group = groupsByName[name] ?? GroupID(members.count)
        if group.value == members.count { members.append([]) }
        groupsByName[name] = group
        members[group.value].append(button)
        return group
    }
}
