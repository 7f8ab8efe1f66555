import CEvdev
import Glibc
import GuardInput
import GuardModel
import Support

/// The virtual device that the desktop uses in place of a filtered one.
package final class UinputClone {
    /// A clone's phys is this and its source's node. The daemon knows its clones by it, and so does the udev rule.
    fileprivate static let physPrefix: String = "debounced/"
    private static let path: String = "/dev/uinput"

    package static var isPossible: Bool { (try? Descriptor(opening: path, flags: O_RDWR)) != nil }

    package let descriptor: Descriptor
    /// The kernel's name for it, as `input12`, which no other device gets until a reboot.
    let systemName: String?
    package let node: String?
    /// Set while systemd holds a copy of the descriptor.
    var removeFromStore: (() -> Void)?
    /// It is left to the next run. With no copy in the store, closing the descriptor still destroys it.
    package var outlivesDaemon: Bool = false
    /// It is nil for one that an earlier run made.
    private let handle: OpaquePointer?
    private var buffer: Buffer<input_event> = Buffer(capacity: 32)

    /// `state` gives the axes their first values.
    init(of source: DeviceDescription, state: [InputEvent]) throws(Failure) {
        let descriptor: Descriptor
        do {
            descriptor = try Descriptor(opening: UinputClone.path, flags: O_RDWR | O_NONBLOCK)
        } catch {
            throw Failure("\(error.message); it needs the uinput module, and the udev rule that make install adds")
        }
        let phys = UinputClone.physPrefix + Files.name(of: source.paths.first ?? "")
        try attempt(to: "mark the clone") { uinput_set_phys(descriptor.raw, phys) }
        let template = UinputClone.template(source.cloned, state: state)
        defer { libevdev_free(template) }
        var handle: OpaquePointer?
        let result = template == nil ? -ENOMEM : libevdev_uinput_create_from_device(template, descriptor.raw, &handle)
        guard result == 0, let handle else { throw Failure(cannot: "create a uinput device", code: -result) }
        self.descriptor = descriptor
        self.handle = handle
        (systemName, node) = UinputClone.names(of: descriptor)
    }

    init(inheriting descriptor: Descriptor) {
        self.descriptor = descriptor
        handle = nil
        (systemName, node) = UinputClone.names(of: descriptor)
    }

    deinit {
        guard !outlivesDaemon else { return }
        removeFromStore?()
        if let handle { libevdev_uinput_destroy(handle) } else { uinput_destroy(descriptor.raw) }
    }

    /// Lifts what an earlier run left down, of which only the kernel knows.
    func liftEverything() throws(Failure) {
        guard let node else { throw Failure("it has no node") }
        let reader = try EvdevDevice(path: node)
        let description = reader.describe()
        let hats = (UInt16(ABS_HAT0X)...UInt16(ABS_HAT3Y)).filter { description.axes[$0]?.minimum == -1 }
        let frame =
            reader.heldInputs(as: description).lift + hats.map { InputEvent(EventType.absolute, $0, 0) }
            + [InputEvent(EventType.sync, SyncCode.report, 0)]
        frame.map { StampedEvent(time: .zero, event: $0) }.withUnsafeBufferPointer(send)
    }

    /// One write for all of them, where libevdev would make one for each.
    func send(_ events: UnsafeBufferPointer<StampedEvent>) {
        buffer.removeAll()
        for stamped in events { buffer.append(input_event(stamped.event)) }
        _ = buffer.withElements { write(descriptor.raw, $0.baseAddress, $0.count * MemoryLayout<input_event>.stride) }
    }

    /// The LED changes and beeps that the desktop has asked of the clone.
    func readFeedback() -> [InputEvent] {
        var events: [InputEvent] = []
        var raw = input_event()
        while read(descriptor.raw, &raw, MemoryLayout<input_event>.stride) > 0 {
            if raw.type == EventType.led || raw.type == EventType.sound {
                events.append(InputEvent(raw.type, raw.code, raw.value))
            }
        }
        return events
    }

    private static func names(of descriptor: Descriptor) -> (system: String?, node: String?) {
        var bytes = [CChar](repeating: 0, count: 64)
        guard uinput_get_sysname(descriptor.raw, &bytes, UInt32(bytes.count)) > 0 else { return (nil, nil) }
        let name = String(decoding: bytes.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
        let node = (try? Files.names(in: "/sys/class/input/\(name)"))?.first { $0.hasPrefix("event") }
        return (name, node.map { "\(DeviceNode.folder)/\($0)" })
    }

    private static func template(_ device: DeviceDescription, state: [InputEvent]) -> OpaquePointer? {
        guard let template = libevdev_new() else { return nil }
        libevdev_set_name(template, device.name)
        libevdev_set_id_bustype(template, Int32(device.bus))
        libevdev_set_id_vendor(template, Int32(device.vendor))
        libevdev_set_id_product(template, Int32(device.product))
        libevdev_set_id_version(template, Int32(device.version))
        for property in device.properties { libevdev_enable_property(template, UInt32(property)) }
        for (type, codes) in device.codes where type != EventType.absolute {
            for code in codes { libevdev_enable_event_code(template, UInt32(type), UInt32(code), nil) }
        }
        for (code, axis) in device.axes {
            let value = state.first { $0.type == EventType.absolute && $0.code == code && code < AxisCode.slot }?.value
            // The source has applied its fuzz already.
            var info = input_absinfo(
                value: value ?? 0, minimum: axis.minimum, maximum: axis.maximum, fuzz: 0, flat: axis.flat,
                resolution: axis.resolution)
            libevdev_enable_event_code(template, UInt32(EventType.absolute), UInt32(code), &info)
        }
        return template
    }
}

extension DeviceDescription {
    /// For a clone that some debounced made, the node of its source.
    package var clonedNode: String? {
        phys.hasPrefix(UinputClone.physPrefix)
            ? "\(DeviceNode.folder)/\(phys.dropFirst(UinputClone.physPrefix.count))" : nil
    }
}
