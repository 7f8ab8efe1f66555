import Glibc
import GuardModel

package enum Clock {
    /// The clock that devices are asked to stamp with.
    package static var now: Moment { read(CLOCK_MONOTONIC) }

    /// It counts since the epoch.
    package static var wall: Moment { read(CLOCK_REALTIME) }

    /// Goes on while the machine is suspended.
    package static var sinceBoot: Moment { read(CLOCK_BOOTTIME) }

    /// What turns a monotonic moment into time since the epoch, until the wall clock is next set.
    /// Within one tick the coarse clocks give it exactly, and unlike the others they never ask the hardware.
    package static var wallOffset: Interval {
        while true {
            let before = read(CLOCK_MONOTONIC_COARSE)
            let wall = read(CLOCK_REALTIME_COARSE)
            if read(CLOCK_MONOTONIC_COARSE) == before { return wall - before }
        }
    }

    /// Cheaper, and wrong by a tick now and then.
    package static var roughWallOffset: Interval { read(CLOCK_REALTIME_COARSE) - read(CLOCK_MONOTONIC_COARSE) }

    private static func read(_ clock: clockid_t) -> Moment {
        var time = timespec()
        clock_gettime(clock, &time)
        return Moment(microseconds: Int64(time.tv_sec) * 1_000_000 + Int64(time.tv_nsec) / 1000)
    }
}
