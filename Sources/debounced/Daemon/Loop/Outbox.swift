import Dispatch
import GuardModel
import Support

/// The bounded way from the input loop to the service queue.
final class Outbox: @unchecked Sendable {
    /// From here on, gestures are rejected as busy.
    private static let congestion: Int = 16384
    /// From here on even rejections have no room, and the input loop waits.
    private static let capacity: Int = 65536

    private let queue: DispatchQueue
    private let waiting: Locked<Int> = Locked(0)
    /// Set once, before the loop starts.
    var deliver: ([Effect], _ wallOffset: Interval) -> Void = { _, _ in }

    init(queue: DispatchQueue) { self.queue = queue }

    /// Whether the service queue has fallen behind.
    var isCongested: Bool { waiting.with { $0 >= Outbox.congestion } }

    /// Effects from before a suspend come with the `wallOffset` of their time.
    func post(_ effects: [Effect], wallOffset: Interval? = nil) {
        let earlier = waiting.with { waiting in
            defer { waiting += effects.count }
            return waiting
        }
        queue.async {
            self.deliver(effects, wallOffset ?? Clock.wallOffset)
            self.waiting.with { $0 -= effects.count }
        }
        if earlier >= Outbox.capacity { queue.sync {} }
    }

    func post(_ work: @escaping @Sendable () -> Void) { queue.async(execute: work) }
}
