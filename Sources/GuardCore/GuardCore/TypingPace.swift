import GuardModel

/// Tells a scanner or a token from a hand. A machine types a letter twice sooner than a switch stops bouncing.
///
///     keys     H K D U U V                 E
///     machine    [-----------------)             from the second key, until a pause
struct TypingPace {
    /// The strokes of one key in a row, which are either bounces or a machine's double letters.
    private struct Run {
        let code: UInt16
        let began: Moment
        var strokes: Int = 1
        var lastDown: Moment
        var lastUp: Moment = .longAgo
        var isDown: Bool = true
        var isBrief: Bool = true
    }

    /// No finger lets go of a key so soon.
    private static let longestStroke: Interval = .milliseconds(30)
    private static let slowestStart: Interval = .milliseconds(65)
    private static let pause: Interval = .milliseconds(100)

    private(set) var isMachine: Bool = false
    private var run: Run?

    /// Where this key shows the device to be a machine, it returns the strokes before it that were taken for bounces.
    mutating func keyWentDown(_ code: UInt16, at now: Moment) -> (code: UInt16, count: Int)? {
        let wasMachine = isMachine
        guard let last = run, now - last.lastDown <= TypingPace.pause else {
            isMachine = false
            let isBounce = run.map { $0.code == code && !$0.isBrief && now - $0.lastUp <= TypingPace.pause } ?? false
            run = Run(code: code, began: now, lastDown: now, isBrief: !isBounce)
            return nil
        }
        let step = now - last.lastDown
        isMachine =
            last.isBrief && (wasMachine || (code != last.code && !last.isDown && step <= TypingPace.slowestStart))
        guard code != last.code else {
            run?.strokes += 1
            run?.lastDown = now
            run?.isDown = true
            return nil
        }
        run = Run(code: code, began: now, lastDown: now)
        guard isMachine, !wasMachine, last.strokes > 1 else { return nil }
        let ownStep = (last.lastDown - last.began) / Int64(last.strokes - 1)
        return ownStep / 2 < step && step / 2 < ownStep ? (last.code, last.strokes - 1) : nil
    }

    mutating func keyCameUp(_ code: UInt16, at now: Moment) {
        guard let last = run, last.code == code else { return }
        run?.isDown = false
        run?.lastUp = now
        if now - last.lastDown > TypingPace.longestStroke { run?.isBrief = false }
    }
}
