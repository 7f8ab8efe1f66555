/// A device that the engine is reading.
package final class Device {
    /// The press that a slot's contact belongs to.
    struct SlotUse {
        var serial: UInt64 = 0
        var press: Press?
    }

    package let description: DeviceDescription
    package let entry: DeviceEntry
    let kind: DeviceKind?
    let radius: Int64
    var router: Router
    var tracker: ContactTracker?
    var slots: [SlotUse]
    var heldKeys: [Key] = []
    /// Those that are down or inside their `chatter` window, oldest first.
    var presses: [Press] = []

    init(_ description: DeviceDescription, entry: DeviceEntry, buttons: [Button]) {
        self.description = description
        self.entry = entry
        kind = description.kind
        radius = Point.units(entry.radius)
        router = Router(buttons: buttons, entry: entry, kind: kind)
        tracker = Surface(description, entry: entry).map(ContactTracker.init)
        slots = Array(repeating: SlotUse(), count: tracker?.slots.count ?? 0)
    }
}
