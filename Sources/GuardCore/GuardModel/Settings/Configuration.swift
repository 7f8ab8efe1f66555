/// A checked configuration, with every default and inherited value filled in.
package struct Configuration: Equatable, Sendable {
    /// Nil without a `devices` section, when every device is observed.
    package var devices: [DeviceEntry]?
    package var buttons: [ButtonSettings]
    package var initialScene: String = "default"

    package init(devices: [DeviceEntry]? = nil, buttons: [ButtonSettings] = []) {
        self.devices = devices
        self.buttons = buttons
    }

    /// Every scene that is mentioned.
    package var scenes: Set<String> {
        Set(buttons.flatMap { Array($0.scenes ?? []) + $0.actions.compactMap(\.setScene) }).union([initialScene])
    }
}

/// The limits that the engine keeps.
package enum Limits {
    package static let commands: Int = 128
    package static let locksPerClient: Int = 64
    /// Also the number that may run in parallel.
    package static let queuedWork: Int = 8
    /// For what no `while_busy` bounds: forced triggers and unguarded buttons that nobody acknowledges.
    package static let workPerAction: Int = 1024
    package static let longestInterval: Interval = .seconds(30 * 24 * 3600)
}
