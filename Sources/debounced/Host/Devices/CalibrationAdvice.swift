import GuardModel
import Support

/// Warns, once each, of the ways in which a desktop may turn a clone differently from its source.
package struct CalibrationAdvice {
    private var given: Set<String> = []

    package init() {}

    package mutating func give(about device: LiveDevice, udev: Udev) {
        guard let clone = device.clone else { return }
        let name = device.entry.name
        let fromUdev = device.description.calibration
        if device.description.kind == .touchscreen, let own = device.entry.calibration, own != fromUdev ?? .identity {
            let matrix = own.numbers.map { $0 == $0.rounded() && abs($0) < 1e9 ? String(Int($0)) : String($0) }
            warn(
                "device \(name): its rotation or calibration is not udev's, and one set with xinput does not reach "
                    + "the clone; if touches land in the wrong place, set \(Calibration.udevProperty)="
                    + "\"\(matrix.joined(separator: " "))\" in a udev rule, or use an InputClass section in xorg.conf")
        }
        guard Udev.isRunning, let node = clone.node.flatMap(Files.status) else { return }
        let facts = udev.facts(about: node.st_rdev)
        if facts.isReady && facts.calibration != fromUdev {
            warn("device \(name): its clone lacks the calibration that udev gave it; is 70-debounced.rules installed?")
        }
    }

    private mutating func warn(_ message: String) {
        if given.insert(message).inserted { Log.warning(message) }
    }
}
