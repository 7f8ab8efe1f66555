import GuardModel

/// Finds how far the history is too old to keep, by a wall clock that may be wrong for a while.
///
/// Running time cannot be wrong, but leaves out the nights for which a machine is off. So the wall clock counts too,
/// where its readings have agreed for `patience` of running time: both on how late it is now, and on how early it was.
struct HistoryAge {
    struct Reading: Equatable {
        /// The running time of all runs so far.
        let running: Moment
        /// It counts since the epoch.
        let wall: Moment
    }

    static let patience: Interval = .seconds(4 * 3600)
    /// A clock that shows less than 2020 was never set.
    private static let earliestDate: Moment = .zero + .seconds(1_577_836_800)

    private let keep: Interval
    private let now: Moment
    /// The least that the recent readings make of the present date.
    private var date: Moment = .never
    private var isDateSettled: Bool = false
    /// Where the present stretch of readings that agree ends, in running time.
    private var stretchEnd: Moment?

    init(keep: Interval, runningTime now: Moment) {
        self.keep = keep
        self.now = now
    }

    /// Takes the readings from the newest back. It returns true if all that was stored by then is older than `keep`.
    mutating func isOld(_ reading: Reading) -> Bool {
        if now - reading.running >= keep { return true }
        guard reading.wall >= HistoryAge.earliestDate else { return false }
        if isDateSettled && date - reading.wall < keep {
            stretchEnd = nil
            return false
        }
        let end = stretchEnd ?? reading.running
        let hasLasted = end - reading.running >= HistoryAge.patience
        stretchEnd = end
        if isDateSettled { return hasLasted }
        date = min(date, reading.wall + (now - reading.running))
        if hasLasted {
            isDateSettled = true
            stretchEnd = nil
        }
        return false
    }
}
