import CEvdev
import Glibc
import GuardModel

/// What a calendar and a clock on the wall read. Every day of these has the same length.
package struct LocalTime: Comparable, Sendable {
    /// The seconds that a zone is ahead of UTC, at so many seconds since the epoch.
    package typealias Zone = @Sendable (Int64) -> Int64

    package static let systemZone: Zone = { sinceEpoch in
        var seconds = time_t(clamping: sinceEpoch)
        var parts = tm()
        localtime_r(&seconds, &parts)
        return Int64(parts.tm_gmtoff)
    }
    package static let secondsInDay: Int64 = 86400

    /// It counts since the calendar read 1970.
    package let seconds: Int64

    package init(seconds: Int64) { self.seconds = seconds }

    package init(_ sinceEpoch: Moment, in zone: Zone = systemZone) {
        let whole = sinceEpoch.microseconds.flooring(by: 1_000_000)
        seconds = whole + zone(whole)
    }

    /// Reads the start of the text by the rules of `strptime`. A format with no date gives a time on 1 January 1970.
    /// Nil also for a day that the calendar lacks.
    package static func reading(_ text: String, as format: String) -> (time: LocalTime, offset: Int64, rest: String)? {
        var parts = tm()
        parts.tm_year = 70
        parts.tm_mday = 1
        guard let rest = text.withCString({ strptime($0, format, &parts).map { String(cString: $0) } }) else {
            return nil
        }
        guard parts.tm_sec <= 60 else { return nil }
        let written = parts
        let time = LocalTime(seconds: Int64(timegm(&parts)))
        return parts.tm_mday == written.tm_mday || written.tm_sec == 60 ? (time, Int64(written.tm_gmtoff), rest) : nil
    }

    package static func < (left: LocalTime, right: LocalTime) -> Bool { left.seconds < right.seconds }

    package func midnight(daysLater days: Int64 = 0) -> LocalTime {
        LocalTime(seconds: (seconds.flooring(by: LocalTime.secondsInDay) + days) * LocalTime.secondsInDay)
    }

    /// When the clocks read this, in order: twice as they go back, and never where they skip it.
    package func moments(in zone: Zone) -> [Moment] {
        let offsets = Set([-1, 0, 1].map { zone(seconds + $0 * LocalTime.secondsInDay) })
        return offsets.filter { zone(seconds - $0) == $0 }.map(moment).sorted()
    }

    /// Some zones skip midnight itself.
    package func startOfDay(in zone: Zone) -> Moment {
        midnight().moments(in: zone).first ?? midnight().moment(offset: zone(midnight(daysLater: -1).seconds))
    }

    package func moment(offset: Int64) -> Moment { Moment(microseconds: (seconds - offset) * 1_000_000) }

    /// By the rules of `strftime`. Names are English, since the program sets no locale.
    package func text(_ format: String = "%Y-%m-%d %H:%M:%S") -> String {
        var seconds = time_t(clamping: seconds)
        var parts = tm()
        gmtime_r(&seconds, &parts)
        return withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 64) { bytes in
            let count = bytes.baseAddress.map { strftime($0, bytes.count, format, &parts) } ?? 0
            return String(decoding: UnsafeBufferPointer(rebasing: bytes[..<count]), as: UTF8.self)
        }
    }
}

/// These are for times since the epoch.
extension Moment {
    /// Reads an event's `time`, such as `2026-03-01T09:30:00.250Z`.
    package init?(rfc3339 text: String) {
        guard let (time, _, rest) = LocalTime.reading(text, as: "%FT%T."), let milliseconds = Int32(rest.dropLast())
        else { return nil }
        self = time.moment(offset: 0) + .milliseconds(milliseconds)
    }

    package var rfc3339: String { text("%Y-%m-%dT%H:%M:%S", in: { _ in 0 }) + "Z" }

    /// It is in the local zone, such as `2026-03-01 10:30:00.250`.
    package var localText: String { text("%Y-%m-%d %H:%M:%S", in: LocalTime.systemZone) }
    package var timeOfDay: String { text("%T", in: LocalTime.systemZone) }

    private func text(_ format: String, in zone: LocalTime.Zone) -> String {
        let thousandths = microseconds.flooring(by: 1000)
        let fraction = padded(thousandths - thousandths.flooring(by: 1000) * 1000, to: 3)
        return "\(LocalTime(self, in: zone).text(format)).\(fraction)"
    }
}

extension Int64 {
    /// Divides, and rounds down even below zero.
    package func flooring(by divisor: Int64) -> Int64 { self / divisor - (self % divisor < 0 ? 1 : 0) }
}
