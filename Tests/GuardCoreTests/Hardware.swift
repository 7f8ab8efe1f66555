import GuardInput
import GuardModel

func abs(_ code: UInt16, _ value: Int32) -> InputEvent { InputEvent(EventType.absolute, code, value) }
func key(_ code: UInt16, _ value: Int32) -> InputEvent { InputEvent(EventType.key, code, value) }

/// Synthetic devices. Positions run from 0 to 999.
extension DeviceDescription {
    static let keyboard = DeviceDescription(keys: Set(1...248))
    static let resistive = DeviceDescription(keys: [KeyCode.touch], axes: [AxisCode.x, AxisCode.y])
    static let absoluteMouse = DeviceDescription(
        keys: [KeyCode.left, KeyCode.left + 1], axes: [AxisCode.x, AxisCode.y])
    static let pen = DeviceDescription(keys: [KeyCode.touch, 0x140], axes: [AxisCode.x, AxisCode.y, 0x18])
    static let listed = DeviceDescription(
        keys: [KeyCode.touch], axes: [AxisCode.x, AxisCode.y, AxisCode.contactX, AxisCode.contactY])
    static let slotted = {
        var device = listed
        device.axes[AxisCode.slot] = Axis(minimum: 0, maximum: 3)
        device.axes[AxisCode.trackingID] = Axis(minimum: 0, maximum: 65535)
        device.codes[EventType.absolute] = Set(device.axes.keys)
        return device
    }()

    init(keys: Set<UInt16>, axes codes: Set<UInt16> = []) {
        self.init()
        self.codes = [EventType.key: keys, EventType.absolute: codes]
        for code in codes { axes[code] = Axis(minimum: 0, maximum: 999) }
    }
}

extension DeviceEntry {
    static let filtered = {
        var entry = DeviceEntry(name: "device")
        entry.access = .filter
        return entry
    }()
    static let waking = {
        var entry = filtered
        entry.wake = Wake()
        entry.wake?.after = ms(1000)
        return entry
    }()
}

func finger(_ slot: Int32, id: Int32, _ x: Int32, _ y: Int32) -> [InputEvent] {
    [abs(AxisCode.slot, slot), abs(AxisCode.trackingID, id), abs(AxisCode.contactX, x), abs(AxisCode.contactY, y)]
}

func lift(_ slot: Int32) -> [InputEvent] { [abs(AxisCode.slot, slot), abs(AxisCode.trackingID, -1)] }

func listed(_ x: Int32, _ y: Int32) -> [InputEvent] {
    [abs(AxisCode.contactX, x), abs(AxisCode.contactY, y), InputEvent(EventType.sync, SyncCode.contactReport, 0)]
}
