/// One input's time down, bounces included.
final class Press {
    enum Phase: Equatable {
        case down
        /// Inside the `chatter` window.
        case up(since: Moment)
        case ended
    }

    unowned let device: Device
    /// Nil for a contact that no button took, which is followed only to bridge its dropouts.
    let button: Button?
    let key: Key?
    let contact: Contact?
    let began: Moment
    let chatter: Interval
    var phase: Phase = .down
    /// It has lasted `min_press`.
    var counts: Bool = false
    var nextMilestone: Deadline?
    var releaseDeadline: Deadline?

    init(device: Device, button: Button?, key: Key?, contact: Contact?, began: Moment, chatter: Interval) {
        self.device = device
        self.button = button
        self.key = key
        self.contact = contact
        self.began = began
        self.chatter = chatter
    }

    var upSince: Moment? {
        if case .up(let since) = phase { since } else { nil }
    }
}

/// Where a finger, pen or pointer came down, and where it is.
final class Contact {
    let start: Point
    var position: Point

    init(at point: Point) { (start, position) = (point, point) }
}

/// A gesture on its way through one action's guards.
struct Gesture {
    /// Shared by the actions that one gesture fires.
    typealias ID = UInt64

    let id: ID
    let lane: Lane
    /// Both are nil for a gesture from software.
    let press: Press?
    let device: Device?
    /// How many gestures this one stands for.
    var count: Int = 1
    var gap: Interval?
}
