import Dispatch
import GuardModel
import Support

/// Says when the state file must be rid of the hashes of scanned codes, which give a short code away.
final class HashEraser {
    /// Each erasure costs a sync, so those of a busy scanner are gathered.
    private static let pause: Interval = .seconds(10)

    var erase: () -> Void = {}
    private let queue: DispatchQueue
    private var earliest: Moment = .longAgo
    private var next: (at: Moment, alarm: Alarm)?

    init(queue: DispatchQueue) { self.queue = queue }

    /// Takes the hashes whose timers are over out of a state that is about to be written, and awaits the others.
    func prune(_ state: inout SavedState) {
        let now = Clock.now
        let ends = state.timers.filter(\.place.isCode).map(\.end) + state.acceptances.filter(\.place.isCode).map(\.time)
        state.timers.removeAll { $0.place.isCode && $0.end <= now }
        guard let due = ends.min().map({ max($0, earliest, now + .seconds(1)) }), due < next?.at ?? .never else {
            return
        }
        let alarm = Alarm(after: due - now, on: queue) { [unowned self] in
            next = nil
            earliest = Clock.now + HashEraser.pause
            erase()
        }
        next = (due, alarm)
    }

    func stop() { next = nil }
}

extension SavedTimer.Place {
    fileprivate var isCode: Bool { if case .code = self { true } else { false } }
}
