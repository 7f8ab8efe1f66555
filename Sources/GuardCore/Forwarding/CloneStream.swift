/// The events that a clone sends, and the keys and axes that its readers have seen.
struct CloneStream {
    /// Whole frames, each with its `SYN_REPORT`, until the driver takes them.
    var finished: [StampedEvent] = []
    private(set) var downKeys: [UInt16] = []
    private var open: [InputEvent] = []
    private var axes: [Int32?] = Array(repeating: nil, count: Int(AxisCode.last) + 1)

    var hasOpenFrame: Bool { !open.isEmpty }
    var isDrained: Bool { open.isEmpty && finished.isEmpty }

    mutating func send(_ event: InputEvent) { open.append(event) }

    /// Sends nothing if the key is in that state already, so that no reader sees half a press.
    mutating func setKey(_ code: UInt16, isDown: Bool) {
        let index = downKeys.firstIndex(of: code)
        guard isDown != (index != nil) else { return }
        if let index { downKeys.remove(at: index) } else { downKeys.append(code) }
        send(InputEvent(EventType.key, code, isDown ? 1 : 0))
    }

    mutating func setAxis(_ code: UInt16, to value: Int32?) {
        guard let value, code <= AxisCode.last, axes[Int(code)] != value else { return }
        axes[Int(code)] = value
        send(InputEvent(EventType.absolute, code, value))
    }

    mutating func closeFrame(at now: Moment) {
        guard hasOpenFrame else { return }
        for event in open { finished.append(StampedEvent(time: now, event: event)) }
        finished.append(StampedEvent(time: now, event: InputEvent(EventType.sync, SyncCode.report, 0)))
        open.removeAll(keepingCapacity: true)
    }
}
