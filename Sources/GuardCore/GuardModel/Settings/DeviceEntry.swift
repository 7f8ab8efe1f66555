package enum DeviceKind: String, CaseIterable, Sendable {
    case keyboard, mouse, touchscreen, touchpad, pen, gamepad
}

/// One entry of the `devices` section.
package struct DeviceEntry: Equatable, Sendable {
    /// What a device must be for the entry to match it. The strings are shell globs.
    package struct Conditions: Equatable, Sendable {
        package var name: String?
        package var phys: String?
        package var uniq: String?
        package var path: String?
        package var vendor: UInt16?
        package var product: UInt16?
        package var kind: DeviceKind?

        package init() {}
    }

    package enum Access: String, CaseIterable, Sendable {
        case observe, filter, exclusive, ignore
    }

    package struct Wake: Equatable, Sendable {
        /// Nil sleeps only on request.
        package var after: Interval?
        package var grace: Interval = .milliseconds(500)
        package var run: Command?

        package init() {}
    }

    package struct Axes: Equatable, Sendable {
        package let x: UInt16
        package let y: UInt16

        package init(x: UInt16, y: UInt16) { (self.x, self.y) = (x, y) }
    }

    /// What events call the device.
    package var name: String
    package var conditions: Conditions = Conditions()
    package var access: Access = .observe
    package var calibration: Calibration?
    package var size: ScreenSize?
    /// As a fraction of the screen.
    package var radius: Double = 0.08
    package var axes: Axes?
    package var wake: Wake?

    package init(name: String) { self.name = name }
}

package struct ScreenSize: Equatable, Sendable {
    package let width: Int
    package let height: Int

    package init(width: Int, height: Int) { (self.width, self.height) = (width, height) }
}
