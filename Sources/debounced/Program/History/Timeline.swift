import GuardModel
import Support

/// Two counts for each hour of local time in which something happened.
struct Timeline {
    struct Counts {
        var good: Int = 0
        var bad: Int = 0
    }

    /// The columns that all charts of a report share.
    struct Axis {
        private static let mostColumns: Int64 = 62
        private static let mostEmptyColumns: Int64 = 24

        /// It is in hours.
        let step: Int64
        /// Each column's first hour, over `step`. It is nil stands for a long silence, such as a clock in 1970 leaves.
        private(set) var slots: [Int64?] = []

        init(_ timeline: Timeline) {
            let days = Int64(Set(timeline.hours.keys.map { $0.flooring(by: 24) }).count)
            let step = days <= 2 ? 1 : 24 * ((days + Axis.mostColumns - 1) / Axis.mostColumns)
            self.step = step
            var last: Int64?
            for slot in Set(timeline.hours.keys.map { $0.flooring(by: step) }).sorted() {
                let empty = (last.map { $0 + 1 } ?? slot)..<slot
                slots += (empty.count > Axis.mostEmptyColumns ? [nil] : empty.map { $0 }) + [slot]
                last = slot
            }
        }

        var unit: String { step == 1 ? "hour" : step == 24 ? "day" : "\(step / 24) days" }

        var labels: [String] {
            let format = step == 1 ? "%a %H:%M" : "%-d %b"
            return slots.map { $0.map { LocalTime(seconds: $0 * step * 3600).text(format) } ?? "…" }
        }
    }

    private var hours: [Int64: Counts] = [:]

    mutating func add(at time: Moment, isGood: Bool) {
        let hour = LocalTime(time).seconds.flooring(by: 3600)
        if isGood { hours[hour, default: Counts()].good += 1 } else { hours[hour, default: Counts()].bad += 1 }
    }

    func columns(along axis: Axis) -> [Counts] {
        var sums: [Int64: Counts] = [:]
        for (hour, counts) in hours {
            sums[hour.flooring(by: axis.step), default: Counts()].good += counts.good
            sums[hour.flooring(by: axis.step), default: Counts()].bad += counts.bad
        }
        return axis.slots.map { $0.flatMap { sums[$0] } ?? Counts() }
    }
}
