import GuardModel

/// Turns every way of reporting touches into one: slots that hold numbered contacts.
///
/// Nothing beyond this type sees a slot number, tracking id or contact count that a device made up.
public final class ContactTracker {
    struct Slot {
        fileprivate(set) var serial: UInt64 = 0
        fileprivate(set) var axes: ContactAxes = ContactAxes()
        fileprivate var hadBriefContact: Bool = false
        fileprivate var trackingID: Int32 = -1
    }

    public let surface: Surface
    /// The contacts that began in this frame were down before it, unseen.
    public private(set) var foundContactsDown: Bool = false
    /// No contact has ever been in a slot from this one up.
    public private(set) var slotsUsed: Int = 0
    private var slots: Buffer<Slot>
    private var isTouchDown: Bool = false
    private var isLeftDown: Bool = false
    /// The touch key that went down in this frame, though it may be up again.
    private var lastTouchKey: UInt16?
    private var penTool: UInt16?
    private var serials: UInt64 = 0
    private var serialsBeforeFrame: UInt64 = 0
    private var current: Int? = 0
    private var list: ContactList = ContactList()
    private var awaitsUnseenContacts: Bool = false
    private var isSuspended: Bool = false
    private var touchRose: Bool = false

    public init(surface: Surface) {
        self.surface = surface
        slots = Buffer(repeatElement(Slot(), count: surface.slotCount))
    }

    private var isTouching: Bool { isTouchDown || isLeftDown }

    /// Differs for each contact. It returns zero while the slot is empty.
    public func serial(in slot: Int) -> UInt64 { slots[slot].serial }

    /// Whether a contact is in the slot, or came and went there within the last frame.
    public func wasTouched(_ slot: Int) -> Bool { slots[slot].serial != 0 || slots[slot].hadBriefContact }

    public func sample(of slot: Int) -> ContactSample {
        let style = ContactStyle(
            usesTouchKey: isTouchDown || lastTouchKey == KeyCode.touch,
            usesLeftButton: isLeftDown || lastTouchKey == KeyCode.left, penTool: penTool)
        return ContactSample(axes: slots[slot].axes, style: style)
    }

    public func read(_ frame: Frame) {
        serialsBeforeFrame = serials
        touchRose = false
        foundContactsDown = false
        lastTouchKey = nil
        for index in 0..<slotsUsed { slots[index].hadBriefContact = false }
        if frame.kind == .resync { return adopt(frame.events) }
        for event in frame.events { apply(event, isKernelMade: frame.kind == .kernelMade) }
        if surface.reporting == .listed { matchList() }
        if touchRose && isSuspended { resume() }
    }

    @inline(__always)
    private func apply(_ event: InputEvent, isKernelMade: Bool) {
        if event.type == EventType.key, event.value != 2, surface.isTouchKey(event.code) {
            touchKeyChanged(event, isKernelMade: isKernelMade)
        } else if event.type == EventType.key {
            note(tool: event)
        } else if event.type == EventType.absolute {
            axisChanged(event.code, to: event.value)
        } else if event.type == EventType.sync, event.code == SyncCode.contactReport, surface.reporting == .listed {
            list.closeReport(limit: slots.count)
        }
    }

    private func touchKeyChanged(_ event: InputEvent, isKernelMade: Bool) {
        let wasTouching = isTouching
        note(touchKey: event)
        guard isTouching != wasTouching else { return }
        touchRose = touchRose || isTouching
        if surface.reporting == .single {
            if isTouching { begin(0) } else { lift(0) }
        } else if isKernelMade && !isTouching {
            // Suspend releases BTN_TOUCH and leaves the slots as they were.
            isSuspended = true
            for index in slots.indices { slots[index].serial = 0 }
        }
    }

    private func note(tool event: InputEvent) {
        guard KeyCode.isPenTool(event.code) else { return }
        if event.value != 0 { penTool = event.code } else if penTool == event.code { penTool = nil }
    }

    private func note(touchKey event: InputEvent) {
        if event.value != 0 { lastTouchKey = event.code }
        if event.code == KeyCode.touch { isTouchDown = event.value != 0 } else { isLeftDown = event.value != 0 }
    }

    /// A driver may go on with the tracking ids from before the suspend.
    @inline(never)
    private func resume() {
        isSuspended = false
        guard serials == serialsBeforeFrame else { return }
        for index in slots.indices where slots[index].trackingID >= 0 && slots[index].serial == 0 { begin(index) }
    }

    @inline(__always)
    private func axisChanged(_ code: UInt16, to value: Int32) {
        switch surface.reporting {
        case .single:
            if code == surface.xCode { slots[0].axes[AxisCode.contactX] = value }
            if code == surface.yCode { slots[0].axes[AxisCode.contactY] = value }
            if code == AxisCode.pressure { slots[0].axes[AxisCode.contactPressure] = value }
        case .listed:
            if AxisCode.perContact.contains(code) { list.set(code, to: value) }
        case .slotted:
            if code == AxisCode.slot { current = slots.indices.contains(Int(value)) ? Int(value) : nil }
            guard let current, AxisCode.perContact.contains(code) else { return }
            if code != AxisCode.trackingID {
                slots[current].axes[code] = value
            } else if value < 0 {
                lift(current)
            } else if value != slots[current].trackingID {
                begin(current)
                slots[current].trackingID = value
            }
        }
    }

    @inline(never)
    private func matchList() {
        defer { list.clear() }
        // A frame with no list at all is about something else, unless the last finger has left.
        guard list.isPresent || !isTouching else { return }
        foundContactsDown = awaitsUnseenContacts && !touchRose
        awaitsUnseenContacts = false
        slots.withElements { list.match(to: $0) }
        for index in slots.indices where slots[index].serial != 0 && !list.continues(slot: index) { lift(index) }
        for report in list.reports {
            guard let index = report.slot ?? slots.firstIndex(where: { $0.serial == 0 }) else { continue }
            if report.slot == nil { begin(index) }
            slots[index].axes = report.axes
        }
    }

    /// Takes over the state that followed lost events. What it does not mention is up.
    @inline(never)
    private func adopt(_ state: [InputEvent]) {
        let hadContacts = slots.contains { $0.serial != 0 }
        var confirmed: Set<Int> = []
        isTouchDown = false
        isLeftDown = false
        penTool = nil
        for event in state {
            if event.type == EventType.key, surface.isTouchKey(event.code) { note(touchKey: event) }
            if event.type == EventType.key { note(tool: event) }
            guard event.type == EventType.absolute else { continue }
            axisChanged(event.code, to: event.value)
            if event.code == AxisCode.trackingID, surface.reporting == .slotted, let current {
                confirmed.insert(current)
            }
        }
        if surface.reporting == .single && isTouching {
            confirmed.insert(0)
            if !hadContacts { begin(0) }
        }
        for index in slots.indices where !confirmed.contains(index) { lift(index) }
        list.clear()
        foundContactsDown = true
        // The kernel keeps no multitouch A state to ask for, so the next list shows what is down.
        awaitsUnseenContacts = isTouching || (state.isEmpty && hadContacts)
    }

    private func begin(_ index: Int) {
        serials += 1
        slotsUsed = max(slotsUsed, index + 1)
        slots[index].serial = serials
    }

    private func lift(_ index: Int) {
        if slots[index].serial > serialsBeforeFrame { slots[index].hadBriefContact = true }
        slots[index].serial = 0
        slots[index].trackingID = -1
    }
}
