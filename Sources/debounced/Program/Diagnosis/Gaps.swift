import GuardModel

/// One input's gaps from release to press, and what they suggest. It takes the same memory for any number.
struct Gaps {
    struct Spread {
        private(set) var count: Int = 0
        private(set) var range: ClosedRange<Interval>?

        mutating func add(_ gap: Interval) { add(Spread(count: 1, range: gap...gap)) }

        mutating func add(_ other: Spread) {
            guard let new = other.range else { return }
            let old = range ?? new
            count += other.count
            range = min(old.lowerBound, new.lowerBound)...max(old.upperBound, new.upperBound)
        }
    }

    /// The upper ends of the histogram's bins, but for the last.
    static let binEnds: [Interval] = [2, 5, 10, 20, 40, 80, 160, 320, 640, 1280].map(Interval.milliseconds)
    static let fewestGaps: Int = 5
    /// In public recordings, nobody presses again on purpose sooner than this.
    static let fastestHand: Interval = .milliseconds(40)
    /// A worn switch can bounce this late. It gives itself away by a press too brief for a finger.
    private static let latestBounce: Interval = .milliseconds(160)
    private static let briefestFinger: Interval = .milliseconds(10)
    private static let quickRepeat: Interval = .seconds(1)

    /// A guard hides what it has caught, so the history gives no grounds for less than the guards that are set.
    var setChatter: Interval = .zero
    var setPause: Interval = .zero
    private(set) var presses: Int = 0
    private(set) var bins: [Int] = Array(repeating: 0, count: Gaps.binEnds.count + 1)
    private(set) var deliberate: Spread = Spread()
    /// From one real press to the next, where that is under a second.
    private(set) var repeats: Spread = Spread()
    /// Bounces, unless they turn out to be pulses.
    private var shortGaps: Spread = Spread()
    private var pulses: Pulses = Pulses()
    private var held: Int = 0
    private var wentDown: Moment = .zero
    private var cameUp: Moment?
    private var lastRealPress: Moment?
    /// A gap that may be a late bounce. It was none if the press after it lasts.
    private var doubtful: (gap: Interval, began: Moment)?

    var count: Int { bins.reduce(0, +) }
    /// It is nil unless the input is a machine's.
    var pulseGaps: Spread? { pulses.gaps }
    var bounces: Spread { pulseGaps == nil ? shortGaps : pulses.bounces }

    /// With several fingers, a press lasts from the first down to the last up.
    mutating func add(isDown: Bool, at time: Moment) {
        held = max(held + (isDown ? 1 : -1), 0)
        if isDown && held == 1 {
            presses += 1
            wentDown = time
            let gap = cameUp.map { time - $0 }
            if let gap {
                addToBin(gap)
                pulses.wentDown(after: gap)
            }
            if let gap, gap < Gaps.fastestHand { return shortGaps.add(gap) }
            settleDoubt()
            if let gap, gap < Gaps.latestBounce { doubtful = (gap, time) } else { addRealPress(at: time, after: gap) }
        } else if !isDown && held == 0 {
            cameUp = time
            pulses.cameUp(after: time - wentDown)
            guard let (gap, began) = doubtful, time - began >= Gaps.briefestFinger else { return }
            doubtful = nil
            addRealPress(at: began, after: gap)
        }
    }

    /// From the history, which has no releases: the gap runs from the press before.
    mutating func addJudgedPress(after gap: Interval?) {
        presses += 1
        guard let gap else { return }
        addToBin(gap)
        // A pulse is taken to be up for half of its period.
        pulses.wentDown(after: Interval(microseconds: gap.microseconds / 2))
        guard gap >= Gaps.fastestHand else { return shortGaps.add(gap) }
        deliberate.add(gap)
        if gap < Gaps.quickRepeat { repeats.add(gap) }
    }

    /// From the history: one that `chatter` caught, with its time up.
    mutating func addJudgedBounce(after gap: Interval) {
        guard gap <= Limits.longestInterval else { return }
        addToBin(gap)
        pulses.wentDown(after: gap)
        shortGaps.add(gap)
    }

    /// To be called when no more will come.
    mutating func settleDoubt() {
        guard let (gap, began) = doubtful.take() else { return }
        if held > 0 && wentDown == began { addRealPress(at: began, after: gap) } else { shortGaps.add(gap) }
    }

    /// There alone a shorter `chatter` is right, since a longer one loses coins.
    var countsPulses: Bool { pulseGaps != nil && setPause == .zero }
    /// These two are nil with too little data.
    var chatter: Interval? { neededChatter.map { countsPulses ? $0 : max($0, setChatter) } }
    var cooldown: Interval? { neededCooldown.map { max($0, setPause) } }

    /// It is half as much again as the longest bounce, and short of the quickest real gap.
    private var neededChatter: Interval? {
        guard count >= Gaps.fewestGaps else { return nil }
        if let shortest = pulseGaps?.range?.lowerBound.microseconds {
            let halfway = (shortest + (bounces.range?.upperBound.microseconds ?? 0)) / 2
            return Interval(microseconds: min(halfway, ButtonSettings.defaultChatter.microseconds) / 1000 * 1000)
        }
        guard let longest = bounces.range?.upperBound.microseconds else { return ButtonSettings.defaultChatter }
        let wanted = Gaps.roundUp(longest * 3 / 2, to: 5000)
        guard let quickest = deliberate.range?.lowerBound.microseconds, wanted.microseconds > quickest else {
            return wanted
        }
        return Gaps.roundUp(max(longest, longest + (quickest - longest) / 2), to: 1000)
    }

    /// It is a quarter more than the slowest quick repeat.
    private var neededCooldown: Interval? {
        guard count >= Gaps.fewestGaps else { return nil }
        guard pulseGaps == nil else { return .zero }
        return repeats.range.map { Gaps.roundUp($0.upperBound.microseconds * 5 / 4, to: 50_000) }
            ?? ActionSettings.defaultCooldown
    }

    private mutating func addToBin(_ gap: Interval) { bins[Gaps.binEnds.count { $0 <= gap }] += 1 }

    private mutating func addRealPress(at time: Moment, after gap: Interval?) {
        if let gap { deliberate.add(gap) }
        if let last = lastRealPress, time - last < Gaps.quickRepeat { repeats.add(time - last) }
        lastRealPress = time
    }

    private static func roundUp(_ microseconds: Int64, to step: Int64) -> Interval {
        Interval(microseconds: (microseconds / step + 1) * step)
    }
}
