/// Where a run's `seq` has jumped, so that the events between two numbers can be counted.
package struct Jumps: Sendable {
    package struct Mark: Sendable {
        /// The first number after a jump.
        package let seq: UInt64
        /// How many events the run had by then, this one included.
        package let count: UInt64
    }

    private static let limit: Int = 4096

    /// They rise.
    private var marks: [Mark]
    private var last: Mark = Mark(seq: 0, count: 0)

    package init(_ marks: [Mark] = []) { self.marks = marks }

    /// Takes each event of the run in turn. Returns the latest jump, if there has been one.
    package mutating func note(_ seq: UInt64) -> Mark? {
        let next = Mark(seq: seq, count: last.count + 1)
        if seq != last.seq + 1 { marks.append(next) }
        if marks.count > Jumps.limit { marks.removeFirst(Jumps.limit / 2) }
        last = next
        return marks.last
    }

    /// The events after `start`, up to `end`. Where the marks of that time are gone, it counts too few.
    package func count(after start: UInt64, upTo end: UInt64) -> UInt64 {
        count(upTo: end) - min(count(upTo: start), count(upTo: end))
    }

    private func count(upTo seq: UInt64) -> UInt64 {
        let before = marks.last { $0.seq <= seq } ?? Mark(seq: 0, count: 0)
        let most = marks.first { $0.seq > seq }.map { max($0.count, 1) - 1 } ?? .max
        return min(before.count &+ (seq - before.seq), most)
    }
}
