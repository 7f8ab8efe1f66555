/// One action's `cooldown`, `quiet` and `settle` timers.
///
///     gestures   x  x  x      x  x
///     cooldown   [--------)   [--------)     from each acceptance
///     quiet      [--[--[---)  [--[---)       from each gesture
struct Pace {
    private(set) var cooldownEnd: Moment?
    private(set) var quietEnd: Moment?
    var settling: (gesture: Gesture, deadline: Deadline)?

    func block(at now: Moment) -> Block? {
        if let remaining = now.remaining(until: cooldownEnd) { return Block(.cooldown, remaining: remaining) }
        if let remaining = now.remaining(until: quietEnd) { return Block(.quiet, remaining: remaining) }
        return nil
    }

    /// A rejection gives no `cooldownUntil`, and leaves the cooldown as it is.
    mutating func restart(quietUntil: Moment, cooldownUntil: Moment?) {
        quietEnd = quietUntil
        cooldownEnd = cooldownUntil ?? cooldownEnd
    }
}
