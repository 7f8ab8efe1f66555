public struct Block: Equatable, Sendable {
    public let reason: Reason
    public let remaining: Interval?
    /// It names the sibling's button.
    public let blocker: String?

    public init(_ reason: Reason, remaining: Interval? = nil, blocker: String? = nil) {
        self.reason = reason
        self.remaining = remaining
        self.blocker = blocker
    }
}

public struct Verdict: Equatable, Sendable {
    public var button: String
    public var action: String?
    public var device: String?
    /// It is nil when accepted.
    public var block: Block?
    public var count: Int = 1
    public var gap: Interval?
    public var isRepeat: Bool = false
    public var isInterrupted: Bool = false
    public var sinceAccepted: Interval?
    /// Of a `change`: whether the switch is on.
    public var state: Bool?
    /// In an event, the key, the code and the point are there only where they may be told.
    public var code: String?
    public var key: Key?
    public var point: Point?
    /// Whether the desktop got the press. It is nil where the verdict is not what decides that.
    public var isDelivered: Bool?
    /// It is the hash of the configuration that judged it.
    public var configuration: String?

    public init(button: String, device: String?) {
        self.button = button
        self.device = device
    }
}

/// Why a command has failed.
public struct Complaint: Equatable, Codable, Sendable {
    /// It is the last line of the command's errors.
    public let error: String
    public let remedy: String?

    public init(error: String, remedy: String?) {
        self.error = error
        self.remedy = remedy
    }
}

public struct FinishedWork: Equatable, Sendable {
    public enum Outcome: String, Sendable {
        case cancelled, timeout, interrupted, abandoned, failed, ok
    }

    public let button: String
    public let action: String
    /// The `seq` of the acceptance.
    public let of: UInt64
    /// The acceptance's, where that was an earlier run's.
    public var instance: String?
    public let outcome: Outcome
    public let exit: Int?
    public let duration: Interval
    public var complaint: Complaint?

    public init(button: String, action: String, of: UInt64, outcome: Outcome, exit: Int?, duration: Interval) {
        self.button = button
        self.action = action
        self.of = of
        self.outcome = outcome
        self.exit = exit
        self.duration = duration
    }
}

public struct Event: Equatable, Sendable {
    public enum Body: Equatable, Sendable {
        case verdict(Verdict)
        case finished(FinishedWork)
        /// Ready where there is no reason. `isArmed` is nil for a button without `confirm`.
        case state(button: String, reason: Reason?, isArmed: Bool?)
        case device(String, isPresent: Bool)
        case wake(device: String)
        case stuck(device: String, button: String?, isDown: Bool)
        /// A contact that was rejected has reached the clone after all.
        case forwarded(button: String, device: String?)
        /// A contact has moved too far to be a tap.
        case dragged(button: String, device: String?)
        case idle(scene: String)
        case scene(String)
        case reload(succeeded: Bool)
    }

    public let seq: UInt64
    public let time: Moment
    public let body: Body

    public init(seq: UInt64, time: Moment, body: Body) {
        self.seq = seq
        self.time = time
        self.body = body
    }

    public var verdict: Verdict? { if case .verdict(let verdict) = body { verdict } else { nil } }

    /// The same verdict, of a button that has been renamed.
    public func naming(_ button: String) -> Event {
        guard var verdict else { return self }
        verdict.button = button
        return Event(seq: seq, time: time, body: .verdict(verdict))
    }
}
