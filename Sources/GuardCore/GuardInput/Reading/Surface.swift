import GuardModel

/// How a device reports contacts, and where on the screen they are.
public struct Surface {
    public enum Reporting {
        /// `BTN_TOUCH` or `BTN_LEFT`, with one position.
        case single
        /// Multitouch A: every frame lists every contact.
        case listed
        /// Multitouch B: frames change numbered slots.
        case slotted
    }

    public let reporting: Reporting
    public let slotCount: Int
    /// The device's own position axes.
    public let xCode: UInt16
    public let yCode: UInt16
    /// On a touchpad `BTN_LEFT` is a real button; elsewhere it is a way to report a touch.
    let touchesWithLeftButton: Bool
    private let xAxis: Axis
    private let yAxis: Axis
    private let calibration: Calibration

    /// It is nil for a device that has no contacts.
    public init?(_ description: DeviceDescription, entry: DeviceEntry) {
        let kind = description.kind
        guard entry.axes != nil || kind == .touchscreen || kind == .touchpad || kind == .pen else { return nil }
        var x = entry.axes?.x ?? AxisCode.x
        var y = entry.axes?.y ?? AxisCode.y
        let contactX = Surface.contactCode(for: x)
        let contactY = Surface.contactCode(for: y)
        if description.isMultitouch, let contactX, let contactY {
            x = contactX
            y = contactY
            let slots = description.axes[AxisCode.slot]
            reporting = slots == nil ? .listed : .slotted
            slotCount = slots.map { Int(min(max($0.maximum, 0), 255)) + 1 } ?? 32
        } else {
            reporting = .single
            slotCount = 1
        }
        guard let xAxis = description.axes[x], let yAxis = description.axes[y] else { return nil }
        xCode = x
        yCode = y
        self.xAxis = xAxis
        self.yAxis = yAxis
        touchesWithLeftButton = kind != .touchpad
        calibration = entry.calibration ?? description.calibration ?? .identity
    }

    private static func contactCode(for code: UInt16) -> UInt16? {
        if code == AxisCode.x { return AxisCode.contactX }
        if code == AxisCode.y { return AxisCode.contactY }
        return AxisCode.perContact.contains(code) ? code : nil
    }

    public func isTouchKey(_ code: UInt16) -> Bool {
        code == KeyCode.touch || (code == KeyCode.left && touchesWithLeftButton)
    }

    /// The screen's size, where the panel gives its resolution.
    public var millimetres: (width: Double, height: Double)? {
        guard xAxis.resolution > 0, yAxis.resolution > 0 else { return nil }
        let size = calibration.screenSize(
            onPanel: (xAxis.span / Double(xAxis.resolution), yAxis.span / Double(yAxis.resolution)))
        return size.width.isNormal && size.height.isNormal ? size : nil
    }

    /// The standard radius stands in for one that cannot be measured here.
    @inline(never)
    public func reach(of radius: Radius, pixels: ScreenSize?) -> Reach {
        // udev may give a matrix that puts every touch on one line.
        let panel = (max(calibration.coverage.x, 1e-3), max(calibration.coverage.y, 1e-3))
        return Reach(radius, pixels: pixels, millimetres: millimetres, panel: panel) ?? Reach(standardOn: panel)
    }

    public func point(of axes: ContactAxes) -> Point {
        let x = axes[reporting == .single ? AxisCode.contactX : xCode]
        let y = axes[reporting == .single ? AxisCode.contactY : yCode]
        return calibration.point(x: xAxis.fraction(of: x), y: yAxis.fraction(of: y))
    }
}
