import CEvdev
import GuardInput
import GuardModel

/// What is down on a device, and the events that declare it up, or down again.
///
/// Events that are written to a node change the kernel's own state, and a driver goes on from that: it would report a
/// resting finger as a new one. So whatever is lifted for other readers is put back once they are shut out.
struct HeldInputs {
    private struct Slot {
        let number: Int32
        var trackingID: Int32 = -1
        var x: Int32 = 0
    }

    /// logind acts on every repeat of these.
    private static let powerKeys: [Int32] = [KEY_POWER, KEY_POWER2, KEY_RESTART, KEY_SLEEP, KEY_SUSPEND]

    let keys: [UInt16]
    private let device: DeviceDescription
    private var slots: [Slot] = []
    private var currentSlot: Int32 = 0
    private var pressure: Int32?

    /// `state` is as `EvdevDevice.state` gives it.
    init(on device: DeviceDescription, state: [InputEvent]) {
        self.device = device
        keys = state.filter { $0.type == EventType.key }.map(\.code)
        for event in state where event.type == EventType.absolute {
            switch event.code {
            case AxisCode.slot:
                currentSlot = event.value
                if event.value == slots.count { slots.append(Slot(number: event.value)) }
            case AxisCode.trackingID where !slots.isEmpty: slots[slots.count - 1].trackingID = event.value
            case AxisCode.contactX where !slots.isEmpty: slots[slots.count - 1].x = event.value
            case UInt16(ABS_PRESSURE) where keys.contains(KeyCode.touch): pressure = event.value
            default: break
            }
        }
        // Without tracking ids, libevdev gives every slot the id 0.
        if device.axes[AxisCode.trackingID] == nil { slots = [] }
    }

    var isEmpty: Bool { keys.isEmpty && contacts.isEmpty }
    var hasContact: Bool { !contacts.isEmpty || keys.contains(where: KeyCode.describesContact) }
    var hasPowerKey: Bool { keys.contains { HeldInputs.powerKeys.contains(Int32($0)) } }
    /// Whether a desktop would take the lift for a click.
    var wouldClick: Bool { hasContact || keys.contains { (BTN_LEFT...BTN_TASK).contains(Int32($0)) } }

    /// Also leaves readers in slot 0. The next finger most likely lands there, and if the daemon is killed, the kernel
    /// may not say so.
    var lift: [InputEvent] {
        var events = contacts.reversed().flatMap { [select($0.number), axis(AxisCode.trackingID, -1)] }
        if let first = slots.first, contacts.first?.number ?? currentSlot != 0 { events += visit(first) }
        if !events.isEmpty { events.append(select(currentSlot)) }
        // The kernel keeps no contacts for multitouch A, so only BTN_TOUCH can tell that there are none.
        let isListed = device.isMultitouch && device.axes[AxisCode.slot] == nil
        if isListed && (hasContact || !device.has(EventType.key, KeyCode.touch)) {
            events.append(InputEvent(EventType.sync, SyncCode.contactReport, 0))
        }
        if pressure != nil { events.append(axis(UInt16(ABS_PRESSURE), 0)) }
        return events + keys.map { InputEvent(EventType.key, $0, 0) }
    }

    var restoration: [InputEvent] {
        var events = contacts.flatMap { [select($0.number), axis(AxisCode.trackingID, $0.trackingID)] }
        if !events.isEmpty { events.append(select(currentSlot)) }
        if let pressure { events.append(axis(UInt16(ABS_PRESSURE), pressure)) }
        return events + keys.map { InputEvent(EventType.key, $0, 1) }
    }

    /// Makes the kernel name the slot with the next contact event. Readers that a grab has shut out would put that
    /// event in the last slot that they heard of, and might never see its contact lift.
    var slotReminder: [InputEvent] {
        slots.first { $0.number != currentSlot }.map { visit($0) + [select(currentSlot)] } ?? []
    }

    private var contacts: [Slot] { slots.filter { $0.trackingID >= 0 } }

    /// The kernel names a slot only when a value in it changes. This change is too large for fuzz, and is taken back.
    private func visit(_ slot: Slot) -> [InputEvent] {
        guard let range = device.axes[AxisCode.contactX] else { return [] }
        let isLow = 2 * Int64(slot.x) < Int64(range.minimum) + Int64(range.maximum)
        return [select(slot.number)]
            + [isLow ? range.maximum : range.minimum, slot.x].map {
                axis(AxisCode.contactX, $0)
            }
    }

    private func select(_ slot: Int32) -> InputEvent { axis(AxisCode.slot, slot) }

    private func axis(_ code: UInt16, _ value: Int32) -> InputEvent { InputEvent(EventType.absolute, code, value) }
}
