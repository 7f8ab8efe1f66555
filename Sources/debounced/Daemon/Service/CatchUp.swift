import Dispatch
import Formats
import GuardModel
import Host
import Support

/// Finds the events that a subscriber has not seen, on the service queue.
///
/// The history is read first, and only then does the subscription begin, so that no live event has to be held back.
///
///     earlier runs | this run so far  | during the read | subscribed
///     history          | recent events, and their tail  | live
final class CatchUp {
    /// To be called when the subscription has begun. It is nil if the client asked for nothing, or nothing is known.
    typealias Resend = () -> PastEvents?

    /// The rest of a client's backlog is for the live events that come while it reads these.
    private static let byteLimit: Int = 768 << 10
    private static let patience: Interval = .seconds(3)

    private let instance: String
    private let queue: DispatchQueue
    private let history: History
    private let recentEvents: RecentEvents

    init(instance: String, queue: DispatchQueue, history: History, recentEvents: RecentEvents) {
        self.instance = instance
        self.queue = queue
        self.history = history
        self.recentEvents = recentEvents
    }

    /// Calls `subscribe` on the service queue, unless the client has left by then.
    func prepare(
        _ wanted: Subscription, for client: Client, then subscribe: @escaping (@escaping Resend) -> Void
    ) {
        guard let since = wanted.since else { return subscribe { nil } }
        guard wanted.instance ?? instance != instance else { return subscribe { self.ofThisRun(wanted, since: since) } }
        let tail = recentEvents.follow()
        var limit: Alarm?
        var waiting = Optional((subscribe: subscribe, tail: tail))
        let goOn: (PastEvents?) -> Void = { [self] stored in
            withExtendedLifetime(limit.take()) {}
            guard let (subscribe, tail) = waiting.take(), !client.isClosed else { return }
            subscribe {
                // By then the lines have been freed.
                self.queue.async { Heap.giveBack() }
                return stored.map { self.join($0, tail, for: wanted) }
            }
        }
        // A stalled disk must not keep a client from its live events.
        limit = Alarm(after: CatchUp.patience, on: queue) { goOn(nil) }
        history.past(for: wanted, upTo: tail.start, bytes: CatchUp.byteLimit, then: queue.callback(goOn))
    }

    private func ofThisRun(_ wanted: Subscription, since: UInt64) -> PastEvents {
        let (entries, missed) = recentEvents.since(since)
        return newest(entries.filter { wanted.wants($0.event) }.map { $0.resentLine() }, missed: missed)
    }

    private func join(_ stored: PastEvents, _ tail: RecentEvents.Tail, for wanted: Subscription) -> PastEvents {
        let recent = tail.entries.filter { wanted.wants($0.event) }.map { $0.resentLine(instance: instance) }
        // What is sent has no hole in it.
        guard tail.lost == 0 else {
            return newest(recent, missed: stored.missed + UInt64(stored.lines.count) + tail.lost)
        }
        return newest(stored.lines + recent, missed: stored.missed)
    }

    private func newest(_ lines: [[UInt8]], missed: UInt64) -> PastEvents {
        var room = CatchUp.byteLimit
        let count = lines.reversed().prefix { line in
            room -= line.count
            return room >= 0
        }.count
        return PastEvents(lines: lines.suffix(count), missed: missed + UInt64(lines.count - count))
    }
}
