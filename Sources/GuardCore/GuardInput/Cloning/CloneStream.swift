import GuardModel

/// The events that a clone sends, and the keys and axes that its readers have seen.
final class CloneStream {
    /// Whole frames, each with its `SYN_REPORT`, and then the frame that is still open.
    private var events: Buffer<StampedEvent> = Buffer(capacity: 32)
    private var finishedCount: Int = 0
    private var down: Buffer<UInt16> = Buffer()
    private var axes: Buffer<Int32?> = Buffer(repeatElement(nil, count: Int(AxisCode.last) + 1))

    var hasOpenFrame: Bool { events.count > finishedCount }

    func isDown(_ code: UInt16) -> Bool { down.contains(code) }

    func firstDownKey(where isWanted: (UInt16) -> Bool) -> UInt16? { down.first(where: isWanted) }

    func send(_ event: InputEvent) { events.append(StampedEvent(time: .zero, event: event)) }

    /// Sends nothing if the key is in that state already, so that no reader sees half a press.
    func setKey(_ code: UInt16, isDown: Bool) {
        let index = down.firstIndex(of: code)
        guard isDown != (index != nil) else { return }
        if let index { down.remove(at: index) } else { down.append(code) }
        send(InputEvent(EventType.key, code, isDown ? 1 : 0))
    }

    func setAxis(_ code: UInt16, to value: Int32?) {
        guard let value, code <= AxisCode.last, axes[Int(code)] != value else { return }
        axes[Int(code)] = value
        send(InputEvent(EventType.absolute, code, value))
    }

    func closeFrame(at now: Moment) {
        guard hasOpenFrame else { return }
        send(InputEvent(EventType.sync, SyncCode.report, 0))
        for index in finishedCount..<events.count { events[index].time = now }
        finishedCount = events.count
    }

    @inline(__always)
    func takeFinished<Failure>(_ send: (UnsafeBufferPointer<StampedEvent>) throws(Failure) -> Void) throws(Failure) {
        guard finishedCount > 0 else { return }
        assert(!hasOpenFrame)
        defer {
            events.removeAll()
            finishedCount = 0
        }
        try events.withElements(send)
    }
}
