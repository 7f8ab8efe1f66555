import GuardModel

public struct Axis: Hashable, Sendable {
    public var minimum: Int32
    public var maximum: Int32
    public var flat: Int32
    public var resolution: Int32

    public init(minimum: Int32, maximum: Int32, flat: Int32 = 0, resolution: Int32 = 0) {
        self.minimum = minimum
        self.maximum = maximum
        self.flat = flat
        self.resolution = resolution
    }

    /// The end that the value is more than half way to, from the centre. An axis that is held lets go nearer the
    /// centre, at three eighths, so that one which wavers is one press.
    public func end(nearTo value: Int32, isHeld: Bool = false) -> Key.Direction? {
        let offset = 8 * (2 * Int64(value) - Int64(minimum) - Int64(maximum))
        let threshold = (isHeld ? 3 : 4) * (Int64(maximum) - Int64(minimum))
        return offset > threshold ? .plus : offset < -threshold ? .minus : nil
    }

    var span: Double { max(Double(maximum) - Double(minimum) + 1, 1) }

    func fraction(of value: Int32) -> Double { (Double(value) - Double(minimum)) / span }
}

/// What a device says it is and can report, whether it is real or recorded.
public struct DeviceDescription: Sendable {
    public var name: String = ""
    public var phys: String = ""
    public var uniq: String = ""
    /// The node, then its links.
    public var paths: [String] = []
    public var bus: UInt16 = 0
    public var vendor: UInt16 = 0
    public var product: UInt16 = 0
    public var version: UInt16 = 0
    public var properties: Set<UInt16> = []
    /// They are listed by event type.
    public var codes: [UInt16: Set<UInt16>] = [:]
    public var axes: [UInt16: Axis] = [:]
    /// The one that udev gives it.
    public var calibration: Calibration?

    public init() {}

    public func has(_ type: UInt16, _ code: UInt16) -> Bool { codes[type]?.contains(code) ?? false }

    /// Devices with many ordinary axes spill into the multitouch codes, and give that away by the code before them.
    public var isMultitouch: Bool {
        axes[AxisCode.contactX] != nil && axes[AxisCode.contactY] != nil && axes[AxisCode.slot - 1] == nil
    }

    /// It is nil for a device that fits no kind, such as a lid switch or a bare rotary encoder.
    public var kind: DeviceKind? {
        let keys = codes[EventType.key] ?? []
        let isGamepad = keys.contains(where: KeyCode.isGamepadButton)
        // An encoder with many buttons spills into the codes of pens and touches.
        let mayTouch = !isGamepad || hasProperty(PropertyCode.direct)
        if isMultitouch || (mayTouch && axes[AxisCode.x] != nil && axes[AxisCode.y] != nil) {
            if keys.contains(KeyCode.pen) || keys.contains(KeyCode.stylus) { return .pen }
            if isMultitouch || keys.contains(KeyCode.touch) || (keys.contains(KeyCode.left) && !isGamepad) {
                let movesPointer = keys.contains(KeyCode.finger) || (isMultitouch && hasProperty(PropertyCode.pointer))
                return movesPointer && !hasProperty(PropertyCode.direct) ? .touchpad : .touchscreen
            }
        }
        let moves = has(EventType.relative, RelativeCode.x) && has(EventType.relative, RelativeCode.y)
        if moves && keys.contains(KeyCode.left) { return .mouse }
        if isGamepad && !keys.contains(KeyCode.letterA) { return .gamepad }
        return keys.isEmpty ? nil : .keyboard
    }

    /// A keyboard with a touchpad built in is one device, and both a mouse and a keyboard.
    public func isOfKind(_ wanted: DeviceKind) -> Bool {
        wanted == kind || (wanted == .keyboard && kind == .mouse && has(EventType.key, KeyCode.letterA))
    }

    private func hasProperty(_ property: UInt16) -> Bool { properties.contains(property) }
}
