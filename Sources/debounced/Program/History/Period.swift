import GuardModel
import Support

/// The part of the history that `--at`, `--since` and `--until` ask for. It holds both its ends.
struct Period {
    private static let reach: Interval = .seconds(300)

    private(set) var start: Moment = .longAgo
    private(set) var end: Moment = .never
    /// What was assumed, if the user may not expect it.
    private(set) var note: String?

    init(at: String?, since: String?, until: String?, now: Moment, zone: LocalTime.Zone) throws(Failure) {
        func read(_ text: String, for option: String) throws(Failure) -> TypedTime {
            do { return try TypedTime(text, now: now, zone: zone) } catch {
                throw Failure("--\(option): \(error.message)\nWrite a time like \(TypedTime.examples).")
            }
        }
        guard at == nil || (since ?? until) == nil else { throw Failure("--at cannot stand beside --since or --until") }
        if let text = at ?? since {
            let option = at == nil ? "since" : "at"
            var time = try read(text, for: option)
            let reach = at == nil || time.isWholeDay ? .zero : Period.reach
            if !time.namesDay && time.span.lowerBound > now + reach {
                time = try read("yesterday " + text, for: option)
                note = "note: \(text.trimmed) is still to come today, so this is yesterday's"
            }
            start = time.span.lowerBound + Interval(microseconds: -reach.microseconds)
            if at != nil { end = time.span.upperBound + reach }
        }
        guard let until else { return }
        let time = try read(until, for: "until")
        end = time.span.upperBound
        // Nobody means one instant.
        if until == since && !time.isWholeDay {
            end = start + (time.span.upperBound - time.span.lowerBound) + .seconds(60)
            return
        }
        // Where the start has moved to yesterday, the end goes with it, unless the period spans midnight.
        if note != nil, !time.namesDay, let earlier = try? read("yesterday " + until, for: "until"),
            earlier.span.upperBound >= start
        {
            end = earlier.span.upperBound
        }
        guard start <= end else {
            throw Failure(
                "--since (\(LocalTime(start, in: zone).text())) is after --until (\(LocalTime(end, in: zone).text()))")
        }
    }

    /// To follow a noun: ` from A to B`, or nothing for all time.
    var phrase: String {
        let first = LocalTime(start).text()
        let last = LocalTime(end).text()
        return switch (start, end) {
        case (.longAgo, .never): ""
        case (.longAgo, _): " up to \(last)"
        case (_, .never): " since \(first)"
        default: " from \(first) to \(last)"
        }
    }
}
