import GuardModel
import Support

/// A time as a person types it.
struct TypedTime {
    static let examples: String =
        #"14:02, 14:02:30, "yesterday 14:02", 2026-12-25, "2026-12-25 14:02", 2026-12-25T14:02:00+01:00 or "2h ago""#
    private static let clocks: [String] = ["%I:%M:%S %p", "%I:%M %p", "%I %p", "%H:%M:%S", "%H:%M"]

    /// More than an instant for a whole day, and for a time that came twice as the clocks went back.
    let span: ClosedRange<Moment>
    private(set) var isWholeDay: Bool = false
    private(set) var namesDay: Bool = true

    /// A time of day alone is today's.
    init(_ text: String, now: Moment, zone: LocalTime.Zone) throws(Failure) {
        let words = text.trimmed.lowercased()
        let age = words.hasSuffix("ago") ? String(words.dropLast(3)) : words
        if let age = words == "now" ? .zero : try? Interval(parsing: age, upToDays: 36500) {
            let moment = now + Interval(microseconds: -age.microseconds)
            span = moment...moment
            return
        }
        let unreadable = Failure("\(text.quoted) is not a time")
        var day = LocalTime(now, in: zone).midnight()
        var rest = words
        if let name = ["yesterday", "today"].first(where: words.hasPrefix) {
            day = day.midnight(daysLater: name == "today" ? 0 : -1)
            rest.removeFirst(name.count)
        } else if words.dropFirst(4).hasPrefix("-") {
            guard let date = LocalTime.reading(words, as: "%F") else {
                throw Failure("\(text.quoted) names a day that the calendar does not have")
            }
            day = date.time
            rest = date.rest
        } else {
            namesDay = false
        }
        if namesDay && rest.isEmpty {
            let start = day.startOfDay(in: zone)
            span = start...max(start, day.midnight(daysLater: 1).startOfDay(in: zone) + Interval(microseconds: -1))
            isWholeDay = true
            return
        }
        guard !namesDay || rest.removeFirst() == "t" || words.dropLast(rest.count).last?.isWhitespace == true,
            let clock = TypedTime.clocks.lazy.compactMap({ LocalTime.reading(rest, as: $0) }).first,
            // 14:2 may be 14:02 or 14:20.
            rest.dropLast(clock.rest.count).split(separator: ":").dropFirst().allSatisfy({
                $0.count(where: \.isNumber) == 2
            })
        else { throw unreadable }
        let digits = clock.rest.hasPrefix(".") ? clock.rest.dropFirst().prefix(while: \.isNumber) : ""
        let fraction = Interval(microseconds: Int64((digits + "000000").prefix(6)) ?? 0)
        let suffix = clock.rest.dropFirst(digits.isEmpty ? 0 : digits.count + 1).trimmed.uppercased()
        let time = LocalTime(seconds: day.seconds + clock.time.seconds)
        var moments = time.moments(in: zone)
        if !suffix.isEmpty {
            guard let named = LocalTime.reading(suffix == "UTC" ? "Z" : suffix, as: "%z"), named.rest.isEmpty,
                abs(named.offset) < LocalTime.secondsInDay
            else { throw unreadable }
            moments = [time.moment(offset: named.offset)]
        }
        guard let first = moments.first, let last = moments.last else {
            throw Failure("there is no \(time.text()) in this time zone, because the clocks went forward")
        }
        span = (first + fraction)...(last + fraction)
    }
}
