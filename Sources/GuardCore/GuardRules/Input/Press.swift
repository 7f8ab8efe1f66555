import GuardModel

/// Where an input goes.
public struct Route {
    public let button: ButtonID
    /// The button took the input through `any` or `anywhere`, or as a code.
    public let isWildcard: Bool
    /// The place of the chord among the button's inputs, if it is one.
    public let chord: Int32?

    public init(to button: ButtonID, isWildcard: Bool = false, chord: Int32? = nil) {
        self.button = button
        self.isWildcard = isWildcard
        self.chord = chord
    }
}

/// What the rules need to know of a device.
public struct Source {
    /// The device's radius, or that of the contact's button.
    public var reach: Reach
    public let id: DeviceID
    /// Whether it has a clone, if only on trial.
    public private(set) var isFiltered: Bool
    let access: DeviceEntry.Access
    let isSteady: Bool
    public let watchesForStuck: Bool

    public init(id: DeviceID, entry: DeviceEntry, reach: Reach) {
        self.id = id
        self.reach = reach
        isFiltered = entry.access.filters
        access = entry.access
        isSteady = entry.isSteady
        watchesForStuck = entry.stuck != nil
    }

    /// Its presses have no say in what the clone gets.
    public var unfiltered: Source {
        var source = self
        source.isFiltered = false
        return source
    }
}

/// Where a contact came down.
public struct Landing {
    let point: Point
    /// The `chatter` of a contact that no button takes.
    let bridge: Interval
    let source: Source
    public let route: Route?
    /// It may have waited for the helper since then.
    let time: Moment
    let control: Control?

    public init(
        at point: Point, _ route: Route?, on source: Source, bridge: Interval, time: Moment, control: Control?
    ) {
        self.time = time
        self.control = control
        self.point = point
        self.route = route
        self.source = source
        self.bridge = bridge
    }
}

/// One input's time down, bounces included, as the stages after `Presses` know it.
public struct Press {
    public let id: PressID
    public let began: Moment
    /// Where a contact landed.
    let start: Point
    public let source: Source
    /// Of a chord, the one that came down last. It is nil for a contact.
    public let key: Key?
    /// It is nil for an input that presses nothing, which is followed only to bridge its dropouts.
    public let button: ButtonID?
    let isWildcard: Bool
    /// It has been more than `radius` from its start, or has become a palm.
    var isDrag: Bool = false
    var isStroke: Bool = false
    /// The pause after its button's last release ends then.
    var mashEnd: Moment = .longAgo
    /// The pause after a tap on the other side of a rectangle's edge ends then.
    var edgeEnd: Moment = .longAgo
    /// Its control has replaced the one under the finger, and ignores that finger until then.
    var entryEnd: Moment = .longAgo
    var control: ControlMark?

    init(_ id: PressID, _ route: Route?, key: Key? = nil, start: Point, on source: Source, at began: Moment) {
        self.id = id
        self.key = key
        self.start = start
        self.source = source
        self.began = began
        button = route?.button
        isWildcard = route?.isWildcard ?? false
    }

    var device: DeviceID { source.id }
    /// It is the second half of a double tap that began on something else.
    var hasStrayed: Bool { began < max(edgeEnd, entryEnd) }
    /// `anywhere` has taken it, and it is on a key, which may repeat.
    var isTyping: Bool { isWildcard && control?.isKey == true }
}

/// A gesture on its way through an action's guards.
struct Gesture {
    /// Shared by the actions that one gesture fires.
    typealias ID = UInt64

    let id: ID
    /// It is nil for a gesture from software.
    var press: Press?
    /// How many gestures this one stands for.
    var count: Int = 1
    var gap: Interval?
    let scope: TimerScope
    let button: ButtonID
    var isRepeat: Bool = false
    var isInterrupted: Bool = false
    /// It is that of a `change`.
    var state: Bool?
}

/// Picks gestures that wait. What is nil does not narrow it.
struct Selection {
    var button: ButtonID?
    var device: DeviceID?
    /// A press's own gestures, and those that share its timers.
    var around: (press: PressID, scope: TimerScope)?

    func picks(_ gesture: Gesture) -> Bool {
        (button == nil || button == gesture.button) && (device == nil || device == gesture.press?.device)
            && around.map { $0.press == gesture.press?.id || $0.scope == gesture.scope } ?? true
    }
}
