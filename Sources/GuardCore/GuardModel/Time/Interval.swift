/// A length of time, in the microseconds that the kernel stamps events with.
public struct Interval: Hashable, Comparable, Sendable {
    public let microseconds: Int64

    public init(microseconds: Int64) { self.microseconds = microseconds }

    public static var zero: Interval { Interval(microseconds: 0) }
    public static func milliseconds(_ count: Int32) -> Interval { Interval(microseconds: Int64(count) * 1000) }
    public static func seconds(_ count: Int32) -> Interval { Interval(microseconds: Int64(count) * 1_000_000) }

    public static func / (interval: Interval, parts: Int64) -> Interval {
        Interval(microseconds: interval.microseconds / parts)
    }

    public static func < (left: Interval, right: Interval) -> Bool { left.microseconds < right.microseconds }
}
