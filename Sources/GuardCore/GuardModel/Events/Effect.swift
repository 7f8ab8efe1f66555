/// Something that the engine needs done. Effects must be carried out in order.
public enum Effect: Sendable {
    case publish(Event)
    /// To be answered with `Engine.commandEnded`, whatever becomes of it.
    case start(Job)
    case stop(Job.ID)
    case save(Save)
    /// The verdict on a trigger that had to wait for the disk. It is nil where it now waits in `gather`.
    case answer(ticket: UInt64, Event?)
    /// Until a command ends, actions that have one are rejected as busy.
    case commandLimitReached
    case codeLimitReached
    case desktop(DesktopRequest)
}

/// One run of a command, and the facts that it is told.
public struct Job: Sendable {
    public typealias ID = UInt64

    public enum Purpose: Codable, Sendable {
        case work, recover, onReject, wake, stuck, idle
        /// Starts nothing, and lasts while the command that an earlier run started lives.
        case survivor
    }

    public var id: ID = 0
    public var purpose: Purpose = .work
    public let command: Command
    public var isDurable: Bool = false
    public var button: String?
    public var action: String?
    public var device: String?
    /// It is nil for this run's.
    public var instance: String?
    public var seq: UInt64?
    public var count: Int?
    public var reason: Reason?
    public var code: String?
    /// It is nil without `reveal`.
    public var key: Key?
    public var state: Bool?
    /// It is the place of an `idle` rule in the configuration.
    public var rule: Int?

    public init(_ command: Command, device: String?, seq: UInt64?) {
        self.command = command
        self.device = device
        self.seq = seq
    }

    public init(_ command: Command, for verdict: Verdict, seq: UInt64?) {
        self.init(command, device: verdict.device, seq: seq)
        button = verdict.button
        action = verdict.action
        count = verdict.count
        reason = verdict.block?.reason
        code = verdict.code
        key = verdict.key
        state = verdict.state
    }
}
