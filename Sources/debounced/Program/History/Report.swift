import GuardModel
import Support

/// The sums of a period of the history, and the words for them.
struct Report {
    private static let mostStartsNamed: Int = 5

    /// It counts acceptances and rejections.
    private(set) var timeline: Timeline = Timeline()
    private(set) var span: ClosedRange<Moment>?
    private(set) var kinds: [String: Int] = [:]
    private(set) var uncleanStarts: Int = 0
    private var lastUncleanStarts: [Moment] = []
    private var records: [String: ButtonRecord] = [:]
    private let settings: [String: ButtonSettings]
    private let end: Moment

    init(of history: PastEvents, under settings: [String: ButtonSettings]) throws(Failure) {
        self.settings = settings
        end = min(history.period.end, Clock.wall)
        try history.forEach(fields: StoredField.summed) { add($0) }
    }

    /// The busiest comes first.
    var buttons: [ButtonRecord] {
        records.values.sorted {
            (-$0.accepted - $0.rejectedCount, $0.name) < (-$1.accepted - $1.rejectedCount, $1.name)
        }
    }

    var title: String {
        let ends = span.map { [$0.lowerBound, $0.upperBound].map { LocalTime($0).text("%Y-%m-%d %H:%M") } }
        return ends?.joined(separator: " to ") ?? "No events"
    }

    /// What somebody should look into.
    var findings: [String] {
        let times = lastUncleanStarts.map { LocalTime($0).text("%Y-%m-%d %H:%M") }.joined(separator: ", ")
        let starts =
            "\(counted(uncleanStarts, "start")) after a crash or power cut: "
            + (uncleanStarts > lastUncleanStarts.count ? "most lately " : "") + times
        return buttons.filter { $0.presses.trend.direction == .rising }.map {
            "\($0.name): chatter is \(Report.words(for: $0.presses.trend))"
        }
            + buttons.compactMap { button in
                let bad = button.outcomes.filter { !["ok", "cancelled"].contains($0.key) }
                return bad.isEmpty ? nil : "\(button.name): work did not end well: \(Report.listed(bad))"
            } + buttons.flatMap(oddities) + (uncleanStarts > 0 ? [starts] : [])
    }

    private func oddities(of button: ButtonRecord) -> [String] {
        let repeats = button.rhythm.slowRepeats
        let last = button.rhythm.lastOfRepeats.map { LocalTime($0).text() }
        let silence = button.rhythm.silence(at: end).map { LocalTime($0).text("%Y-%m-%d %H:%M") }
        let isGone = !settings.isEmpty && button.settings == nil
        return [
            button.isMeantToRepeat
                ? nil
                : last.map { "accepted again within 1 to 10 s \(counted(repeats, "time")), most lately at \($0)" },
            isGone ? nil : silence.map { "silent since \($0), which is over twice its longest pause before" },
        ].compactMap { $0.map { "\(button.name): \($0)" } }
    }

    var json: JSONObject {
        [
            "first": span?.lowerBound.rfc3339, "last": span?.upperBound.rfc3339, "events": kinds,
            "unclean_starts": uncleanStarts, "findings": findings, "buttons": buttons.map(\.json),
        ]
    }

    var lines: [String] {
        guard span != nil else { return [] }
        let head = [title, "Events: " + Report.listed(kinds)] + findings.map { "! " + $0 }
        return head.map(\.printable)
            + buttons.flatMap { button -> [String] in
                let gaps = button.presses.gaps
                return ["", button.name.printable] + table(Report.facts(of: button).map { ["  " + $0, $1] })
                    + Tuning.histogram(gaps, titled: Tuning.judgedTitle) + Tuning.advice(gaps)
            }
    }

    static func facts(of button: ButtonRecord) -> [(name: String, value: String)] {
        func broken(_ counts: [String: Int]) -> String {
            counts.isEmpty
                ? "0" : counts.count == 1 ? listed(counts) : "\(counts.values.reduce(0, +)) (\(listed(counts)))"
        }
        var facts = [("Accepted", String(button.accepted)), ("Rejected", broken(button.rejected))]
        if button.notWithheld > 0 { facts.append(("Not withheld", "the app got \(button.notWithheld) of those")) }
        if !button.outcomes.isEmpty { facts.append(("Finished", broken(button.outcomes))) }
        if let median = button.work.percentile(50), let most = button.work.percentile(95), let all = button.work.range {
            facts.append(
                ("Work time", "median \(median.text), 95% within \(most.text), longest \(all.upperBound.text)"))
        }
        return facts + [("Chatter", words(for: button.presses.trend))]
    }

    /// The commonest comes first.
    static func listed(_ counts: [String: Int]) -> String {
        counts.sorted { (-$0.value, $0.key) < (-$1.value, $1.key) }.map { "\($1) \($0)" }.joined(separator: ", ")
    }

    private static func words(for trend: ChatterTrend) -> String {
        guard let (earlier, later) = trend.halves else {
            return "no trend yet: it takes \(ChatterTrend.fewestPresses) presses"
        }
        guard earlier.bounces + later.bounces > 0 else { return "none" }
        let before = decimal(earlier.bouncesPerHundred, places: 1)
        let after = decimal(later.bouncesPerHundred, places: 1)
        return "\(trend.direction.rawValue), from \(before) to \(after) bounces in 100 presses"
    }

    private mutating func add(_ event: PastEvent) {
        span = min(event.time, span?.lowerBound ?? .never)...max(event.time, span?.upperBound ?? .longAgo)
        kinds[event.kind, default: 0] += 1
        if event.isUncleanStart {
            uncleanStarts += 1
            lastUncleanStarts = (lastUncleanStarts + [event.time]).suffix(Report.mostStartsNamed)
        }
        if event.isVerdict { timeline.add(at: event.time, isGood: event.reason == nil) }
        guard let name = event.button, event.isVerdict || event.kind == Event.Kind.finished.rawValue else { return }
        records[name, default: ButtonRecord(name: name, settings: settings[name])].add(event)
    }
}
