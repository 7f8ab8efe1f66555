import GuardModel
import Support

/// The latest events, for clients that reconnect and for `status`.
struct RecentEvents {
    struct Entry {
        let event: Event
        /// As it was then, so that a resent event has the same `time`.
        let wallOffset: Interval

        var json: JSON { event.json(wallOffset: wallOffset) }
    }

    private static let capacity: Int = 1024
    private static let verdictsPerButton: Int = 5

    private var ring: [Entry] = []
    private var oldest: Int = 0
    /// Kept apart, so that a busy button cannot push out what `why` would say of a quiet one.
    private(set) var verdicts: [String: [Entry]] = [:]

    /// Oldest first.
    var entries: [Entry] { Array(ring[oldest...] + ring[..<oldest]) }

    mutating func add(_ entry: Entry) {
        if case .verdict(let verdict) = entry.event.body {
            verdicts[verdict.button, default: []].append(entry, keepingLast: RecentEvents.verdictsPerButton)
        }
        guard ring.count == RecentEvents.capacity else { return ring.append(entry) }
        ring[oldest] = entry
        oldest = (oldest + 1) % RecentEvents.capacity
    }

    mutating func forgetVerdicts(where isGone: (_ button: String) -> Bool) {
        verdicts = verdicts.filter { !isGone($0.key) }
    }

    /// What came after `seq`, and how many of those are no longer kept.
    func since(_ seq: UInt64) -> (entries: [Entry], missed: UInt64) {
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
