import GuardModel
import Support

/// What the history says of one button.
struct ButtonRecord {
    struct Presses {
        fileprivate(set) var gaps: Gaps = Gaps()
        fileprivate(set) var trend: ChatterTrend = ChatterTrend()
        /// It counts presses and bounces.
        fileprivate(set) var timeline: Timeline = Timeline()

        fileprivate mutating func add(_ event: PastEvent, isBounce: Bool) {
            if isBounce { trend.addBounce() } else { trend.addPress() }
            timeline.add(at: event.time, isGood: !isBounce)
            let gap = event.gap.flatMap { $0 < .zero ? nil : $0 }
            if !isBounce { gaps.addJudgedPress(after: gap) } else if let gap { gaps.addJudgedBounce(after: gap) }
        }
    }

    /// Such work was cut short from outside, so its time says nothing of the command.
    private static let untimed: Set<String> = ["cancelled", "interrupted"]

    let name: String
    let settings: ButtonSettings?
    private(set) var rhythm: Rhythm = Rhythm()
    private(set) var accepted: Int = 0
    private(set) var rejected: [String: Int] = [:]
    /// The rejected presses that the app got all the same, as under `trial`.
    private(set) var notWithheld: Int = 0
    private(set) var outcomes: [String: Int] = [:]
    private(set) var work: WorkTimes = WorkTimes()
    /// It counts acceptances and rejections.
    private(set) var timeline: Timeline = Timeline()
    /// One press may fire several actions, so each counts presses by itself. All of them count every bounce.
    private var byAction: [String: Presses] = [:]
    private var bouncesAlone: Presses = Presses()

    init(name: String, settings: ButtonSettings?) {
        self.name = name
        self.settings = settings
    }

    /// It stands for many inputs, or counts each press.
    var isMeantToRepeat: Bool {
        guard let settings else { return false }
        return settings.inputs.contains { $0.source == .anywhere || $0.source == .anyKey || $0.source.isCode }
            || settings.actions.allSatisfy { $0.whileBusy != .reject || $0.repeats != nil }
    }

    var rejectedCount: Int { rejected.values.reduce(0, +) }
    var notOK: Int { outcomes.filter { $0.key != FinishedWork.Outcome.ok.rawValue }.values.reduce(0, +) }

    /// The action that saw the most presses.
    var mainAction: String? { byAction.map { (-$1.gaps.presses, $0) }.min { $0 < $1 }?.1 }
    var presses: Presses {
        var presses = mainAction.flatMap { byAction[$0] } ?? bouncesAlone
        let action = settings?.actions.first { $0.name == mainAction }
        presses.gaps.setChatter = settings?.chatter ?? .zero
        presses.gaps.setPause = action.map { max($0.cooldown, $0.quiet) } ?? .zero
        return presses
    }

    /// Takes a verdict or a `finished` event.
    mutating func add(_ event: PastEvent) {
        guard event.isVerdict else {
            let outcome = event.message.outcome ?? "unknown"
            outcomes[outcome, default: 0] += 1
            if !ButtonRecord.untimed.contains(outcome), let time = event.message.duration {
                work.add(time)
            }
            return
        }
        let reason = event.reason
        if let reason { rejected[reason, default: 0] += 1 } else { accepted += 1 }
        if reason != nil && event.message.delivered == true { notWithheld += 1 }
        timeline.add(at: event.time, isGood: reason == nil)
        // A wheel's steps have no bounce to find.
        guard event.isByHand, event.message.key?.hasPrefix("REL_") != true else { return }
        rhythm.add(event)
        if reason == Reason.chatter.rawValue {
            bouncesAlone.add(event, isBounce: true)
            for action in Array(byAction.keys) { byAction[action]?.add(event, isBounce: true) }
        } else if let action = event.action {
            byAction[action, default: bouncesAlone].add(event, isBounce: false)
        }
    }

    var json: JSONObject {
        let trend = presses.trend
        let gaps = presses.gaps
        func rate(_ half: ChatterTrend.Stretch?) -> Double? { half?.bouncesPerHundred.rounded(places: 2) }
        func spread(_ spread: Gaps.Spread) -> JSONObject {
            ["count": spread.count, "min_ms": spread.range?.lowerBound, "max_ms": spread.range?.upperBound]
        }
        let times: JSONObject = [
            "count": work.count, "min_ms": work.range?.lowerBound, "median_ms": work.percentile(50),
            "p95_ms": work.percentile(95), "max_ms": work.range?.upperBound,
        ]
        let chatter: JSONObject = [
            "trend": trend.direction.rawValue, "earlier_per_100": rate(trend.halves?.earlier),
            "later_per_100": rate(trend.halves?.later),
        ]
        let advice: JSONObject = ["action": mainAction, "chatter_ms": gaps.chatter, "cooldown_ms": gaps.cooldown]
        return [
            "button": name, "accepted": accepted, "rejected": rejected, "not_withheld": notWithheld,
            "outcomes": outcomes, "work": times,
            "presses": gaps.presses, "gaps": Tuning.bins(of: gaps), "bounces": spread(gaps.bounces),
            "repeats": spread(gaps.repeats), "slow_repeats": rhythm.slowRepeats, "chatter": chatter, "advice": advice,
        ]
    }
}
