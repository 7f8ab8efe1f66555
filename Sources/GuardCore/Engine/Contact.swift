/// Where a finger, pen or pointer came down, and where it is.
final class Contact {
    let start: Point
    let firstAxes: ContactAxes
    /// The source's slot that it began in.
    let slot: Int
    private(set) var position: Point
    var axes: ContactAxes
    /// It has been more than `radius` from its start, or has become a palm.
    var isDrag: Bool = false
    /// Up, and inside the `chatter` window.
    var isLifted: Bool = false
    var hasEnded: Bool = false
    /// How the device has reported it, which is how a clone must.
    private(set) var usesTouchKey: Bool = false
    private(set) var usesLeftButton: Bool = false
    private(set) var penTool: UInt16?

    init(in slot: Int, of tracker: ContactTracker) {
        self.slot = slot
        firstAxes = tracker.slots[slot].axes
        axes = firstAxes
        start = tracker.surface.point(of: axes)
        position = start
        follow(slot, of: tracker)
    }

    func follow(_ slot: Int, of tracker: ContactTracker) {
        axes = tracker.slots[slot].axes
        position = tracker.surface.point(of: axes)
        usesTouchKey = usesTouchKey || tracker.isTouchDown || tracker.lastTouchKey == KeyCode.touch
        usesLeftButton = usesLeftButton || tracker.isLeftDown || tracker.lastTouchKey == KeyCode.left
        penTool = penTool ?? tracker.penTool
    }
}
