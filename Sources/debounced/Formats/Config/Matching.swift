import Glibc
import GuardInput
import GuardModel
import Support

extension Configuration {
    /// The first entry that matches. Without a `devices` section, each device has one under its own name.
    package func entry(matching device: DeviceDescription) -> DeviceEntry? {
        guard let devices else { return DeviceEntry(name: device.name) }
        return devices.first { $0.conditions.hold(for: device) }
    }

    package func entry(toRead device: DeviceDescription) -> DeviceEntry? {
        entry(matching: device).flatMap { $0.access == .ignore ? nil : $0 }
    }
}

extension DeviceEntry.Conditions {
    package func hold(for device: DeviceDescription) -> Bool {
        func matches(_ glob: String?, _ texts: [String]) -> Bool {
            guard let glob else { return true }
            // Some devices pad their names with spaces, which nobody can see.
            return texts.contains { fnmatch(glob, $0, 0) == 0 || fnmatch(glob, $0.trimmed, 0) == 0 }
        }
        return matches(name, [device.name]) && matches(phys, [device.phys]) && matches(uniq, [device.uniq])
            && matches(path, device.paths) && vendor ?? device.vendor == device.vendor
            && product ?? device.product == device.product && kind.map(device.isOfKind) ?? true
    }
}

extension DeviceDescription {
    package var id: String { "\(padded(vendor, to: 4, radix: 16)):\(padded(product, to: 4, radix: 16))" }
    package var kindName: String { kind?.rawValue ?? "other" }
}

extension Configuration {
    /// A warning, if a radius that applies to the device is in a unit that cannot be measured on it.
    package func unmeasurableRadius(on device: DeviceDescription, as entry: DeviceEntry) -> String? {
        guard let surface = Surface(device, entry: entry) else { return nil }
        let own = buttons.filter { $0.inputs.contains { $0.source.isPlace && $0.device ?? entry.name == entry.name } }
        for radius in [entry.radius] + own.compactMap(\.radius)
        where Reach(radius, pixels: entry.size, millimetres: surface.millimetres) == nil {
            let lack =
                if case .pixels = radius { "has no size, so a radius in px" } else {
                    "gives no resolution, so a radius in mm"
                }
            return "\(device.name.quoted) \(lack) is taken as 8% of the screen"
        }
        return nil
    }
}
