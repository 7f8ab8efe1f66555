public struct Counts: Equatable, Sendable {
    public fileprivate(set) var accepted: UInt64 = 0
    public fileprivate(set) var rejected: [Reason: UInt64] = [:]
    /// It counts the work that has failed or timed out.
    public var failed: UInt64 = 0

    public init() {}

    public mutating func add(_ verdict: Verdict) {
        if let reason = verdict.block?.reason { rejected[reason, default: 0] += 1 } else { accepted += 1 }
    }
}

public struct ActionStatus: Equatable, Sendable {
    public let name: String
    public let block: Block?
    public let usesLeft: Int?
    /// The `seq` of each acceptance whose work has not finished.
    public let work: [UInt64]
    public var gesture: GestureKind?
    /// What a `change` fired last.
    public var state: Bool?

    public init(name: String, block: Block?, usesLeft: Int?, work: [UInt64]) {
        self.name = name
        self.block = block
        self.usesLeft = usesLeft
        self.work = work
    }
}

public struct ButtonStatus: Equatable, Sendable {
    public let name: String
    public let group: String?
    /// It is nil while the button is ready.
    public var block: Block?
    /// What `state` events tell of that, which is less for a secret button.
    public var announcedReason: Reason?
    public var isDown: Bool = false
    public var isStuck: Bool = false
    /// It is nil without `confirm`.
    public var isArmed: Bool?
    public var placement: Placement?
    /// What a request has set, if any has.
    public var enabledByRequest: Bool?
    public var counts: Counts = Counts()
    public var actions: [ActionStatus] = []

    public init(name: String, group: String?) {
        self.name = name
        self.group = group
    }
}

/// What one button wants of its LED.
public struct Light: Equatable, Sendable {
    public let target: LED.Target
    /// The entries that the button's inputs name. It is nil if one of them names none.
    public let devices: Set<String>?
    public let isLit: Bool

    public init(target: LED.Target, devices: Set<String>?, isLit: Bool) {
        self.target = target
        self.devices = devices
        self.isLit = isLit
    }
}
