import GuardModel

/// When one button was pressed by hand: whether people came back to it within seconds, and whether they have stopped.
struct Rhythm {
    /// Someone who sees nothing happen presses again after about this long.
    private static let impatience: ClosedRange<Interval> = .seconds(1)...(.seconds(10))
    private static let fewestPresses: Int = 20
    private static let shortestSilence: Interval = .seconds(86400)

    private(set) var slowRepeats: Int = 0
    private(set) var lastOfRepeats: Moment?
    private var lastAcceptance: [String: Moment] = [:]
    private var lastPress: Moment?
    private var longestPause: Interval = .zero
    private var presses: Int = 0

    mutating func add(_ verdict: PastEvent) {
        presses += 1
        longestPause = max(longestPause, verdict.time - (lastPress ?? verdict.time))
        lastPress = verdict.time
        guard verdict.reason == nil, let action = verdict.action,
            let before = lastAcceptance.updateValue(verdict.time, forKey: action),
            Rhythm.impatience.contains(verdict.time - before), lastOfRepeats != verdict.time
        else { return }
        slowRepeats += 1
        lastOfRepeats = verdict.time
    }

    /// When it began, if the button has been silent for unusually long.
    func silence(at end: Moment) -> Moment? {
        guard let lastPress, presses >= Rhythm.fewestPresses, end - lastPress > Rhythm.shortestSilence else {
            return nil
        }
        return end - (lastPress + longestPause) > longestPause ? lastPress : nil
    }
}
