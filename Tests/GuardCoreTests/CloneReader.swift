import GuardInput
import GuardModel

/// Reads an event stream as a desktop would, and notes whatever is ill formed.
struct CloneReader {
    struct Snapshot: Equatable {
        var keys: Set<UInt16> = []
        /// Sorted, since a clone may use other slots than its source.
        var contacts: [[Int32]] = []
        var motion: Int32 = 0
    }

    let device: DeviceDescription
    private(set) var faults: [String] = []
    private(set) var state = Snapshot()
    private(set) var contactsBegun = 0
    private(set) var keyPresses: [UInt16] = []
    private(set) var isMidFrame = false
    private var axes: [UInt16: Int32] = [:]
    private var slots: [Int32: (id: Int32, x: Int32?, y: Int32?)] = [:]
    private var list: [[Int32]] = []
    private var time = Moment.zero

    init(_ device: DeviceDescription) { self.device = device }

    private var isSlotted: Bool { device.axes[AxisCode.slot] != nil }
    private var touchKey: UInt16 { device.has(EventType.key, KeyCode.touch) ? KeyCode.touch : KeyCode.left }

    mutating func read(_ events: some Sequence<StampedEvent>) {
        for stamped in events {
            if stamped.time < time { faults.append("time went back") }
            time = stamped.time
            read(stamped.event)
        }
    }

    mutating func read(_ event: InputEvent) {
        isMidFrame = true
        switch (event.type, event.code) {
        case (EventType.sync, SyncCode.report): endFrame()
        case (EventType.sync, _):
            if let x = axes.removeValue(forKey: AxisCode.contactX), let y = axes[AxisCode.contactY] {
                list.append([x, y])
            }
        case (EventType.key, let code):
            if state.keys.contains(code) != (event.value != 1) { fault("key \(code) got \(event.value) out of turn") }
            if event.value == 1 { keyPresses.append(code) }
            if event.value == 0 { state.keys.remove(code) } else { state.keys.insert(code) }
        case (EventType.relative, _): state.motion += event.value
        case (EventType.absolute, let code):
            axes[code] = event.value
            if isSlotted { readSlot(event) }
        default: break
        }
    }

    private mutating func readSlot(_ event: InputEvent) {
        let slot = axes[AxisCode.slot] ?? 0
        if !(0...3).contains(slot) { fault("there is no slot \(slot)") }
        if event.code == AxisCode.trackingID {
            if (slots[slot] != nil) == (event.value >= 0) { fault("slot \(slot) got id \(event.value) out of turn") }
            if slots.values.contains(where: { $0.id == event.value }) { fault("id \(event.value) is in use") }
            slots[slot] = event.value >= 0 ? (event.value, nil, nil) : nil
        } else if event.code == AxisCode.contactX || event.code == AxisCode.contactY {
            if slots[slot] == nil { fault("an empty slot moved") }
            if event.code == AxisCode.contactX { slots[slot]?.x = event.value } else { slots[slot]?.y = event.value }
        }
    }

    private mutating func endFrame() {
        isMidFrame = false
        let pointer = [axes[AxisCode.x], axes[AxisCode.y]].compactMap { $0 }
        let single = state.keys.contains(touchKey) && !device.axes.isEmpty ? [pointer] : []
        let contacts =
            isSlotted ? slots.values.map { [$0.x, $0.y].compactMap { $0 } } : device.isMultitouch ? list : single
        list = []
        contactsBegun += max(contacts.count - state.contacts.count, 0)
        state.contacts = contacts.sorted { $0.lexicographicallyPrecedes($1) }
        if contacts.contains(where: { $0.count != 2 }) { fault("a contact has no position") }
        if device.isMultitouch && state.keys.contains(touchKey) == contacts.isEmpty { fault("BTN_TOUCH disagrees") }
        if !contacts.isEmpty && !contacts.contains(pointer) { fault("the pointer is on no contact") }
    }

    private mutating func fault(_ text: String) { faults.append("at \(time.microseconds): \(text)") }
}
