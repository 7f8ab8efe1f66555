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
    /// By code, the axes that can act as keys: all but those that say where contacts are.
    private let keyAxes: [Axis?]

    init(_ description: DeviceDescription, entry: DeviceEntry, buttons: [Button]) {
        self.description = description
        self.entry = entry
        kind = description.kind
        radius = Point.units(entry.radius)
        router = Router(buttons: buttons, entry: entry, kind: kind)
        let surface = Surface(description, entry: entry)
        tracker = surface.map(ContactTracker.init)
        keyAxes = (0...AxisCode.last).map { code in
            let isPosition =
                [AxisCode.x, AxisCode.y, surface?.xCode, surface?.yCode].contains(code) || code >= AxisCode.slot
            return surface != nil && isPosition ? nil : description.axes[code]
        }
        slots = Array(repeating: SlotUse(), count: tracker?.slots.count ?? 0)
        clone = entry.access == .filter ? Clone(description, surface: tracker?.surface) : nil
    }

    package var takesContacts: Bool { tracker != nil && router.takesContacts }

    /// Whether the device has what the input needs.
    package func canGive(_ input: Binding) -> Bool {
        guard input.device ?? entry.name == entry.name else { return false }
        if input.source.isPlace { return tracker != nil && (kind != .touchpad || input.device != nil) }
        return input.source.keys.allSatisfy { key in
            switch key {
            case .key(let code): description.has(EventType.key, code) && !(takesContacts && code == KeyCode.left)
            case .toggle(let code): description.has(EventType.toggle, code)
            case .axis(let code, _): isKeyAxis(code)
            case .step(let code, _): description.has(EventType.relative, code)
            }
        }
    }

    func isKeyAxis(_ code: UInt16) -> Bool { code <= AxisCode.last && keyAxes[Int(code)] != nil }

    /// The key or switch that the event is about, or the end that it pushes an axis to.
    func key(for event: InputEvent) -> Key? {
        switch event.type {
        case EventType.key where event.code <= KeyCode.last: .key(event.code)
        case EventType.toggle where event.code <= KeyCode.last: .toggle(event.code)
        case EventType.absolute where event.code <= AxisCode.last:
            keyAxes[Int(event.code)]?.end(nearTo: event.value).map { .axis(event.code, $0) }
        default: nil
        }
    }

    /// Lends the frames that the clone is to send now, if there are any, and then forgets them.
    package func takeForwarded<Failure>(_ send: ([StampedEvent]) throws(Failure) -> Void) throws(Failure) {
        guard let clone, !clone.stream.finished.isEmpty else { return }
        defer { clone.stream.finished.removeAll(keepingCapacity: true) }
        try send(clone.stream.finished)
    }
}
