import GuardModel

enum DeviceDecoder {
    static func entry(named name: String, _ node: Node, problems: Problems) -> DeviceEntry {
        let fields = Fields(node, of: .device, problems: problems)
        var entry = fields.applying(Settings.device, to: DeviceEntry(name: name))
        // Otherwise a drop of water would count as the one finger, and kill the screen.
        if entry.fingers != nil && !fields.has("stuck") { entry.stuck = DeviceEntry.Stuck(after: .seconds(30)) }
        if entry.keypad != nil, fields["scanner"]?.isOff == false {
            fields.refuse(["keypad"], "cannot stand beside scanner")
        }
        if fields.has("rotate") { fields.refuse(["calibration"], "cannot stand beside rotate; one matrix does both") }
        if case .pixels = entry.radius, !fields.has("size") { fields.refuse(["radius"], Node.needsSize) }
        if let kind = entry.conditions.kind, kind == .keyboard || kind == .mouse {
            fields.refuse(
                ["rotate", "calibration", "size", "radius", "axes", "fingers", "steady"],
                "cannot apply: a \(kind) has no position")
        }
        return entry
    }
}
