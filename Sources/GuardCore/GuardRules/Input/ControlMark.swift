import GuardModel

/// As much of a control as a press carries. It is small, since presses are copied often.
struct ControlMark {
    /// Neighbours share their borders, and positions are rounded.
    private static let border: Double = 0.003
    private static let steps: Double = 65535

    let isKey: Bool
    private let identity: UInt32
    private let edges: (UInt16, UInt16, UInt16, UInt16)

    init(_ control: Control) {
        func step(_ units: Int64) -> UInt16 { UInt16(Double(units) / Double(Point.whole) * ControlMark.steps) }
        isKey = control.isKey
        identity = control.identity
        edges = (step(control.area.left), step(control.area.top), step(control.area.right), step(control.area.bottom))
    }

    var area: Rectangle {
        Rectangle(
            left: Double(edges.0) / ControlMark.steps, top: Double(edges.1) / ControlMark.steps,
            right: Double(edges.2) / ControlMark.steps, bottom: Double(edges.3) / ControlMark.steps)
    }

    func covers(_ point: Point) -> Bool { area.grown(by: -ControlMark.border).contains(point) }

    /// A control may shift or shrink as it is pressed, and rows of a list may have the same label.
    func isSame(as other: ControlMark) -> Bool {
        identity == other.identity && area.grown(by: -ControlMark.border).overlaps(other.area)
    }
}
