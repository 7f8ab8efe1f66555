import GuardModel

/// Gives events their `seq`, which only ever rises.
///
/// An event that must reach the disk first is stored under a number that is set aside for it, far enough ahead that
/// no other event has to wait.
///
///     others     7   8   9                 100009
///     durable      [-- sync --) 100008
struct Numbering {
    private(set) var last: UInt64
    /// They rise, and all lie beyond `last`.
    private var reserved: [UInt64] = []

    init(after last: UInt64) { self.last = last }

    mutating func next() -> UInt64 {
        last += 1
        // The disk may hold such a number, so no other event gets it. Its own event has lost its turn.
        while !reserved.isEmpty && reserved[0] == last {
            reserved.removeFirst()
            last += 1
        }
        return last
    }

    mutating func reserve() -> UInt64 {
        let seq = (reserved.last ?? last) + Limits.eventsDuringSync + 1
        reserved.append(seq)
        return seq
    }

    /// Ends the reservation. True if that is the next number now, which takes that no lower one is still reserved.
    mutating func claim(_ seq: UInt64) -> Bool {
        let isFirst = reserved.first == seq
        release(seq)
        if isFirst { last = seq - 1 }
        return isFirst
    }

    mutating func release(_ seq: UInt64) { reserved.removeAll { $0 == seq } }

    mutating func skip(past seq: UInt64) {
        last = max(last, seq)
        reserved.removeAll { $0 <= seq }
    }
}
