import Formats
import GuardModel
import Host

/// The latest events, for clients that reconnect and for `status`.
final class RecentEvents {
    /// The events that were recent when it was made, and those that come while it is kept.
    final class Tail {
        private static let capacity: Int = 8192

        /// The `seq` before its first event.
        let start: UInt64
        private(set) var entries: ArraySlice<DatedEvent>
        /// The oldest, for which there was no room.
        private(set) var lost: UInt64 = 0

        fileprivate init(_ entries: [DatedEvent]) {
            self.entries = entries[...]
            start = entries.first.map { $0.event.seq - 1 } ?? 0
        }

        fileprivate func add(_ entry: DatedEvent) {
            entries.append(entry)
            guard entries.count > Tail.capacity else { return }
            entries.removeFirst()
            lost += 1
        }
    }

    private struct Follower {
        weak var tail: Tail?
    }

    private static let capacity: Int = 1024
    private static let verdictsPerButton: Int = 5

    private var ring: [DatedEvent] = []
    private var oldest: Int = 0
    private var jumps: Jumps = Jumps()
    private var followers: [Follower] = []
    /// Kept apart, so that a busy button cannot push out what `why` would say of a quiet one.
    private(set) var verdicts: [String: [DatedEvent]] = [:]
    private(set) var lastFinished: [String: DatedEvent] = [:]

    /// They come oldest first.
    var entries: [DatedEvent] { Array(ring[oldest...] + ring[..<oldest]) }

    func follow() -> Tail {
        let tail = Tail(entries)
        followers = followers.filter { $0.tail != nil } + [Follower(tail: tail)]
        return tail
    }

    func add(_ entry: DatedEvent) {
        _ = jumps.note(entry.event.seq)
        for follower in followers { follower.tail?.add(entry) }
        if case .verdict(let verdict) = entry.event.body {
            verdicts[verdict.button, default: []].append(entry, keepingLast: RecentEvents.verdictsPerButton)
        }
        if case .finished(let work) = entry.event.body { lastFinished[work.button] = entry }
        guard ring.count == RecentEvents.capacity else { return ring.append(entry) }
        ring[oldest] = entry
        oldest = (oldest + 1) % RecentEvents.capacity
    }

    func forgetButtons(where isGone: (_ button: String) -> Bool) {
        verdicts = verdicts.filter { !isGone($0.key) }
        lastFinished = lastFinished.filter { !isGone($0.key) }
    }

    /// What came after `seq`, and how many of those are no longer kept.
    func since(_ seq: UInt64) -> (entries: [DatedEvent], missed: UInt64) {
        let later = entries.filter { $0.event.seq > seq }
        return (later, later.first.map { jumps.count(after: seq, upTo: $0.event.seq - 1) } ?? 0)
    }
}

extension Array {
    fileprivate mutating func append(_ element: Element, keepingLast limit: Int) {
        if count >= limit { removeFirst() }
        append(element)
    }
}
