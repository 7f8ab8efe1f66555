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
        case observe, filter, trial, exclusive, ignore

        /// Whether its presses are judged as those of a filtered device.
        public var filters: Bool { self == .filter || self == .trial }
    }

    public struct Wake: Equatable, Sendable {
        /// With nil, it sleeps only on request.
        public var after: Interval?
        public var grace: Interval = .milliseconds(500)
        public var run: Command?

        public init() {}
    }

    public struct Stuck: Equatable, Sendable {
        public var after: Interval
        public var run: Command?

        public init(after: Interval, run: Command? = nil) {
            self.after = after
            self.run = run
        }
    }

    public struct Axes: Equatable, Sendable {
        public let x: UInt16
        public let y: UInt16

        public init(x: UInt16, y: UInt16) {
            self.x = x
            self.y = y
        }
    }

    /// What events call the device.
    public var name: String
    public var conditions: Conditions = Conditions()
    public var access: Access = .observe
    public var calibration: Calibration?
    public var size: ScreenSize?
    public var radius: Radius = .standard
    public var axes: Axes?
    public var wake: Wake?
    public var stuck: Stuck?
    public var fingers: Int?
    public var isSteady: Bool = false
    public var scanner: ScannerSettings?
    public var reversal: Interval = .zero

    public init(name: String) { self.name = name }
}

public struct ScreenSize: Equatable, Sendable {
    public let width: Int
    public let height: Int

    public init(width: Int, height: Int) {
        self.width = width
        self.height = height
    }
}
