import Formats
import GuardInput
import GuardModel
import Support

/// A configuration that guards nothing and reports every press and release, for `learn` and `tune`.
enum RawPresses {
    struct Edge {
        let time: Moment
        /// Its place among the probed devices.
        let device: Int
        let isDown: Bool
        /// It is nil for a contact.
        let key: Key?
        let point: Point?

        init?(_ event: Event) {
            guard case .verdict(let verdict) = event.body, verdict.block == nil,
                let device = verdict.device.flatMap({ Int($0) })
            else { return nil }
            time = event.time
            self.device = device
            key = verdict.key
            point = verdict.point
            isDown = verdict.action == GestureKind.press.rawValue
        }
    }

    static func configuration(for devices: [DeviceDescription]) -> Configuration {
        // Wheels and dials; sticks, triggers and hats; switches. A mouse's motion is no input.
        let steps = [2, 6, 7, 8].flatMap { [Key.step($0, .minus), .step($0, .plus)] }
        let axes = (Array(0...5) + Array(0x10...0x17)).flatMap { [Key.axis($0, .minus), .axis($0, .plus)] }
        let sources = (steps + axes + (0...0x10).map(Key.toggle)).map(Binding.Source.key) + [.anyKey, .anywhere]
        // A rotary encoder may report its turns as motion, but along one axis only.
        let encoders = devices.enumerated().flatMap { index, device -> [Binding] in
            let motion = ([0, 1] as [UInt16]).filter { device.has(EventType.relative, $0) }
            guard motion.count == 1, let axis = motion.first else { return [] }
            return [Key.step(axis, .minus), .step(axis, .plus)].map { Binding(.key($0), device: String(index)) }
        }
        let actions = [GestureKind.press, .release].map { gesture in
            var action = ActionSettings(name: gesture.rawValue)
            action.gesture = gesture
            action.cooldown = .zero
            return action
        }
        var button = ButtonSettings(name: "probe", inputs: encoders + sources.map { Binding($0) }, actions: actions)
        button.chatter = .zero
        return Configuration(buttons: [button])
    }

    static func replayer(of files: [[Track]], like own: Configuration) throws(Failure) -> Replayer {
        let devices = files.joined().map { $0.description ?? DeviceDescription() }
        let replayer = try Replayer(files, configuration: configuration(for: devices))
        replayer.playback.attach(to: replayer.engine) { entry($0, like: own.entry(matching: $1)) }
        return replayer
    }

    /// An entry that is named by its index, and finds positions as the user's own would.
    static func entry(_ index: Int, like own: DeviceEntry?) -> DeviceEntry {
        var entry = DeviceEntry(name: String(index))
        entry.axes = own?.axes
        entry.calibration = own?.calibration
        return entry
    }
}
