// The numbers from linux/input-event-codes.h that the rules depend on. They are part of the kernel's ABI.

public enum EventType {
    public static let sync: UInt16 = 0x00
    public static let key: UInt16 = 0x01
    public static let relative: UInt16 = 0x02
    public static let absolute: UInt16 = 0x03
    public static let misc: UInt16 = 0x04
    public static let toggle: UInt16 = 0x05
    public static let led: UInt16 = 0x11
    public static let sound: UInt16 = 0x12
}

public enum SyncCode {
    public static let report: UInt16 = 0
    public static let contactReport: UInt16 = 2
    public static let dropped: UInt16 = 3
}

public enum KeyCode {
    public static let last: UInt16 = 0x2ff
    /// Below it are a keyboard's keys.
    public static let firstButton: UInt16 = 0x100
    public static let left: UInt16 = 0x110
    public static let touch: UInt16 = 0x14a
    static let letterA: UInt16 = 30
    static let pen: UInt16 = 0x140
    static let finger: UInt16 = 0x145
    static let stylus: UInt16 = 0x14b

    public static func isMouseButton(_ code: UInt16) -> Bool { (left..<0x118).contains(code) }

    static func isGamepadButton(_ code: UInt16) -> Bool {
        (0x120..<0x140).contains(code) || (0x2c0..<0x2e8).contains(code)
    }

    static func isTool(_ code: UInt16) -> Bool { (0x140...0x148).contains(code) || (0x14d...0x14f).contains(code) }

    static func isPenTool(_ code: UInt16) -> Bool { isTool(code) && fingerCount(code) == nil }

    /// What `BTN_TOOL_FINGER` to `BTN_TOOL_QUINTTAP` stand for.
    static func fingerCount(_ code: UInt16) -> Int? {
        switch code {
        case finger: 1
        case 0x14d...0x14f: Int(code - 0x14d) + 2
        case 0x148: 5
        default: nil
        }
    }

    /// Ctrl, Shift, Alt and Meta, on either side.
    public static func isModifier(_ code: UInt16) -> Bool {
        switch code {
        case 29, 97, 42, 54, 56, 100, 125, 126: true
        default: false
        }
    }

    /// `BTN_TOUCH` and `BTN_TOOL_*` describe contacts; nobody presses them.
    public static func describesContact(_ code: UInt16) -> Bool { code == touch || isTool(code) }
}

public enum RelativeCode {
    /// `REL_HWHEEL`, `REL_DIAL` and `REL_WHEEL`, as bits.
    public static let wheels: UInt = 0b111 << 6
    static let fineUnitsPerStep: Int32 = 120

    /// `REL_WHEEL` for `REL_WHEEL_HI_RES`, and any other code for itself.
    public static func coarse(_ code: UInt16) -> UInt16 { code == 0x0b ? 0x08 : code == 0x0c ? 0x06 : code }

    static func fine(_ code: UInt16) -> UInt16? { code == 0x08 ? 0x0b : code == 0x06 ? 0x0c : nil }

    public static let x: UInt16 = 0x00
    public static let y: UInt16 = 0x01
}

public enum LEDCode {
    public static let capsLock: UInt16 = 0x01
}

public enum AxisCode {
    public static let x: UInt16 = 0x00
    public static let y: UInt16 = 0x01
    public static let slot: UInt16 = 0x2f
    public static let contactX: UInt16 = 0x35
    public static let contactY: UInt16 = 0x36
    public static let trackingID: UInt16 = 0x39
    public static let last: UInt16 = 0x3f
    static let pressure: UInt16 = 0x18
    static let contactSize: UInt16 = 0x30
    static let contactTool: UInt16 = 0x37
    static let contactPressure: UInt16 = 0x3a

    /// The axes that a multitouch device reports once for each contact.
    public static var perContact: ClosedRange<UInt16> { 0x30...0x3d }
}

enum MiscCode {
    static let scan: UInt16 = 4
}

enum PropertyCode {
    static let pointer: UInt16 = 0
    static let direct: UInt16 = 1
}
