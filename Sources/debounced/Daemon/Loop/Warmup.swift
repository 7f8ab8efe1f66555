import Formats
import GuardCore
import GuardInput
import GuardModel
import Support

/// A page stays in memory from its first use on. So that the first real press need not fetch its code from the disk, a
/// scratch engine gets a tap and a key press at the start.
enum Warmup {
    static func run() {
        var screen = DeviceDescription()
        let axes = [AxisCode.x, AxisCode.y, AxisCode.slot, AxisCode.contactX, AxisCode.contactY, AxisCode.trackingID]
        for code in axes { screen.axes[code] = Axis(minimum: 0, maximum: 9) }
        var entry = DeviceEntry(name: "")
        entry.access = .filter
        entry.wake = DeviceEntry.Wake()
        let button = ButtonSettings(
            name: "", inputs: [Binding(.anywhere), Binding(.key(.key(1)))], actions: [ActionSettings(name: "")])
        let engine = Engine(Configuration(devices: [entry], buttons: [button]), mode: .live)
        let device = engine.attach(screen, entry: entry)
        for value: Int32 in [1, 0, 1, 0] {
            let touch = axes.map { InputEvent(EventType.absolute, $0, $0 == AxisCode.trackingID ? value - 1 : 0) }
            let keys = [KeyCode.touch, 1].map { InputEvent(EventType.key, $0, value) }
            engine.receive(Frame(time: engine.now + .milliseconds(100), events: touch + keys), from: device) {
                device.takeForwarded { _ in }
            }
        }
        engine.advance(to: engine.now + .seconds(1))
        for case .publish(let event) in engine.takeEffects() {
            _ = DatedEvent(event, wallOffset: Clock.wallOffset).message.jsonLine
        }
    }
}
