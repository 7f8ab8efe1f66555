/// Something that the engine needs done. Effects must be carried out in order.
package enum Effect: Sendable {
    case publish(Event)
    /// To be answered with `Engine.commandEnded`, whatever becomes of it.
    case start(Job)
    case stop(Job.ID)
    case save(SavedState)
    /// Until a command ends, actions that have one are rejected as busy.
    case commandLimitReached
}

/// One run of a command, and the facts that it is told.
package struct Job: Sendable {
    package typealias ID = UInt64

    package let id: ID
    package let command: Command
    package var button: String?
    package var action: String?
    package var device: String?
    package var seq: UInt64?
    package var count: Int?
    package var reason: Reason?
}
