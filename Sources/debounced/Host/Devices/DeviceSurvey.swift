import GuardInput
import Support

/// Every device that can be opened now, for the subcommands that look at them directly.
package struct DeviceSurvey {
    package private(set) var devices: [(device: EvdevDevice, description: DeviceDescription)] = []
    /// Why the others cannot.
    package private(set) var failures: [Failure] = []

    package var descriptions: [DeviceDescription] { devices.map(\.description) }

    package init() throws(Failure) {
        let udev = Udev()
        for (node, links) in try DeviceNode.all() {
            do {
                let device = try EvdevDevice(path: node.path)
                var description = device.describe()
                description.paths += links
                description.calibration = udev.facts(about: node.number).calibration
                if description.clonedNode == nil { devices.append((device, description)) }
            } catch {
                failures.append(error)
            }
        }
    }
}
