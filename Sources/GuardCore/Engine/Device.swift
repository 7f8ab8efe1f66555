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
    /// Until then, what is found down was down before the device was opened.
    var hasLostEvents: Bool = false
    let clone: Clone?

    init(_ description: DeviceDescription, entry: DeviceEntry, buttons: [Button]) {
        self.description = description
        self.entry = entry
        kind = description.kind
        radius = Point.units(entry.radius)
        router = Router(buttons: buttons, entry: entry, kind: kind)
        tracker = Surface(description, entry: entry).map(ContactTracker.init)
        slots = Array(repeating: SlotUse(), count: tracker?.slots.count ?? 0)
        clone = entry.access == .filter ? Clone(description, surface: tracker?.surface) : nil
    }

    /// Lends the frames that the clone is to send now, if there are any, and then forgets them.
    package func takeForwarded<Failure>(_ send: ([StampedEvent]) throws(Failure) -> Void) throws(Failure) {
        guard let clone, !clone.stream.finished.isEmpty else { return }
        defer { clone.stream.finished.removeAll(keepingCapacity: true) }
        try send(clone.stream.finished)
    }
}
