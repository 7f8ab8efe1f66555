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
    var isRepeat: Bool = false
    var isInterrupted: Bool = false
}
