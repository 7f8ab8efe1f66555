import GuardModel

/// Says which of a device's events are about keys, switches, or axes that act as keys.
package final class KeyMap {
    /// By code: all axes but those that say where contacts are.
    private let axes: Buffer<Axis?>
    private let touchesWithLeftButton: Bool

    package init(_ description: DeviceDescription, surface: Surface?) {
        touchesWithLeftButton = surface?.touchesWithLeftButton ?? false
        let positions = [AxisCode.x, AxisCode.y, surface?.xCode, surface?.yCode]
        axes = Buffer(
            (0...AxisCode.last).map { code in
                surface != nil && (positions.contains(code) || code >= AxisCode.slot) ? nil : description.axes[code]
            })
    }

    package func isKeyAxis(_ code: UInt16) -> Bool { code <= AxisCode.last && axes[Int(code)] != nil }

    package func isPartOfContact(_ code: UInt16) -> Bool {
        KeyCode.describesContact(code) || (code == KeyCode.left && touchesWithLeftButton)
    }

    /// The key or switch that the event is about, or the end that it pushes an axis to.
    package func key(for event: InputEvent) -> Key? {
        switch event.type {
        case EventType.key where event.code <= KeyCode.last: .key(event.code)
        case EventType.toggle where event.code <= KeyCode.last: .toggle(event.code)
        case EventType.absolute where event.code <= AxisCode.last:
            axes[Int(event.code)]?.end(nearTo: event.value).map { .axis(event.code, $0) }
        default: nil
        }
    }
}
