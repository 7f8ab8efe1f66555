import GuardModel

/// Says which of a device's events are about keys, switches, or axes that act as keys.
public final class KeyMap {
    /// By code: all axes but those that say where contacts are.
    private let axes: Buffer<Axis?>
    private let touchesWithLeftButton: Bool
    private let isMultitouch: Bool
    private let hasSurface: Bool
    private let isGamepad: Bool

    public init(_ description: DeviceDescription, surface: Surface?) {
        touchesWithLeftButton = surface?.touchesWithLeftButton ?? false
        isMultitouch = surface.map { $0.reporting != .single } ?? false
        hasSurface = surface != nil
        isGamepad = surface == nil && description.kind == .gamepad
        let positions = [AxisCode.x, AxisCode.y, surface?.xCode, surface?.yCode]
        axes = Buffer(
            (0...AxisCode.last).map { code in
                surface != nil && (positions.contains(code) || code >= AxisCode.slot) ? nil : description.axes[code]
            })
    }

    /// Whether the event is only about a multitouch contact.
    public func isMultitouch(_ event: InputEvent) -> Bool {
        event.type == EventType.absolute && isMultitouch
            && (AxisCode.slot...AxisCode.perContact.upperBound).contains(event.code)
    }

    public func isKeyAxis(_ code: UInt16) -> Bool { code <= AxisCode.last && axes[Int(code)] != nil }

    public func isPartOfContact(_ code: UInt16) -> Bool {
        (KeyCode.describesContact(code) && !isGamepad) || (code == KeyCode.left && touchesWithLeftButton)
    }

    public func isMouseButton(_ code: UInt16) -> Bool { !hasSurface && KeyCode.isMouseButton(code) }

    /// Whether the event leaves its axis at that end, given that it was there.
    public func keepsHeld(_ event: InputEvent, _ direction: Key.Direction) -> Bool {
        axes[Int(event.code)]?.end(nearTo: event.value, isHeld: true) == direction
    }

    /// The key or switch that the event is about, or the end that it pushes an axis to.
    public func key(for event: InputEvent) -> Key? {
        switch event.type {
        case EventType.key where event.code <= KeyCode.last: .key(event.code)
        case EventType.toggle where event.code <= KeyCode.last: .toggle(event.code)
        case EventType.absolute where event.code <= AxisCode.last:
            axes[Int(event.code)]?.end(nearTo: event.value).map { .axis(event.code, $0) }
        default: nil
        }
    }
}
