import GuardCore
import GuardInput
import GuardModel

/// Keeps the LEDs as the buttons want them, from the input loop. An LED that several share is lit if any wants it.
package final class Lights {
    private let system: SystemLEDs = SystemLEDs()
    /// It is nil when everything must be set again.
    private var followedChanges: UInt64?

    package init() {}

    /// A new device may have an LED, of either kind.
    package func devicesChanged() { followedChanges = nil }

    package func follow(_ engine: Engine, on devices: [LiveDevice]) {
        guard engine.lightChanges != followedChanges else { return }
        var onDevices: [[UInt16: Bool]] = devices.map { _ in [:] }
        var inSystem: [String: Bool] = [:]
        for light in engine.lights {
            switch light.target {
            case .system(let name):
                inSystem[name] = inSystem[name] == true || light.isLit
            case .onDevice(let code):
                for index in Lights.carriers(of: code, for: light, among: devices) {
                    onDevices[index][code] = onDevices[index][code] == true || light.isLit
                }
            }
        }
        for (device, leds) in zip(devices, onDevices) { device.drive(leds) }
        system.drive(inSystem, again: followedChanges == nil)
        followedChanges = engine.lightChanges
    }

    package func switchOff() { system.drive([:], again: false) }

    /// For any queue, once the loop has switched them off.
    package func waitForWrites() { system.waitForWrites() }

    /// The button's own devices. If those are here and have no such LED, as a touchscreen has not, any that has.
    private static func carriers(of code: UInt16, for light: Light, among devices: [LiveDevice]) -> [Int] {
        let own = devices.indices.filter { light.devices?.contains(devices[$0].entry.name) ?? true }
        let able = devices.indices.filter { devices[$0].description.has(EventType.led, code) }
        return own.isEmpty || own.contains(where: able.contains) ? own.filter(able.contains) : able
    }
}
