import GuardInput
import GuardModel
import Support

/// Goes by the stamps to put back the `SYN_REPORT`s that a log lacks, and to play logs that were joined in turn.
struct Timekeeper {
    /// Old kernels stamp each event of a frame by itself, some microseconds apart.
    private static let frameSpread: Interval = .milliseconds(1)
    private static let pauseBetweenLogs: Interval = .seconds(1)

    private var last: Moment?
    private var isInFrame: Bool = false
    private var shift: Interval = .zero
    private var missingReports: Int = 0
    private var restarts: Int = 0

    var remarks: [String] {
        let frames = "SYN_REPORT is missing after \(counted(missingReports, "frame")), so the stamps tell frames apart"
        let clock =
            "the clock goes back \(counted(restarts, "time")), as in joined logs; each part plays 1s after the last"
        return (missingReports == 0 ? [] : [frames]) + (restarts == 0 ? [] : [clock])
    }

    mutating func pass(_ stamped: StampedEvent, to events: inout [StampedEvent]) {
        let isReport = stamped.event.type == EventType.sync && stamped.event.code == SyncCode.report
        if let last {
            let time = stamped.time + shift
            if last - time > Timekeeper.frameSpread {
                closeFrame(in: &events)
                shift = last + Timekeeper.pauseBetweenLogs - stamped.time
                restarts = restarts + 1
            } else if time - last > Timekeeper.frameSpread {
                closeFrame(in: &events)
            }
        }
        last = stamped.time + shift
        isInFrame = !isReport
        events.append(StampedEvent(time: stamped.time + shift, event: stamped.event))
    }

    mutating func closeFrame(in events: inout [StampedEvent]) {
        guard isInFrame, let last else { return }
        events.append(StampedEvent(time: last, event: InputEvent(EventType.sync, SyncCode.report, 0)))
        isInFrame = false
        missingReports = missingReports + 1
    }
}
