import GuardModel
import Support

package struct DatedEvent: Equatable, Sendable {
    package let event: Event
    /// It counts from the epoch, and is nil in a replay.
    package let wallTime: Moment?

    package var message: EventMessage { EventMessage(event, at: wallTime) }

    /// It is for a client that had missed it. The `instance` is this run's, where the client knew another.
    package func resentLine(instance: String? = nil) -> [UInt8] {
        var message = message
        message.resent = true
        message.instance = message.instance ?? instance
        return message.jsonLine
    }
}

extension DatedEvent {
    package init(_ event: Event, wallOffset: Interval?) {
        self.init(event: event, wallTime: wallOffset.map { event.time + $0 })
    }
}

extension Verdict {
    /// Whether it rejects several gestures, such as a coin's pulses, that no later one stands for.
    var losesCount: Bool { count > 1 && block != nil && block?.reason != .superseded }
}

extension Block {
    /// It is nil also for a reason that this version does not know.
    init?(_ reason: String?, remaining: Interval?, blocker: String?) {
        guard let known = reason.flatMap(Reason.init) else { return nil }
        self.init(known, remaining: remaining, blocker: blocker)
    }
}

extension Bool {
    package var switchState: String { self ? "on" : "off" }

    /// Some fields are left out unless they are true.
    package var orNil: Bool? { self ? true : nil }
}

extension Point {
    /// They are as precise as an event gives them, so that a replay and a client show the same.
    package var publishedFractions: (x: Double, y: Double) {
        (fractions.x.rounded(places: 6), fractions.y.rounded(places: 6))
    }
}
