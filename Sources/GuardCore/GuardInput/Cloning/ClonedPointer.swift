import GuardModel

/// A clone's single-touch axes, `BTN_TOUCH` and `BTN_TOOL_*`, which must agree with the contacts that it shows.
final class ClonedPointer {
    private struct DerivedAxis {
        let code: UInt16
        let range: Axis
        /// The contact's axis that it follows, if the device has one.
        let contactCode: UInt16?
        let contactRange: Axis
        var sourceValue: Int32?

        var isPressure: Bool { code == AxisCode.pressure }

        func value(for axes: ContactAxes) -> Int32? {
            guard let contactCode else { return sourceValue }
            guard contactRange != range else { return axes[contactCode] }
            let fraction = min(max(contactRange.fraction(of: axes[contactCode]), 0), 1)
            let value = Double(range.minimum) + fraction * (Double(range.maximum) - Double(range.minimum) + 1)
            return Int32(clamping: Int64(value))
        }
    }

    private let surface: Surface
    private let stream: CloneStream
    private let keys: Buffer<UInt16>
    /// A pen or an absolute mouse moves the pointer without touching.
    private let hovers: Bool
    private var axes: Buffer<DerivedAxis>
    private var sourceKeys: Buffer<UInt16> = Buffer()

    init(_ description: DeviceDescription, surface: Surface, stream: CloneStream) {
        self.surface = surface
        self.stream = stream
        let isSingle = surface.reporting == .single
        let keys = (description.codes[EventType.key] ?? []).filter { surface.isTouchKey($0) || KeyCode.isTool($0) }
        self.keys = Buffer(keys.sorted())
        hovers = isSingle && (description.kind == .pen || keys.contains(KeyCode.left))
        let pairs = [
            (isSingle ? surface.xCode : AxisCode.x, AxisCode.contactX),
            (isSingle ? surface.yCode : AxisCode.y, AxisCode.contactY), (AxisCode.pressure, AxisCode.contactPressure),
        ]
        let axes: [DerivedAxis] = pairs.compactMap { code, contactCode in
            guard let range = description.axes[code] else { return nil }
            let contactRange = isSingle ? range : description.axes[contactCode]
            return DerivedAxis(
                code: code, range: range, contactCode: contactRange == nil ? nil : contactCode,
                contactRange: contactRange ?? range)
        }
        self.axes = Buffer(axes)
    }

    func derives(key code: UInt16) -> Bool { keys.contains(code) }

    /// It returns true if the key is about contacts, and so must not pass through.
    func takes(key event: InputEvent) -> Bool {
        guard derives(key: event.code) else { return false }
        if let index = sourceKeys.firstIndex(of: event.code) { sourceKeys.remove(at: index) }
        if event.value != 0 { sourceKeys.append(event.code) }
        return true
    }

    /// Likewise.
    @inline(__always)
    func takes(axis event: InputEvent) -> Bool {
        if surface.reporting != .single && event.code >= AxisCode.slot {
            return event.code <= AxisCode.perContact.upperBound
        }
        guard let index = axes.indices.first(where: { axes[$0].code == event.code }) else { return false }
        axes[index].sourceValue = event.value
        return true
    }

    func forgetKeys() { sourceKeys.removeAll() }

    func mirror() {
        for at in axes.indices { stream.setAxis(axes[at].code, to: axes[at].sourceValue) }
        for at in keys.indices { stream.setKey(keys[at], isDown: sourceKeys.contains(keys[at])) }
    }

    /// It returns true if it needs another frame: a pointer that has moved on must not take the release with it.
    func follow(_ contacts: ClonedContacts, sourceContacts: Int) -> Bool {
        if let contact = contacts.oldest {
            // A touchpad can count more fingers than it can track.
            let counted = sourceKeys.indices.reduce(0) { max($0, KeyCode.fingerCount(sourceKeys[$1]) ?? 0) }
            show(contact, among: contacts, fingers: min(contacts.count + max(counted - sourceContacts, 0), 5))
            return false
        }
        let lifted = contacts.justLifted
        if surface.reporting != .single && lifted == nil && sourceKeys.contains(where: KeyCode.isPenTool) {
            // A pen that shares its node with a multitouch panel is no contact, and is left alone.
            mirror()
            return false
        }
        for index in axes.indices where axes[index].isPressure || hovers {
            let axis = axes[index]
            let position = lifted.map { axis.value(for: $0) } ?? axis.sourceValue
            stream.setAxis(axis.code, to: axis.isPressure ? axis.sourceValue.map { _ in axis.range.minimum } : position)
        }
        for at in keys.indices where lifted == nil || !KeyCode.isPenTool(keys[at]) {
            let code = keys[at]
            stream.setKey(code, isDown: KeyCode.isPenTool(code) && sourceKeys.contains(code))
        }
        return lifted != nil
    }

    private func show(_ contact: ClonedContacts.Shown, among contacts: ClonedContacts, fingers: Int) {
        for index in axes.indices { stream.setAxis(axes[index].code, to: axes[index].value(for: contact.axes)) }
        for at in keys.indices {
            let code = keys[at]
            let isDown =
                switch code {
                case KeyCode.touch: contact.style.usesTouchKey || surface.reporting != .single
                case KeyCode.left: contacts.usesLeftButton
                case _ where KeyCode.isPenTool(code): code == contact.style.penTool
                default: contact.style.penTool == nil && KeyCode.fingerCount(code) == fingers
                }
            stream.setKey(code, isDown: isDown)
        }
    }
}
