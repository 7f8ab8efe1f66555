import GuardModel

/// Withholds the lone step the wrong way that a worn wheel gives, and a stick's spring past its centre.
///
///     steps    +  -  +  -  -
///     passed   +     +     -        a second in a row is a real turn
struct Reversals {
    private let length: Interval
    private var passed: [UInt16: (direction: Key.Direction, time: Moment, wasContradicted: Bool)] = [:]
    /// An axis that goes to one of these ends before then has only sprung back.
    private var rebounds: [Key: Moment] = [:]

    init(length: Interval) { self.length = length }

    mutating func axisCameUp(_ axis: UInt16, _ direction: Key.Direction, at now: Moment) {
        rebounds[.axis(axis, direction == .plus ? .minus : .plus)] = now + length
    }

    /// A press that is still there by then was meant. It is nil where the press is no rebound.
    func reboundEnd(of key: Key, at now: Moment) -> Moment? { rebounds[key].flatMap { $0 > now ? $0 : nil } }

    mutating func passes(_ axis: UInt16, _ direction: Key.Direction, at now: Moment) -> Bool {
        if let last = passed[axis], last.direction != direction, now - last.time < length, !last.wasContradicted {
            passed[axis]?.wasContradicted = true
            return false
        }
        passed[axis] = (direction, now, false)
        return true
    }
}
