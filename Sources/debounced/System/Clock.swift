import Glibc
import GuardCore

enum Clock {
    /// The clock that devices are asked to stamp with.
    static var now: Moment { read(CLOCK_MONOTONIC) }

    /// Goes on while the machine is suspended.
    static var sinceBoot: Moment { read(CLOCK_BOOTTIME) }

    /// What turns a monotonic moment into time since the epoch, until the wall clock is next set.
    static var wallOffset: Interval { read(CLOCK_REALTIME) - now }

    /// In UTC, such as `2026-03-01T09:30:00.250Z`.
    static func rfc3339(_ sinceEpoch: Moment) -> String {
        var seconds = time_t(clamping: sinceEpoch.microseconds / 1_000_000)
        var parts = tm()
        gmtime_r(&seconds, &parts)
        let date = "\(Int(parts.tm_year) + 1900)-\(padded(parts.tm_mon + 1, to: 2))-\(padded(parts.tm_mday, to: 2))"
        return "\(date)T\(timeOfDay(parts)).\(padded(sinceEpoch.microseconds.magnitude / 1000 % 1000, to: 3))Z"
    }

    /// In the local zone, such as `10:30:00.250`.
    static func timeOfDay(_ sinceEpoch: Moment) -> String {
        var seconds = time_t(clamping: sinceEpoch.microseconds / 1_000_000)
        var parts = tm()
        localtime_r(&seconds, &parts)
        return "\(timeOfDay(parts)).\(padded(sinceEpoch.microseconds.magnitude / 1000 % 1000, to: 3))"
    }

    private static func timeOfDay(_ parts: tm) -> String {
        "\(padded(parts.tm_hour, to: 2)):\(padded(parts.tm_min, to: 2)):\(padded(parts.tm_sec, to: 2))"
    }

    private static func read(_ clock: clockid_t) -> Moment {
        var time = timespec()
        clock_gettime(clock, &time)
        return Moment(microseconds: Int64(time.tv_sec) * 1_000_000 + Int64(time.tv_nsec) / 1000)
    }
}
