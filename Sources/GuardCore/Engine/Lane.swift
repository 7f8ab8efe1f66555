/// The timers that one run of gestures shares.
final class Lane {
    /// One for each of the button's actions.
    var paces: [Pace]

    init(actionCount: Int) { paces = Array(repeating: Pace(), count: actionCount) }
}
