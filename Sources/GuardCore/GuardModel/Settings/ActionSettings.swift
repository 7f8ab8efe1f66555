public enum GestureKind: String, CaseIterable, Sendable {
    case press, release, tap, hold, change
}

public struct ActionSettings: Equatable, Sendable {
    public enum WhileBusy: String, CaseIterable, Sendable {
        case reject, queue, restart, parallel, gather
    }

    public enum Ack: Equatable, Sendable {
        case within(Interval)
        case forever
        /// It is only for work: the screen acknowledges, when the control is gone from this place.
        case gone(within: Interval, from: Rectangle?)

        public var limit: Interval? {
            switch self {
            case .within(let limit), .gone(let limit, _): limit
            case .forever: nil
            }
        }

        public var isByScreen: Bool { if case .gone = self { true } else { false } }
    }

    public struct Limit: Equatable, Sendable {
        public let count: Int
        /// With nil, it counts since the last reset.
        public let window: Interval?

        public init(count: Int, window: Interval?) {
            self.count = count
            self.window = window
        }
    }

    public struct Repeat: Equatable, Sendable {
        public var after: Interval
        public var every: Interval

        public init(after: Interval, every: Interval) {
            self.after = after
            self.every = every
        }

        /// Repeats keep to their beat, however late the press was accepted or its input came back.
        public func next(after now: Moment, forPressAt began: Moment) -> Moment {
            let first = began + after
            guard first <= now else { return first }
            let beat = max(every.microseconds, 1)
            return now + Interval(microseconds: beat - (now - first).microseconds % beat)
        }
    }

    public struct Confirm: Equatable, Sendable {
        public var after: Interval = .milliseconds(700)
        public var within: Interval = .seconds(5)

        public init() {}
    }

    public static let defaultCooldown: Interval = .milliseconds(500)
    /// A press that comes sooner than this after a release belongs to the same mash or double tap.
    public static let mashPause: Interval = .milliseconds(300)

    public var name: String
    public var gesture: GestureKind = .press
    public var taps: Int = 1
    /// This is a hold's `after`.
    public var holdTime: Interval = .seconds(1)
    public var repeats: Repeat?
    public var setScene: String?
    public var isEnabled: Bool = true
    public var settle: Interval = .zero
    public var cooldown: Interval = defaultCooldown
    public var quiet: Interval = .zero
    /// It holds where neither `cooldown` nor `quiet` is written.
    public var rejectsMashes: Bool = false
    public var limit: Limit?
    /// It is its group's, which counts the acceptances of all members.
    public var sharedLimit: Limit?
    public var once: Bool = false
    public var confirm: Confirm?
    /// It is nil where running work never blocks, as under `guard: false`.
    public var whileBusy: WhileBusy? = .reject
    public var ack: Ack?
    public var untilGone: Interval?
    public var orShown: [String] = []
    public var run: Command?
    public var onReject: Command?
    public var isDurable: Bool = false
    public var recover: Command?

    public init(name: String) { self.name = name }

    public var hasWork: Bool { run != nil || isAwaited }
    /// An app or the screen says when its work is over.
    public var isAwaited: Bool { ack != nil || untilGone != nil }

    /// How often the action may be accepted between resets.
    public var allowedUses: Int? { once ? 1 : (limit?.window == nil ? limit?.count : nil) }
    /// Its uses are counted up to this.
    public var countedUses: Int { max(allowedUses ?? 0, sharedLimit?.window == nil ? sharedLimit?.count ?? 0 : 0) }
}

public struct Command: Equatable, Sendable {
    /// The program, then its arguments.
    public var arguments: [String]
    public var timeout: Interval?
    public var environment: [String: String] = [:]
    public var directory: String?
    public var user: String?

    public init(arguments: [String]) { self.arguments = arguments }
}

/// One entry of the `groups` section.
public struct GroupSettings: Equatable, Sendable {
    public enum WhileBusy: String, CaseIterable, Sendable {
        case reject, queue, restart
    }

    public var whileBusy: WhileBusy = .reject
    public var limit: ActionSettings.Limit?

    public init() {}
}
