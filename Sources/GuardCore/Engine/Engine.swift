/// Frames and requests in, effects out. It is told the time, and says when it next needs to be told.
///
/// A driver calls `receive` or `advance`, then any requests, then `endMoment`, and takes the effects.
/// Each stage between a frame and its effects is an extension in a file of its own.
package final class Engine {
    package enum Mode: Equatable, Sendable {
        case live
        /// Nothing is run or saved, someone always listens, and nothing is secret.
        case replay(workTakes: Interval)
    }

    package private(set) var now: Moment
    package private(set) var seq: UInt64 = 0
    package internal(set) var scene: String
    package internal(set) var lightChanges: UInt64 = 0
    package internal(set) var effects: [Effect] = []
    /// Set by a driver whose effects are piling up. Gestures are then rejected as busy.
    package var isCongested: Bool = false {
        didSet { if isCongested != oldValue { buttons.forEach(review) } }
    }

    let mode: Mode
    var deadlines: Deadlines = Deadlines()
    package internal(set) var devices: [Device] = []
    var buttons: [Button] = []
    var buttonsByName: [String: Button] = [:]
    var buttonsWithLEDs: [Button] = []
    var scenes: Set<String> = []
    /// The relative axes that some button takes steps of, as bits.
    var steppedAxes: UInt = 0
    var groups: [String: Group] = [:]
    var underReview: [Button] = []
    var locks: Locks = Locks()
    /// The clients that acknowledge, with the buttons that they do it for. Nil is all.
    var listeners: [ClientID: Set<String>?] = [:]
    var saved: SavedState
    var workBySeq: [UInt64: Work] = [:]
    var jobs: [Job.ID: JobOwner] = [:]
    /// By device entry, for those that have `wake`.
    var sleeps: [String: Sleep] = [:]
    var lastInput: Moment
    /// A frame of the source is one frame of the clone, whatever happens part way through it.
    var isReadingFrame: Bool = false
    private var lastID: UInt64 = 0
    private var eventsAmongEffects: Int = 0

    package init(_ configuration: Configuration, mode: Mode, saved: SavedState = SavedState(), now: Moment = .zero) {
        self.mode = mode
        self.saved = saved
        self.now = now
        lastInput = now
        scene = Engine.scene(for: configuration, saved: saved)
        reconfigure(configuration)
    }

    /// Deadlines, groups and devices are in cycles with their buttons and presses.
    deinit {
        while deadlines.takeFirst(dueBy: Moment(microseconds: .max)) != nil {}
        for group in groups.values { group.dissolve() }
        for device in devices { (device.presses, device.slots) = ([], []) }
        for button in buttons {
            for action in button.actions { (action.work, action.gathering) = ([], nil) }
            button.restartLanes()
            button.presses = []
        }
    }

    package var nextDeadline: Moment? { deadlines.next }

    /// Fires the deadlines up to `time`, each at its own moment. Time never goes back.
    package func advance(to time: Moment) {
        let limit = max(time, now)
        while true {
            // The moment ends before the next deadline is picked, because ending it can set one.
            if now < min(deadlines.next ?? limit, limit) { announceReadiness() }
            guard let due = deadlines.takeFirst(dueBy: limit) else { break }
            now = max(now, due.moment)
            due.action(self)
            flushClones()
        }
        now = limit
    }

    /// Says that nothing more happens at this moment, so that `state` events can go out.
    package func endMoment() {
        advance(to: now)
        flushClones()
        announceReadiness()
    }

    package var hasEffectsBeyondEvents: Bool { effects.count != eventsAmongEffects }

    package func takeEffects() -> [Effect] {
        defer { (effects, eventsAmongEffects) = ([], 0) }
        return effects
    }

    @discardableResult
    package func publish(_ body: Event.Body) -> Event {
        seq += 1
        let event = Event(seq: seq, time: now, body: body)
        effects.append(.publish(event))
        eventsAmongEffects += 1
        return event
    }

    func newID() -> UInt64 {
        lastID += 1
        return lastID
    }

    func save() {
        if mode == .live { effects.append(.save(saved)) }
    }
}
