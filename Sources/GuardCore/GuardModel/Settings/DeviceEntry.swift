public enum DeviceKind: String, CaseIterable, Sendable {
    case keyboard, mouse, touchscreen, touchpad, pen, gamepad
}

/// One entry of the `devices` section.
public struct DeviceEntry: Equatable, Sendable {
    /// What a device must be for the entry to match it. The strings are shell globs.
    public struct Conditions: Equatable, Sendable {
        public var name: String?
        public var phys: String?
        public var uniq: String?
        public var path: String?
        public var vendor: UInt16?
        public var product: UInt16?
        public var kind: DeviceKind?

        public init() {}
    }

    public enum Access: String, CaseIterable, Sendable {
        case observe, filter, exclusive, ignore
    }

    public struct Wake: Equatable, Sendable {
        /// Nil sleeps only on request.
        public var after: Interval?
        public var grace: Interval = .milliseconds(500)
        public var run: Command?

        public init() {}
    }

    public struct Axes: Equatable, Sendable {
        public let x: UInt16
        public let y: UInt16

        public init(x: UInt16, y: UInt16) { (self.x, self.y) = (x, y) }
    }

    /// What events call the device.
    public var name: String
    public var conditions: Conditions = Conditions()
    public var access: Access = .observe
    public var calibration: Calibration?
    public var size: ScreenSize?
    /// As a fraction of the screen.
    public var radius: Double = 0.08
    public var axes: Axes?
    public var wake: Wake?

    public init(name: String) { self.name = name }
}

public struct ScreenSize: Equatable, Sendable {
    public let width: Int
    public let height: Int

    public init(width: Int, height: Int) { (self.width, self.height) = (width, height) }
}
