/// Something that the engine needs done. Effects must be carried out in order.
public enum Effect: Sendable {
    case publish(Event)
    /// To be answered with `Engine.commandEnded`, whatever becomes of it.
    case start(Job)
    case stop(Job.ID)
    /// With `comesFirst`, the effects that follow should wait until it is on disk.
    case save(SavedState, comesFirst: Bool)
    /// Until a command ends, actions that have one are rejected as busy.
    case commandLimitReached
}

/// One run of a command, and the facts that it is told.
public struct Job: Sendable {
    public typealias ID = UInt64

    public enum Purpose: Sendable {
        case work, onReject, wake, stuck, idle
    }

    public var id: ID = 0
    public var purpose: Purpose = .work
    public let command: Command
    public var button: String?
    public var action: String?
    public var device: String?
    public var seq: UInt64?
    public var count: Int?
    public var reason: Reason?

    public init(_ command: Command, device: String?, seq: UInt64?) {
        (self.command, self.device, self.seq) = (command, device, seq)
    }

    public init(_ command: Command, for verdict: Verdict, seq: UInt64?) {
        self.init(command, device: verdict.device, seq: seq)
        (button, action, count, reason) = (verdict.button, verdict.action, verdict.count, verdict.block?.reason)
    }
}
