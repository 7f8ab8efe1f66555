/// A point on a monotonic clock. Its arithmetic saturates, because stamps come from outside.
package struct Moment: Hashable, Comparable, Sendable {
    package let microseconds: Int64

    package init(microseconds: Int64) { self.microseconds = microseconds }

    package static let zero: Moment = Moment(microseconds: 0)

    package static func < (left: Moment, right: Moment) -> Bool { left.microseconds < right.microseconds }

    package static func + (moment: Moment, interval: Interval) -> Moment {
        let (sum, overflowed) = moment.microseconds.addingReportingOverflow(interval.microseconds)
        return Moment(microseconds: overflowed ? (interval < .zero ? .min : .max) : sum)
    }

    package static func - (later: Moment, earlier: Moment) -> Interval {
        let (difference, overflowed) = later.microseconds.subtractingReportingOverflow(earlier.microseconds)
        return Interval(microseconds: overflowed ? (later < earlier ? .min : .max) : difference)
    }

    /// The time left until `end`. An interval is over at exactly its length.
    package func remaining(until end: Moment?) -> Interval? {
        guard let end, self < end else { return nil }
        return end - self
    }
}
