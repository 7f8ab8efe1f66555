/// The timers that one run of gestures shares: a whole button's, one key's of `any`, or one spot's of `anywhere`.
final class Lane {
    struct Spot {
        let device: Device
        /// The spot is its starting point.
        let contact: Contact
        /// No earlier contact's timers run here.
        let isFirst: Bool
    }

    /// One for each of the button's actions.
    var paces: [Pace]
    var spot: Spot?
    var tapRun: TapRun?

    init(actionCount: Int) { paces = Array(repeating: Pace(), count: actionCount) }

    var isWaiting: Bool { tapRun != nil || paces.contains { $0.settling != nil } }

    func hasRunningTimers(at now: Moment) -> Bool { isWaiting || paces.contains { $0.block(at: now) != nil } }
}
