/// The contacts that a clone shows. It has slots of its own, because a held-back lift keeps one that the source
/// has freed.
struct ClonedContacts {
    struct Slot {
        var contact: Contact?
        /// As last sent.
        var axes: ContactAxes = ContactAxes()
        /// Rises with each contact that is shown.
        var order: UInt64 = 0
    }

    private(set) var slots: [Slot]
    /// What the last step took off the clone.
    private(set) var justLifted: Contact?
    private let reporting: Surface.Reporting
    private let codes: [UInt16]
    private let hasTrackingIDs: Bool
    /// Admitted, and not shown yet.
    private var waiting: [Contact] = []
    private var shownSoFar: UInt64 = 0
    private var hasListChanged: Bool = false

    init(_ description: DeviceDescription, surface: Surface) {
        reporting = surface.reporting
        slots = Array(repeating: Slot(), count: surface.slotCount)
        codes = AxisCode.perContact.filter { description.axes[$0] != nil && $0 != AxisCode.trackingID }
        hasTrackingIDs = description.axes[AxisCode.trackingID] != nil
    }

    var count: Int { slots.count { $0.contact != nil } }

    /// The one that single-touch readers follow.
    var oldest: Slot? {
        var oldest: Int?
        for index in slots.indices where slots[index].contact != nil {
            if oldest.map({ slots[index].order < slots[$0].order }) ?? true { oldest = index }
        }
        return oldest.map { slots[$0] }
    }

    mutating func admit(_ contact: Contact) { waiting.append(contact) }

    /// Makes the changes that fit in one frame. True if more are ready.
    mutating func step(_ stream: inout CloneStream) -> Bool {
        justLifted = nil
        for index in slots.indices {
            guard let contact = slots[index].contact else { continue }
            if contact.hasEnded {
                lift(index, &stream)
            } else if contact.axes != slots[index].axes {
                move(index, to: contact.axes, isNew: false, &stream)
            }
        }
        var hasMore = false
        while let contact = waiting.first {
            // In one frame, a lift and a new contact could pass for a move.
            guard justLifted == nil else { return true }
            let isOwnSlotFree = slots.indices.contains(contact.slot) && slots[contact.slot].contact == nil
            guard let index = isOwnSlotFree ? contact.slot : slots.firstIndex(where: { $0.contact == nil }) else {
                // A held-back lift gives way. A finger that is down does not.
                guard let lifted = slots.firstIndex(where: { $0.contact?.isLifted == true }) else { break }
                if hasMore { return true }
                lift(lifted, &stream)
                return true
            }
            waiting.removeFirst()
            shownSoFar += 1
            (slots[index].contact, slots[index].order) = (contact, shownSoFar)
            move(index, to: contact.firstAxes, isNew: true, &stream)
            hasMore = hasMore || contact.hasEnded || contact.axes != contact.firstAxes
        }
        return hasMore
    }

    /// Under multitouch A, a frame that left a contact out would lift it.
    mutating func list(in stream: inout CloneStream) {
        guard reporting == .listed, hasListChanged || (stream.hasOpenFrame && count > 0) else { return }
        hasListChanged = false
        let separator = InputEvent(EventType.sync, SyncCode.contactReport, 0)
        for slot in slots where slot.contact != nil {
            if hasTrackingIDs { stream.send(trackingID(of: slot)) }
            for code in codes where slot.axes.wasReported(code) {
                stream.send(InputEvent(EventType.absolute, code, slot.axes[code]))
            }
            stream.send(separator)
        }
        if count == 0 { stream.send(separator) }
    }

    private mutating func lift(_ index: Int, _ stream: inout CloneStream) {
        justLifted = slots[index].contact.take()
        hasListChanged = true
        guard reporting == .slotted else { return }
        stream.setAxis(AxisCode.slot, to: Int32(index))
        stream.send(InputEvent(EventType.absolute, AxisCode.trackingID, -1))
    }

    /// A new contact gets every axis, since the clone's slot never saw what the source's holds.
    private mutating func move(_ index: Int, to axes: ContactAxes, isNew: Bool, _ stream: inout CloneStream) {
        let before = slots[index].axes
        slots[index].axes = axes
        hasListChanged = true
        guard reporting == .slotted else { return }
        stream.setAxis(AxisCode.slot, to: Int32(index))
        if isNew { stream.send(trackingID(of: slots[index])) }
        for code in codes where axes[code] != before[code] || (isNew && axes.wasReported(code)) {
            stream.send(InputEvent(EventType.absolute, code, axes[code]))
        }
    }

    private func trackingID(of slot: Slot) -> InputEvent {
        InputEvent(EventType.absolute, AxisCode.trackingID, Int32(slot.order & 0xffff))
    }
}
