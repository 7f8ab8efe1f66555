/// A clone's single-touch axes, `BTN_TOUCH` and `BTN_TOOL_*`, which must agree with the contacts that it shows.
struct ClonedPointer {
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
    private let keys: [UInt16]
    /// A pen or an absolute mouse moves the pointer without touching.
    private let hovers: Bool
    private var axes: [DerivedAxis]
    private var sourceKeys: [UInt16] = []

    init(_ description: DeviceDescription, surface: Surface) {
        self.surface = surface
        let isSingle = surface.reporting == .single
        keys = (description.codes[EventType.key] ?? []).filter { surface.isTouchKey($0) || KeyCode.isTool($0) }.sorted()
        hovers = isSingle && (description.kind == .pen || keys.contains(KeyCode.left))
        let pairs = [
            (isSingle ? surface.xCode : AxisCode.x, AxisCode.contactX),
            (isSingle ? surface.yCode : AxisCode.y, AxisCode.contactY), (AxisCode.pressure, AxisCode.contactPressure),
        ]
        axes = pairs.compactMap { code, contactCode in
            guard let range = description.axes[code] else { return nil }
            let contactRange = isSingle ? range : description.axes[contactCode]
            return DerivedAxis(
                code: code, range: range, contactCode: contactRange == nil ? nil : contactCode,
                contactRange: contactRange ?? range)
        }
    }

    func derives(key code: UInt16) -> Bool { keys.contains(code) }

    /// True if the event is about contacts, and so must not pass through.
    mutating func takes(_ event: InputEvent) -> Bool {
        if event.type == EventType.key {
            guard derives(key: event.code) else { return false }
            sourceKeys.removeAll { $0 == event.code }
            if event.value != 0 { sourceKeys.append(event.code) }
            return true
        }
        if let index = axes.firstIndex(where: { $0.code == event.code }) {
            axes[index].sourceValue = event.value
            return true
        }
        return surface.reporting != .single && (event.code == AxisCode.slot || AxisCode.perContact.contains(event.code))
    }

    mutating func forgetKeys() { sourceKeys.removeAll(keepingCapacity: true) }

    func mirror(in stream: inout CloneStream) {
        for axis in axes { stream.setAxis(axis.code, to: axis.sourceValue) }
        for code in keys { stream.setKey(code, isDown: sourceKeys.contains(code)) }
    }

    /// True if it needs another frame: a pointer that has moved on must not take the release with it.
    func follow(_ contacts: ClonedContacts, sourceContacts: Int, in stream: inout CloneStream) -> Bool {
        if let slot = contacts.oldest, let contact = slot.contact {
            // A touchpad can count more fingers than it can track.
            let untracked = max((sourceKeys.lazy.compactMap(KeyCode.fingerCount).max() ?? 0) - sourceContacts, 0)
            let usesLeft = contacts.slots.contains { $0.contact?.usesLeftButton == true }
            show(contact, at: slot.axes, fingers: min(contacts.count + untracked, 5), usesLeft: usesLeft, in: &stream)
            return false
        }
        let lifted = contacts.justLifted
        if surface.reporting != .single && lifted == nil && sourceKeys.contains(where: KeyCode.isPenTool) {
            // A pen that shares its node with a multitouch panel is no contact, and is left alone.
            mirror(in: &stream)
            return false
        }
        for axis in axes where axis.isPressure || hovers {
            let position = lifted.map { axis.value(for: $0.axes) } ?? axis.sourceValue
            stream.setAxis(axis.code, to: axis.isPressure ? axis.sourceValue.map { _ in axis.range.minimum } : position)
        }
        for code in keys where lifted == nil || !KeyCode.isPenTool(code) {
            stream.setKey(code, isDown: KeyCode.isPenTool(code) && sourceKeys.contains(code))
        }
        return lifted != nil
    }

    private func show(
        _ contact: Contact, at values: ContactAxes, fingers: Int, usesLeft: Bool, in stream: inout CloneStream
    ) {
        for axis in axes { stream.setAxis(axis.code, to: axis.value(for: values)) }
        for code in keys {
            let isDown =
                switch code {
                case KeyCode.touch: contact.usesTouchKey || surface.reporting != .single
                case KeyCode.left: usesLeft
                case _ where KeyCode.isPenTool(code): code == contact.penTool
                default: contact.penTool == nil && KeyCode.fingerCount(code) == fingers
                }
            stream.setKey(code, isDown: isDown)
        }
    }
}
