import GuardModel

/// One evdev event, without its stamp.
package struct InputEvent: Hashable, Sendable {
    package let type: UInt16
    package let code: UInt16
    package let value: Int32

    package init(_ type: UInt16, _ code: UInt16, _ value: Int32) {
        self.type = type
        self.code = code
        self.value = value
    }
}

package struct StampedEvent: Equatable, Sendable {
    package var time: Moment
    package let event: InputEvent

    package init(time: Moment, event: InputEvent) { (self.time, self.event) = (time, event) }
}

/// What a device reported at one moment.
package struct Frame: Sendable {
    package enum Kind: Sendable {
        case report
        /// The `SYN_REPORT` had value 1: the kernel made the frame up, on unplug or suspend, or to repeat a key.
        case kernelMade
        /// Events were lost. The frame lists the device's whole state instead, as far as that is known.
        case resync

        package init(reportValue: Int32, closing events: [InputEvent]) {
            self = reportValue == 1 && !Kind.isFullPacket(events) ? .kernelMade : .report
        }

        /// The kernel also writes 1 after a packet that is full, which takes eight events or more: four keys at once,
        /// with their scan codes. It never makes up a scan code.
        private static func isFullPacket(_ events: [InputEvent]) -> Bool {
            events.count >= 8 && events.contains { $0.type == EventType.misc && $0.code == MiscCode.scan }
        }
    }

    package var time: Moment
    package var kind: Kind
    /// Without the closing `SYN_REPORT`.
    package var events: [InputEvent]

    package init(time: Moment = .zero, kind: Kind = .report, events: [InputEvent] = []) {
        self.time = time
        self.kind = kind
        self.events = events
    }
}
