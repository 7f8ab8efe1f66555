/// What outlives the daemon. A button that has left the configuration keeps what it had, in case it returns.
public struct SavedState: Equatable, Sendable {
    /// The configuration that the names below belong to.
    public var outlines: [ButtonOutline] = []
    /// The buttons that a request has disabled.
    public var disabled: Set<String> = []
    /// A button that joins one of these is disabled.
    public var disabledGroups: Set<String> = []
    /// The buttons that a request has turned on, whatever their file says. A `disable` outweighs that.
    public var enabled: Set<String> = []
    /// What `once` and a windowless `limit` have used, by button and action.
    public var uses: [String: [String: Int]] = [:]
    /// It is nil until something has set one.
    public var scene: String?
    public var timers: [SavedTimer] = []
    public var locks: [SavedLock] = []
    public var releases: Set<OwedRelease> = []
    /// They come oldest first.
    public var work: [SavedWork] = []
    /// The acceptances that waited for this state to reach the disk. `uses` and `timers` do not count them yet.
    public var acceptances: [SavedAcceptance] = []

    public init() {}
}

public struct SavedTimer: Equatable, Sendable {
    public enum Kind: String, Sendable {
        case cooldown, quiet
        /// One acceptance in the window.
        case limit
        case sharedLimit = "shared limit"
    }

    public enum Place: Hashable, Sendable {
        case whole
        case key(Key)
        case spot(Point)
        /// A digest stands for the code.
        case code(UInt64)
    }

    public var button: String
    public var action: String
    public let kind: Kind
    public let place: Place
    public let end: Moment
    /// The setting that it was started under.
    public let length: Interval

    public init(button: String, action: String, kind: Kind, place: Place, end: Moment, length: Interval) {
        self.button = button
        self.action = action
        self.kind = kind
        self.place = place
        self.end = end
        self.length = length
    }
}

public struct SavedAcceptance: Equatable, Sendable {
    public var button: String
    public var action: String
    public let place: SavedTimer.Place
    public let time: Moment
    public let isRepeat: Bool

    public init(button: String, action: String, place: SavedTimer.Place, time: Moment, isRepeat: Bool) {
        self.button = button
        self.action = action
        self.place = place
        self.time = time
        self.isRepeat = isRepeat
    }
}

public struct SavedLock: Equatable, Sendable {
    public var scope: Scope
    public let end: Moment
    /// The buttons within its scope that have been unlocked since.
    public var exempt: Set<String>

    public init(scope: Scope, end: Moment, exempt: Set<String>) {
        self.scope = scope
        self.end = end
        self.exempt = exempt
    }
}

public struct OwedRelease: Hashable, Sendable {
    public let button: String
    public let action: String
    public let device: String?

    public init(button: String, action: String, device: String?) {
        self.button = button
        self.action = action
        self.device = device
    }
}

/// The run of the daemon that accepted some work, where that was not this one.
public struct EarlierRun: Equatable, Sendable {
    public let instance: String
    /// What turns the acceptance's time into time since the epoch.
    public let wallOffset: Interval?

    public init(instance: String, wallOffset: Interval?) {
        self.instance = instance
        self.wallOffset = wallOffset
    }
}

public struct SavedWork: Equatable, Sendable {
    public var acceptance: Event
    public var run: EarlierRun?
    /// The action's name now, which a reload can have changed.
    public var action: String
    public var group: String?
    public var isDurable: Bool = true
    /// It is nil only where its command cannot have started.
    public var started: Moment?
    /// It is false once the command has ended.
    public var hasCommand: Bool = false
    /// It is nil unless it is still awaited.
    public var ack: ActionSettings.Ack?
    public var outcome: FinishedWork.Outcome = .ok
    public var exit: Int?

    public init(acceptance: Event, action: String) {
        self.acceptance = acceptance
        self.action = action
    }
}
