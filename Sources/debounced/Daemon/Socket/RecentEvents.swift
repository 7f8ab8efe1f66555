import Formats
import GuardModel

/// The latest events, for clients that reconnect and for `status`.
final class RecentEvents {
    private static let capacity: Int = 1024
    private static let verdictsPerButton: Int = 5

    private var ring: [DatedEvent] = []
    private var oldest: Int = 0
    /// Kept apart, so that a busy button cannot push out what `why` would say of a quiet one.
    private(set) var verdicts: [String: [DatedEvent]] = [:]

    /// Oldest first.
    var entries: [DatedEvent] { Array(ring[oldest...] + ring[..<oldest]) }

    func add(_ entry: DatedEvent) {
        if case .verdict(let verdict) = entry.event.body {
            verdicts[verdict.button, default: []].append(entry, keepingLast: RecentEvents.verdictsPerButton)
        }
        guard ring.count == RecentEvents.capacity else { return ring.append(entry) }
        ring[oldest] = entry
        oldest = (oldest + 1) % RecentEvents.capacity
    }

    func forgetVerdicts(where isGone: (_ button: String) -> Bool) {
        verdicts = verdicts.filter { !isGone($0.key) }
    }

    /// What came after `seq`, and how many of those are no longer kept.
    func since(_ seq: UInt64) -> (entries: [DatedEvent], missed: UInt64) {
        let later = entries.filter { $0.event.seq > seq }
        return (later, later.first.map { $0.event.seq - seq - 1 } ?? 0)
    }
}

extension Array {
    fileprivate mutating func append(_ element: Element, keepingLast limit: Int) {
        if count >= limit { removeFirst() }
        append(element)
    }
}
