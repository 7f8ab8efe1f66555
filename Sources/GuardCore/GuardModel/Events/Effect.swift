/// Something that the engine needs done. Effects must be carried out in order.
package enum Effect: Sendable {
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
package struct Job: Sendable {
    package typealias ID = UInt64

    package var id: ID = 0
    package let command: Command
    package var button: String?
    package var action: String?
    package var device: String?
    package var seq: UInt64?
    package var count: Int?
    package var reason: Reason?

    package init(_ command: Command, device: String?, seq: UInt64?) {
        (self.command, self.device, self.seq) = (command, device, seq)
    }

    package init(_ command: Command, for verdict: Verdict, seq: UInt64?) {
        self.init(command, device: verdict.device, seq: seq)
        (button, action, count, reason) = (verdict.button, verdict.action, verdict.count, verdict.block?.reason)
    }
}
