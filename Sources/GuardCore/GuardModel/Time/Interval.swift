/// A length of time, in the microseconds that the kernel stamps events with.
package struct Interval: Hashable, Comparable, Sendable {
    package let microseconds: Int64

    package init(microseconds: Int64) { self.microseconds = microseconds }

    package static let zero: Interval = Interval(microseconds: 0)
    package static func milliseconds(_ count: Int32) -> Interval { Interval(microseconds: Int64(count) * 1000) }
    package static func seconds(_ count: Int32) -> Interval { Interval(microseconds: Int64(count) * 1_000_000) }

    package static func < (left: Interval, right: Interval) -> Bool { left.microseconds < right.microseconds }
}
