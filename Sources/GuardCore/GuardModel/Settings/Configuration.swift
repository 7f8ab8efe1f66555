/// A checked configuration, with every default and inherited value filled in.
public struct Configuration: Equatable, Sendable {
    /// It is nil without a `devices` section, when every device is observed.
    public var devices: [DeviceEntry]?
    public var buttons: [ButtonSettings]
    public var initialScene: String = "default"
    public var idle: [IdleSettings] = []
    public var desktopUser: String?

    public init(devices: [DeviceEntry]? = nil, buttons: [ButtonSettings] = []) {
        self.devices = devices
        self.buttons = buttons
    }

    public var commands: [Command] {
        let ofActions = buttons.flatMap { $0.actions }.flatMap { [$0.run, $0.onReject, $0.recover] }
        let ofDevices = (devices ?? []).flatMap { [$0.wake?.run, $0.stuck?.run] }
        return (ofActions + ofDevices + idle.map { $0.run }).compactMap { $0 }
    }

    /// Every scene that is mentioned.
    public var scenes: Set<String> {
        var scenes: Set<String> = [initialScene]
        for button in buttons {
            scenes.formUnion(button.scenes ?? [])
            scenes.formUnion(button.actions.compactMap(\.setScene))
        }
        for rule in idle { scenes.formUnion(rule.scenes ?? []) }
        return scenes.union(idle.compactMap(\.setScene))
    }
}

/// One entry of the `idle` section.
public struct IdleSettings: Equatable, Sendable {
    public var after: Interval
    /// It is nil for every scene.
    public var scenes: Set<String>?
    public var setScene: String?
    public var run: Command?

    public init(after: Interval) { self.after = after }
}

/// The limits that the engine keeps.
public enum Limits {
    public static let commands: Int = 128
    public static let locksPerClient: Int = 64
    /// Also the number that may run in parallel.
    public static let queuedWork: Int = 8
    /// It is for what no `while_busy` bounds: forced triggers and unguarded buttons that nobody acknowledges.
    public static let workPerAction: Int = 1024
    public static let codeLength: Int = 4096
    /// The scanned codes that have timers.
    public static let codes: Int = 1024
    /// So many other events fit before one that waits for the disk.
    public static let eventsDuringSync: UInt64 = 100_000
    public static let longestInterval: Interval = .seconds(30 * 24 * 3600)
}
