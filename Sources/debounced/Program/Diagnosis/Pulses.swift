import GuardModel

/// Tells a machine's pulses, such as a coin acceptor's, from bounces. Pulses are alike in length and in spacing.
///
///     pulses    _|‾‾|__|‾‾|__|‾‾|______
///     bounces   _|‾‾‾‾‾‾‾‾|_|‾|__||____
struct Pulses {
    private struct Train {
        var lengths: Gaps.Spread = Gaps.Spread()
        var gaps: Gaps.Spread = Gaps.Spread()
    }

    /// USB polling moves an edge by up to this much. A shorter gap is a bounce, even within a pulse.
    private static let jitter: Interval = .milliseconds(8)
    private static let tolerance: Interval = .milliseconds(10)
    private static let longestGap: Interval = .milliseconds(160)
    /// The history has no lengths, and without them slow pulses look like a hand's.
    private static let longestJudgedGap: Interval = .milliseconds(50)
    /// A bell on the mains comes back each 20 ms or sooner, and no coin acceptor is so quick.
    private static let mainsPeriod: Interval = .milliseconds(24)
    /// Two presses alike may be chance, unless both are briefer than a finger's.
    private static let longestOfPair: Interval = .milliseconds(30)

    private(set) var bounces: Gaps.Spread = Gaps.Spread()
    /// The gaps within the regular trains that have ended.
    private var regular: Gaps.Spread = Gaps.Spread()
    private var irregularGaps: Int = 0
    private var train: Train = Train()
    /// It has the pulses of every train but those of the mains.
    private var all: Train = Train()
    /// Of the latest pulse, with its bounces.
    private var length: Interval?

    /// The gaps between pulses. It is nil unless they are most of the input's short gaps.
    var gaps: Gaps.Spread? {
        var ended = self
        ended.endTrain()
        // A knob that sends keys is turned at any pace, but its presses are all alike and briefer than a finger's.
        if let lengths = ended.all.lengths.range, ended.all.lengths.count > Gaps.fewestGaps, ended.all.gaps.count > 0,
            lengths.upperBound <= Pulses.longestOfPair, Pulses.isAlike(lengths)
        {
            return ended.all.gaps
        }
        return ended.regular.count > max(ended.irregularGaps, 1) ? ended.regular : nil
    }

    mutating func wentDown(after gap: Interval) {
        guard gap >= Pulses.jitter else {
            if length != nil { lengthen(by: gap) }
            return bounces.add(gap)
        }
        guard gap < (length == nil ? Pulses.longestJudgedGap : Pulses.longestGap) else { return endTrain() }
        if let length = length.take() { train.lengths.add(length) }
        train.gaps.add(gap)
    }

    mutating func cameUp(after time: Interval) { lengthen(by: time) }

    private mutating func lengthen(by time: Interval) { length = Moment.zero + (length ?? .zero) + time - .zero }

    private mutating func endTrain() {
        if let length = length.take() { train.lengths.add(length) }
        let lengths = train.lengths
        let gaps = train.gaps
        train = Train()
        guard !Pulses.isMains(lengths, gaps) else { return irregularGaps += gaps.count }
        all.lengths.add(lengths)
        all.gaps.add(gaps)
        guard let shortest = gaps.range?.lowerBound else { return }
        guard shortest < Gaps.fastestHand else {
            // A hand can be this slow, but never so even for so long.
            if gaps.count >= 4 && lengths.count > 0 && Pulses.isEven(gaps) && Pulses.isEven(lengths) {
                regular.add(gaps)
            }
            return
        }
        guard Pulses.isEven(gaps) && Pulses.isEven(lengths) else { return irregularGaps += gaps.count }
        // The history has no lengths, so it takes a longer train.
        let fewestGaps = lengths.range.map { $0.upperBound <= Pulses.longestOfPair ? 1 : 2 } ?? 3
        if gaps.count >= fewestGaps { regular.add(gaps) }
    }

    private static func isEven(_ spread: Gaps.Spread) -> Bool {
        guard let range = spread.range else { return true }
        return range.lowerBound >= jitter && isAlike(range)
    }

    private static func isAlike(_ range: ClosedRange<Interval>) -> Bool {
        range.upperBound.microseconds - range.lowerBound.microseconds <= tolerance.microseconds
    }

    private static func isMains(_ lengths: Gaps.Spread, _ gaps: Gaps.Spread) -> Bool {
        guard let down = lengths.range, let up = gaps.range, gaps.count >= 3 else { return false }
        let ends = [down.lowerBound, down.upperBound, up.lowerBound, up.upperBound]
        return ends.reduce(0) { $0 + $1.microseconds / 2 } <= mainsPeriod.microseconds
    }
}
