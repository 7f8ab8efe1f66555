import Dispatch
import GuardModel
import Support

/// The bounded way from the input loop to the service queue. Only the input loop calls it.
final class Outbox {
    /// From here on, gestures are rejected as busy.
    private static let congestion: Int = 16384
    /// From here on even rejections have no room, and the input loop waits.
    private static let capacity: Int = 65536

    /// It is set once, before the loop starts, and is called on the service queue.
    var deliver: @Sendable (_ effects: [Effect], _ wallOffset: Interval) -> Void = { _, _ in }
    private let queue: DispatchQueue
    /// It counts the effects and closures that the service queue has not finished with.
    private let waiting: Locked<Int> = Locked(0)

    init(queue: DispatchQueue) { self.queue = queue }

    /// Whether the service queue has fallen behind.
    var isCongested: Bool { waiting.with { $0 >= Outbox.congestion } }

    /// Effects from before a suspend come with the `wallOffset` of their time.
    func post(_ effects: [Effect], wallOffset: Interval = Clock.wallOffset) {
        let isFull = waiting.with { $0 >= Outbox.capacity }
        post(weight: effects.count) { [deliver] in deliver(effects, wallOffset) }
        if isFull { queue.sync {} }
    }

    func post(weight: Int = 1, _ work: @escaping @Sendable () -> Void) {
        waiting.with { $0 += weight }
        queue.async { [waiting] in
            work()
            waiting.with { $0 -= weight }
        }
    }
}
