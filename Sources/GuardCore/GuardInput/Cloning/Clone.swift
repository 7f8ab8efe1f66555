import GuardModel

/// What the desktop sees in place of a filtered device.
///
/// The engine says which keys and contacts to show. Everything else passes through as it came.
public final class Clone {
    /// uinput takes no more.
    static let slotLimit: Int = 100

    /// It is nil for a device that has none.
    public let contacts: ClonedContacts?
    private let stream: CloneStream
    private let pointer: ClonedPointer?
    private let relativeCodes: Set<UInt16>
    /// A scan code belongs to the key that follows it, and shares its fate.
    private var scanCode: InputEvent?

    public init(_ description: DeviceDescription, surface: Surface?) {
        let stream = CloneStream()
        self.stream = stream
        relativeCodes = description.codes[EventType.relative] ?? []
        contacts = surface.map { ClonedContacts(description, surface: $0, stream: stream) }
        pointer = surface.map { ClonedPointer(description, surface: $0, stream: stream) }
    }

    /// It returns true for the keys that only sum up contacts, which are not the engine's to forward.
    private func derives(key code: UInt16) -> Bool { pointer?.derives(key: code) ?? false }

    /// Takes an axis. One that says where a contact is, the clone works out itself.
    @inline(__always)
    public func passAxis(_ event: InputEvent) {
        if pointer?.takes(axis: event) != true { stream.send(event) }
    }

    /// Takes any event of the source, before the engine acts on it.
    public func pass(_ event: InputEvent) {
        switch event.type {
        case EventType.misc where event.code == MiscCode.scan:
            if let earlier = scanCode { stream.send(earlier) }
            scanCode = event
        case EventType.absolute:
            passAxis(event)
        case EventType.key:
            if pointer?.takes(key: event) != true && event.value == 2 && stream.isDown(event.code) {
                sendScanCode()
                stream.send(event)
            }
        case EventType.relative, EventType.misc, EventType.toggle:
            stream.send(event)
        default:
            break
        }
    }

    /// The engine has acted on a key event of the source.
    public func keyWasHandled() { scanCode = nil }

    /// Events were lost, and the source's state is about to be passed.
    public func forgetSourceKeys() { pointer?.forgetKeys() }

    public func isDown(_ code: UInt16) -> Bool { stream.isDown(code) }

    public func setKey(_ code: UInt16, isDown: Bool) {
        guard !derives(key: code), isDown != stream.isDown(code) else { return }
        sendScanCode()
        stream.setKey(code, isDown: isDown)
    }

    /// Shows a press that is over already, in two frames.
    public func click(_ code: UInt16, at now: Moment) {
        guard !derives(key: code), !stream.isDown(code) else { return }
        stream.setKey(code, isDown: true)
        closeFrame(at: now)
        stream.setKey(code, isDown: false)
    }

    public func step(_ code: UInt16, _ direction: Key.Direction) {
        stream.send(InputEvent(EventType.relative, code, direction.sign))
        guard let fine = RelativeCode.fine(code), relativeCodes.contains(fine) else { return }
        stream.send(InputEvent(EventType.relative, fine, direction.sign * RelativeCode.fineUnitsPerStep))
    }

    /// Keys that only sum up contacts are left as they are.
    public func releaseKeys(where isLoose: (UInt16) -> Bool) {
        while let code = stream.firstDownKey(where: { !derives(key: $0) && isLoose($0) }) {
            setKey(code, isDown: false)
        }
    }

    /// Lends the frames that are to be sent now, if there are any, and then forgets them.
    @inline(__always)
    public func takeFrames<Failure>(_ send: (UnsafeBufferPointer<StampedEvent>) throws(Failure) -> Void)
        throws(Failure)
    {
        try stream.takeFinished(send)
    }

    /// Brings the clone up to date, in as many frames as that takes.
    /// Where the engine does not judge contacts, what sums them up is the source's own.
    public func flush(at now: Moment, sourceContacts: Int, judgesContacts: Bool) {
        sendScanCode()
        guard contacts != nil else { return stream.closeFrame(at: now) }
        flushContacts(at: now, sourceContacts: sourceContacts, judgesContacts: judgesContacts)
    }

    @inline(never)
    private func flushContacts(at now: Moment, sourceContacts: Int, judgesContacts: Bool) {
        guard let contacts, let pointer else { return }
        var needsAnotherFrame = true
        while needsAnotherFrame {
            needsAnotherFrame = contacts.step()
            if !judgesContacts {
                pointer.mirror()
            } else if pointer.follow(contacts, sourceContacts: sourceContacts) {
                needsAnotherFrame = true
            }
            closeFrame(at: now)
        }
    }

    public func closeFrame(at now: Moment) {
        contacts?.list()
        stream.closeFrame(at: now)
    }

    private func sendScanCode() {
        if let event = scanCode.take() { stream.send(event) }
    }
}

extension DeviceDescription {
    /// What the device's clone can report. The source's repeats are forwarded, so the kernel must add none,
    /// and nobody would answer a force-feedback upload.
    public var cloned: DeviceDescription {
        var clone = self
        let kept = [
            EventType.key, EventType.relative, EventType.absolute, EventType.misc, EventType.toggle, EventType.led,
            EventType.sound,
        ]
        clone.codes = codes.filter { kept.contains($0.key) && !$0.value.isEmpty }
        if isMultitouch, let slots = axes[AxisCode.slot] {
            clone.axes[AxisCode.slot]?.maximum = min(slots.maximum, Int32(Clone.slotLimit - 1))
        }
        return clone
    }
}
