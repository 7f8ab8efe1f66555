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
        var isDown: Bool = true
        var isBrief: Bool
    }

    /// No finger lets go of a key so soon.
    private static let longestStroke: Interval = .milliseconds(35)
    private static let slowestStart: Interval = .milliseconds(65)
    private static let pause: Interval = .milliseconds(100)

    /// It counts the keys since the device was found to be a machine, and is zero for a hand.
    private var streak: Int = 0
    private var lastStep: Interval = .zero
    private var run: Run?
    /// A brief stroke before then may be the bounce of a finger's.
    private var handUntil: Moment = .longAgo

    var isMachine: Bool { streak > 0 }

    /// Where this key shows the device to be a machine, it returns the strokes before it that were taken for bounces.
    mutating func keyWentDown(_ code: UInt16, at now: Moment) -> (code: UInt16, count: Int)? {
        let fresh = Run(code: code, began: now, lastDown: now, isBrief: now >= handUntil)
        guard let last = run, case let step = now - last.lastDown, step <= TypingPace.pause else {
            streak = 0
            run = fresh
            return nil
        }
        let isInStep = streak > 1 || (streak == 1 && !last.isDown && (code != last.code || step > lastStep / 3))
        let begins = streak == 0 && code != last.code && !last.isDown && step <= TypingPace.slowestStart
        streak = last.isBrief && (isInStep || begins) ? streak + 1 : 0
        lastStep = step
        guard code != last.code else {
            run?.strokes += 1
            run?.lastDown = now
            run?.isDown = true
            return nil
        }
        run = fresh
        guard streak == 1, last.strokes > 1 else { return nil }
        let ownStep = (last.lastDown - last.began) / Int64(last.strokes - 1)
        return ownStep / 2 < step && step / 2 < ownStep ? (last.code, last.strokes - 1) : nil
    }

    mutating func keyCameUp(_ code: UInt16, at now: Moment) {
        guard let last = run else { return }
        // Only a hand rolls over, unless the machine has shown itself already.
        let isLong = last.code == code ? now - last.lastDown > TypingPace.longestStroke : !isMachine
        if isLong { handUntil = now + ButtonSettings.defaultChatter }
        guard last.code == code else { return }
        run?.isDown = false
        if isLong { run?.isBrief = false }
    }
}
