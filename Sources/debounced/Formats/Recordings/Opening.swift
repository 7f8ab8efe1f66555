import GuardInput
import Support

/// A recording's first events, which make up for what its header lacks.
struct Opening {
    private static let positions: [UInt16] = [AxisCode.x, AxisCode.y, AxisCode.contactX, AxisCode.contactY]

    let events: [StampedEvent]

    /// Adds the keys, wheels and switches that the events use. It returns false if the device had them all.
    func complete(_ device: inout DeviceDescription) -> Bool {
        let types = [EventType.key, EventType.relative, EventType.toggle]
        var hasGrown = false
        for event in events.lazy.map(\.event) where types.contains(event.type) && event.code < 0x300 {
            if device.codes[event.type, default: []].insert(event.code).inserted { hasGrown = true }
        }
        return hasGrown
    }

    /// Why the touches cannot be read. No event tells how large the screen is.
    func obstacle(toTouchesOn device: DeviceDescription) -> String? {
        let moved = Set(events.lazy.map(\.event).filter { $0.type == EventType.absolute }.map(\.code))
        let used = moved.union(device.codes[EventType.absolute] ?? [])
        let touches = device.has(EventType.key, KeyCode.touch) || moved.contains(AxisCode.trackingID)
        let needed = touches ? used : moved.subtracting([AxisCode.x, AxisCode.y])
        // A device with many ordinary axes spills into the multitouch codes.
        if !device.isMultitouch, !used.contains(AxisCode.slot - 1),
            Opening.positions.contains(where: { needed.contains($0) && device.axes[$0] == nil })
        {
            return "the ranges of the screen's axes are missing; keep the header that comes before the events, "
                + "or name the .desc file first"
        }
        let listsContacts = events.contains {
            $0.event.type == EventType.sync && $0.event.code == SyncCode.contactReport
        }
        guard device.isMultitouch, moved.contains(AxisCode.contactX), device.axes[AxisCode.slot] == nil, !listsContacts
        else { return nil }
        return
            "fingers cannot be told apart: the range of the axis ABS_MT_SLOT, or the SYN_MT_REPORT lines, are missing"
    }

    /// The kernel sends no value that has not changed, so the first touch may be where the header says the axes stood.
    func placingFirstTouch(at values: [UInt16: Int32], on device: DeviceDescription) -> [StampedEvent] {
        // A header's multitouch values are 0, whatever the slots hold, but the single-touch axes follow them.
        let isSlotted = device.isMultitouch && device.axes[AxisCode.slot] != nil
        let start = events.firstIndex {
            let event = $0.event
            if isSlotted {
                return event.type == EventType.absolute && event.code == AxisCode.trackingID && event.value >= 0
            }
            return event.type == EventType.key && [KeyCode.touch, KeyCode.left].contains(event.code) && event.value == 1
        }
        guard let start else { return events }
        let end = events[start...].firstIndex { $0.event.type == EventType.sync && $0.event.code == SyncCode.report }
        let sent = events[..<(end ?? events.endIndex)].map(\.event).filter { $0.type == EventType.absolute }.map(\.code)
        var placed = events
        for (single, contact) in [(AxisCode.x, AxisCode.contactX), (AxisCode.y, AxisCode.contactY)] {
            let code = isSlotted ? contact : single
            guard !sent.contains(code), let value = values[code].flatMap({ $0 == 0 ? nil : $0 }) ?? values[single]
            else {
                continue
            }
            let event = InputEvent(EventType.absolute, code, value)
            placed.insert(StampedEvent(time: events[start].time, event: event), at: start + 1)
        }
        return placed
    }
}
