import CEvdev
import Formats
import Glibc
import GuardInput
import GuardModel
import Support

/// An open event node. One queue uses it at a time.
package final class EvdevDevice {
    package enum Reading {
        case frame, nothingMore, gone
    }

    package let path: String
    package private(set) var descriptor: Descriptor
    private let handle: OpaquePointer
    private var buffer: UnsafeMutableBufferPointer<input_event>
    /// The part of `buffer` that no frame has taken yet.
    private var unread: Range<Int> = 0..<0
    /// The last read did not fill the buffer, so the kernel had no more.
    private var wasReadShort: Bool = false
    private var drops: Int = 0
    /// Whether it begins with events of the past, before which nothing is taken to be down.
    private var startsInPast: Bool = false
    private var nextDropWarning: Moment = .zero

    package init(path: String) throws(Failure) {
        self.path = path
        descriptor = try EvdevDevice.open(path)
        var handle: OpaquePointer?
        let result = libevdev_new_from_fd(descriptor.raw, &handle)
        guard result == 0, let handle else { throw Failure(cannot: "read \(path)", code: -result) }
        self.handle = handle
        buffer = .allocate(capacity: 128)
    }

    deinit {
        libevdev_free(handle)
        buffer.deallocate()
    }

    /// Its events are stamped by the monotonic clock.
    static func open(_ path: String) throws(Failure) -> Descriptor {
        let descriptor = try openNode(path)
        try attempt(to: "set the clock of \(path)") { evdev_use_monotonic_clock(descriptor.raw) }
        return descriptor
    }

    private static func openNode(_ path: String) throws(Failure) -> Descriptor {
        // Only LEDs need it to be writable.
        if let writable = try? Descriptor(opening: path, flags: O_RDWR | O_NONBLOCK) { return writable }
        do {
            return try Descriptor(opening: path, flags: O_RDONLY | O_NONBLOCK)
        } catch  where error.code == EACCES || error.code == EPERM {
            let user = Account(uid: geteuid())?.name ?? "USER"
            throw Failure(
                "\(error.message); join the input group (sudo usermod -aG input \(user)) and log in again, or use sudo")
        }
    }

    package func describe() -> DeviceDescription {
        var device = DeviceDescription()
        device.name = libevdev_get_name(handle).map { String(cString: $0) } ?? ""
        device.phys = libevdev_get_phys(handle).map { String(cString: $0) } ?? ""
        device.uniq = libevdev_get_uniq(handle).map { String(cString: $0) } ?? ""
        device.paths = [path]
        device.bus = UInt16(truncatingIfNeeded: libevdev_get_id_bustype(handle))
        device.vendor = UInt16(truncatingIfNeeded: libevdev_get_id_vendor(handle))
        device.product = UInt16(truncatingIfNeeded: libevdev_get_id_product(handle))
        device.version = UInt16(truncatingIfNeeded: libevdev_get_id_version(handle))
        device.properties = Set((0...UInt16(INPUT_PROP_MAX)).filter { libevdev_has_property(handle, UInt32($0)) == 1 })
        for type in 1...UInt16(EV_MAX) where libevdev_has_event_type(handle, UInt32(type)) == 1 {
            device.codes[type] = Set(codes(of: type))
        }
        for code in codes(of: EventType.absolute) {
            guard let info = libevdev_get_abs_info(handle, UInt32(code))?.pointee else { continue }
            device.axes[code] = Axis(
                minimum: info.minimum, maximum: info.maximum, flat: info.flat, resolution: info.resolution)
        }
        return device
    }

    /// Goes on reading where the last run stopped. Switches are left out, since their present state is looked at.
    package func resume(_ missed: MissedInput) {
        missed.readMore()
        if missed.hasOverflowed { warnOfDrop() }
        descriptor = missed.descriptor
        libevdev_change_fd(handle, descriptor.raw)
        let events = missed.events.filter { $0.type != EV_SW }
        buffer.deallocate()
        buffer = .allocate(capacity: max(events.count, 128))
        unread = 0..<buffer.initialize(fromContentsOf: events)
        startsInPast = !events.isEmpty
    }

    /// The state from which the next frame goes on.
    package func startingState() -> [InputEvent] {
        guard startsInPast else { return state() }
        startsInPast = false
        return state().filter { $0.type != EventType.key }.map {
            $0.type == EventType.absolute && $0.code == AxisCode.trackingID ? InputEvent($0.type, $0.code, -1) : $0
        }
    }

    /// The events that would bring a device at rest into this one's state, as of the opening or the last `catchUp`.
    package func state() -> [InputEvent] {
        var events: [InputEvent] = []
        let slots = libevdev_get_num_slots(handle)
        let slotCodes = slots > 0 ? codes(of: EventType.absolute).filter(AxisCode.perContact.contains) : []
        for slot in 0..<max(slots, 0) {
            events.append(InputEvent(EventType.absolute, AxisCode.slot, slot))
            events += slotCodes.map {
                InputEvent(EventType.absolute, $0, libevdev_get_slot_value(handle, UInt32(slot), UInt32($0)))
            }
        }
        if slots > 0 { events.append(InputEvent(EventType.absolute, AxisCode.slot, libevdev_get_current_slot(handle))) }
        for type in [EventType.absolute, EventType.key, EventType.toggle, EventType.led] {
            for code in codes(of: type) where type != EventType.absolute || code < AxisCode.slot {
                let value = libevdev_get_event_value(handle, UInt32(type), UInt32(code))
                // A clone must learn of a switch that went off unseen.
                if type != EventType.key || value != 0 { events.append(InputEvent(type, code, value)) }
            }
        }
        return events
    }

    /// It spares a press the system call that would find nothing.
    var mayHaveMore: Bool { !unread.isEmpty || !wasReadShort }

    /// Adds to `frame` until it is whole.
    ///
    /// It reads past libevdev, which would cost time, and drop the keys of a keymap that was loaded after the opening.
    /// The engine checks slots and codes itself, as it must for recordings.
    func read(into frame: inout Frame) -> Reading {
        while true {
            if unread.isEmpty {
                let size = MemoryLayout<input_event>.stride
                let bytes = Glibc.read(descriptor.raw, buffer.baseAddress, buffer.count * size)
                guard bytes >= size else {
                    return bytes < 0 && (errno == EAGAIN || errno == EINTR) ? .nothingMore : .gone
                }
                unread = 0..<bytes / size
                wasReadShort = unread.count < buffer.count
            }
            var raw = buffer[unread.lowerBound]
            unread = unread.dropFirst()
            guard raw.type == EV_SYN, raw.code == SYN_REPORT || raw.code == SYN_DROPPED else {
                frame.events.append(InputEvent(raw.type, raw.code, raw.value))
                continue
            }
            frame.time = Moment(microseconds: evdev_microseconds(&raw))
            if raw.code == SYN_REPORT {
                frame.kind = Frame.Kind(reportValue: raw.value, closing: frame.events)
            } else {
                warnOfDrop()
                catchUp()
                frame.kind = .resync
                frame.events = state()
            }
            return .frame
        }
    }

    @inline(never)
    private func warnOfDrop() {
        drops += 1
        guard Clock.now >= nextDropWarning else { return }
        nextDropWarning = Clock.now + .seconds(60)
        Log.warning(
            "the kernel dropped events of \(path), which were not read in time; presses may be lost "
                + "(\(counted(drops, "time")) so far; logged once a minute at most)")
    }

    /// Asks the kernel afresh, as `catchUp` does.
    func heldInputs(as description: DeviceDescription) -> HeldInputs {
        catchUp()
        return HeldInputs(on: description, state: state())
    }

    /// Spares the daemon a wake-up for each movement of a mouse. Bit N keeps that relative axis, and nil everything.
    package func muteMotion(except relative: UInt?) {
        evdev_set_mask(descriptor.raw, UInt32(EventType.relative), relative ?? .max)
        evdev_set_mask(descriptor.raw, UInt32(EventType.misc), relative == nil ? .max : 1 << MSC_SCAN)
    }

    /// Throws with `EBUSY` while another program has it.
    func grab() throws(Failure) {
        let result = libevdev_grab(handle, LIBEVDEV_GRAB)
        guard result == 0 else { throw Failure(cannot: "grab \(path)", code: -result) }
    }

    func ungrab() { libevdev_grab(handle, LIBEVDEV_UNGRAB) }

    /// Whether another program has grabbed it. The only way to know is to try.
    package var isGrabbedElsewhere: Bool {
        defer { ungrab() }
        return libevdev_grab(handle, LIBEVDEV_GRAB) == -EBUSY
    }

    /// Asks the kernel afresh, and throws away what was waiting.
    package func catchUp() {
        // libevdev reads until nothing is left.
        descriptor.setBlocking(false)
        unread = 0..<0
        var raw = input_event()
        libevdev_next_event(handle, LIBEVDEV_READ_FLAG_FORCE_SYNC.rawValue, &raw)
        // libevdev updates its state as the differences are read.
        while libevdev_next_event(handle, LIBEVDEV_READ_FLAG_SYNC.rawValue, &raw) == LIBEVDEV_READ_STATUS_SYNC.rawValue
        {}
    }

    /// Sends one frame to the device, as for its LEDs. Its readers see it too. False if the node may not be written.
    @discardableResult
    func inject(_ events: [InputEvent]) -> Bool {
        guard !events.isEmpty else { return true }
        let frame = (events + [InputEvent(EventType.sync, SyncCode.report, 0)]).map(input_event.init)
        return write(descriptor.raw, frame, frame.count * MemoryLayout<input_event>.stride) > 0
    }

    private func codes(of type: UInt16) -> [UInt16] {
        guard let last = UInt16(exactly: libevdev_event_type_get_max(UInt32(type))) else { return [] }
        return (0...last).filter { libevdev_has_event_code(handle, UInt32(type), UInt32($0)) == 1 }
    }
}

extension input_event {
    /// With no stamp, which the kernel adds.
    init(_ event: InputEvent) {
        self.init()
        type = event.type
        code = event.code
        value = event.value
    }
}
