import GuardModel

/// A configuration that guards nothing and reports every press and release, for `learn` and `tune`.
enum RawPresses {
    struct Edge {
        let time: Moment
        /// Its place among the probed devices.
        let device: Int
        let isDown: Bool
        /// Nil for a contact.
        let key: Key?
        let point: Point?

        init?(_ event: Event) {
            guard case .verdict(let verdict) = event.body, verdict.block == nil,
                let device = verdict.device.flatMap({ Int($0) })
            else { return nil }
            (time, self.device, key, point) = (event.time, device, verdict.key, verdict.point)
            isDown = verdict.action == GestureKind.press.rawValue
        }
    }

    static var configuration: Configuration {
        // Wheels and dials; sticks, triggers and hats; switches. A mouse's motion is no input.
        let steps = [2, 6, 7, 8].flatMap { [Key.step($0, .minus), .step($0, .plus)] }
        let axes = (Array(0...5) + Array(0x10...0x17)).flatMap { [Key.axis($0, .minus), .axis($0, .plus)] }
        let sources = (steps + axes + (0...0x10).map(Key.toggle)).map(Binding.Source.key) + [.anyKey, .anywhere]
        let actions = [GestureKind.press, .release].map { gesture in
            var action = ActionSettings(name: gesture.rawValue)
            (action.gesture, action.cooldown) = (gesture, .zero)
            return action
        }
        var button = ButtonSettings(name: "probe", inputs: sources.map { Binding($0) }, actions: actions)
        button.chatter = .zero
        return Configuration(buttons: [button])
    }

    /// An entry that is named by its index, and finds positions as the user's own would.
    static func entry(_ index: Int, like own: DeviceEntry?) -> DeviceEntry {
        var entry = DeviceEntry(name: String(index))
        (entry.axes, entry.calibration) = (own?.axes, own?.calibration)
        return entry
    }
}
