import GuardCore

/// The latest events, for clients that reconnect and for `status`.
struct History {
    struct Entry {
        let event: Event
        /// As it was then, so that a resent event has the same `time`.
        let wallOffset: Interval

        var json: JSON { event.json(wallOffset: wallOffset) }
    }

    static let capacity: Int = 1024

    private var ring: [Entry] = []
    private var oldest: Int = 0

    /// Oldest first.
    var entries: [Entry] { Array(ring[oldest...] + ring[..<oldest]) }

    mutating func add(_ entry: Entry) {
        guard ring.count == History.capacity else { return ring.append(entry) }
        ring[oldest] = entry
        oldest = (oldest + 1) % History.capacity
    }

    /// What came after `seq`, and how many of those are no longer kept.
    func since(_ seq: UInt64) -> (entries: [Entry], missed: UInt64) {
        let later = entries.filter { $0.event.seq > seq }
        return (later, later.first.map { $0.event.seq - seq - 1 } ?? 0)
    }
}
