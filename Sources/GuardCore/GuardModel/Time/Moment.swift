/// A point on a monotonic clock. Its arithmetic saturates, because stamps come from outside.
public struct Moment: Hashable, Comparable, Sendable {
    public let microseconds: Int64

    public init(microseconds: Int64) { self.microseconds = microseconds }

    public static var zero: Moment { Moment(microseconds: 0) }
    /// Earlier, and later, than any other.
    public static var longAgo: Moment { Moment(microseconds: .min) }
    public static var never: Moment { Moment(microseconds: .max) }

    public static func < (left: Moment, right: Moment) -> Bool { left.microseconds < right.microseconds }

    public static func + (moment: Moment, interval: Interval) -> Moment {
        let (sum, overflowed) = moment.microseconds.addingReportingOverflow(interval.microseconds)
        return Moment(microseconds: overflowed ? (interval < .zero ? .min : .max) : sum)
    }

    public static func - (later: Moment, earlier: Moment) -> Interval {
        let (difference, overflowed) = later.microseconds.subtractingReportingOverflow(earlier.microseconds)
        return Interval(microseconds: overflowed ? (later < earlier ? .min : .max) : difference)
    }

    /// The time left until `end`. An interval is over at exactly its length.
    public func remaining(until end: Moment?) -> Interval? {
        guard let end, self < end else { return nil }
        return end - self
    }
}
