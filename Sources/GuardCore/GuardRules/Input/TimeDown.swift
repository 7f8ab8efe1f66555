import GuardModel

/// Adds up how long an input has really been down, so that spikes of noise do not add up to `min_press`.
struct TimeDown {
    private var microseconds: Int64 = 0
    private var since: Moment

    init(from start: Moment) { since = start }

    mutating func cameUp(at now: Moment) { microseconds += (now - since).microseconds }

    mutating func cameBack(at now: Moment) { since = now }

    /// The press counts then, if its input stays down. It needs half of `minPress`. A long burst must also be down for
    /// a third of its time, as a rectified bell is, or end in a whole `minPress`.
    func reaches(_ minPress: Interval, began: Moment) -> Moment {
        let forHalf = minPress.microseconds / 2 - microseconds
        let forThird = min(((since - began).microseconds - 3 * microseconds) / 2, minPress.microseconds)
        return max(began + minPress, since + Interval(microseconds: max(forHalf, forThird)))
    }
}
