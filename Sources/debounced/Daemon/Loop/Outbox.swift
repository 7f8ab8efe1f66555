import Dispatch
import Formats
import GuardModel
import Support

/// The bounded way from the input loop to the service queue. Only the input loop calls it.
final class Outbox: @unchecked Sendable {
    /// Effects, of which the first `alreadySent` are events that the subscribers have.
    typealias Delivery = (_ effects: [Effect], _ alreadySent: Int, _ wallOffset: Interval) -> Void

    private struct Subscriber {
        let client: ClientID
        let subscription: Subscription
        let backlog: Backlog
    }

    /// From here on, gestures are rejected as busy.
    private static let congestion: Int = 16384
    /// From here on even rejections have no room, and the input loop waits.
    private static let capacity: Int = 65536
    /// Up to this many subscribers and events, the input loop writes to the sockets itself.
    private static let few: Int = 4

    private let queue: DispatchQueue
    /// The effects and closures that the service queue has not finished with.
    private let waiting: Locked<Int> = Locked(0)
    private var subscribers: [Subscriber] = []
    /// Set once, before the loop starts.
    var deliver: Delivery = { _, _, _ in }

    init(queue: DispatchQueue) { self.queue = queue }

    /// Whether the service queue has fallen behind.
    var isCongested: Bool { waiting.with { $0 >= Outbox.congestion } }
    var hasSubscribers: Bool { !subscribers.isEmpty }

    /// The reply to the subscription must be posted before any later event.
    func add(subscriber client: ClientID, to subscription: Subscription, backlog: Backlog) {
        remove(subscriber: client)
        subscribers.append(Subscriber(client: client, subscription: subscription, backlog: backlog))
    }

    func remove(subscriber client: ClientID) { subscribers.removeAll { $0.client == client } }

    /// Effects from before a suspend come with the `wallOffset` of their time.
    func post(_ effects: [Effect], wallOffset: Interval = Clock.wallOffset) {
        let earlier = reserve(effects.count)
        let sent = earlier == 0 ? sendLeadingEvents(of: effects, wallOffset: wallOffset) : 0
        queue.async {
            self.deliver(effects, sent, wallOffset)
            _ = self.reserve(-effects.count)
        }
        if earlier >= Outbox.capacity { queue.sync {} }
    }

    func post(_ work: @escaping @Sendable () -> Void) {
        _ = reserve(1)
        queue.async {
            work()
            _ = self.reserve(-1)
        }
    }

    /// Waking a second thread takes longer than a write that cannot block. Nothing may be on its way before them.
    private func sendLeadingEvents(of effects: [Effect], wallOffset: Interval) -> Int {
        guard (1...Outbox.few).contains(subscribers.count) else { return 0 }
        var sent = 0
        while sent < min(effects.count, Outbox.few), case .publish(let event) = effects[sent] {
            sent += 1
            guard subscribers.contains(where: { $0.subscription.wants(event) }) else { continue }
            let line = DatedEvent(event, wallOffset: wallOffset).line
            for subscriber in subscribers where subscriber.subscription.wants(event) { subscriber.backlog.add(line) }
        }
        for subscriber in subscribers { subscriber.backlog.write() }
        return sent
    }

    /// Returns what was waiting before.
    private func reserve(_ count: Int) -> Int {
        waiting.with { waiting in
            defer { waiting += count }
            return waiting
        }
    }
}
