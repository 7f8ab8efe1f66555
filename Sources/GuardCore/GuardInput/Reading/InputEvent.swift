import GuardModel

/// One evdev event, without its stamp.
public struct InputEvent: Hashable, Sendable {
    public let type: UInt16
    public let code: UInt16
    public let value: Int32

    public init(_ type: UInt16, _ code: UInt16, _ value: Int32) {
        self.type = type
        self.code = code
        self.value = value
    }
}

public struct StampedEvent: Equatable, Sendable {
    public var time: Moment
    public let event: InputEvent

    public init(time: Moment, event: InputEvent) {
        self.time = time
        self.event = event
    }
}

/// What a device reported at one moment.
public struct Frame: Sendable {
    public enum Kind: Sendable {
        case report
        /// The `SYN_REPORT` had value 1: the kernel made the frame up, on unplug or suspend, or to repeat a key.
        case kernelMade
        /// Events were lost. The frame lists the device's whole state instead, as far as that is known.
        case resync

        /// The kernel also writes 1 after a packet that is full, which takes eight events or more.
        public init(reportValue: Int32, closing events: [InputEvent]) {
            self = reportValue == 1 && events.count < 8 ? .kernelMade : .report
        }
    }

    public var time: Moment
    public var kind: Kind
    /// It comes without the closing `SYN_REPORT`.
    public var events: [InputEvent]

    public init(time: Moment = .zero, kind: Kind = .report, events: [InputEvent] = []) {
        self.time = time
        self.kind = kind
        self.events = events
    }
}
