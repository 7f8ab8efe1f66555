import Glibc
import GuardCore
import GuardInput
import GuardModel
import Support

/// A real device that is to be read. The manager sets it up and takes it down, and in between it is the input loop's.
package final class LiveDevice: @unchecked Sendable {
    /// What a desktop has not read when a clone goes is lost, and not every desktop then lifts what was down.
    private static let timeToRead: Interval = .milliseconds(250)

    package let evdev: EvdevDevice
    package let description: DeviceDescription
    package let entry: DeviceEntry
    /// A device that could not be cloned is only observed.
    package let effectiveEntry: DeviceEntry
    /// It could not be cloned for want of `/dev/uinput`, which may yet come.
    package let awaitsUinput: Bool
    package private(set) var clone: UinputClone?
    /// The LEDs that buttons drive, and whether each is lit.
    private var drivenLEDs: [UInt16: Bool] = [:]
    private var nextLEDRestoration: Moment = .zero
    /// Its storage is used again and again.
    private var frame: Frame = Frame()
    private var hasFrame: Bool = false
    private var pacer: Pacer?
    /// When the clone last had something to say, as of the detaching.
    private var lastForwarded: Moment = .zero
    /// The engine's side of it, while it is attached.
    package var attached: Device?
    /// It has said that it has something to read, and has not been read dry since.
    private var isReadable: Bool = true
    package private(set) var hasGone: Bool = false

    package init(_ evdev: EvdevDevice, description: DeviceDescription, entry: DeviceEntry, clone: UinputClone?) {
        self.evdev = evdev
        self.description = description
        self.entry = entry
        self.clone = clone
        var effective = entry
        if entry.access == .filter && clone == nil { effective.access = .observe }
        effectiveEntry = effective
        awaitsUinput = effective != entry && !UinputClone.isPossible
        frame.events.reserveCapacity(32)
        pacer = entry.scanner == nil ? nil : Pacer()
    }

    /// The same device, grab and clone under another entry. It returns nil if that entry needs another kind of access.
    package func successor(for entry: DeviceEntry) -> LiveDevice? {
        guard entry.access == self.entry.access, entry.access == effectiveEntry.access else { return nil }
        return LiveDevice(evdev, description: description, entry: entry, clone: clone)
    }

    package var descriptors: [Descriptor] { [evdev.descriptor, clone?.descriptor].compactMap { $0 } }

    package var mayHaveFrame: Bool { hasFrame || isReadable }

    package func noteReady(_ descriptor: Int32) {
        if descriptor == evdev.descriptor.raw { isReadable = true }
        guard let clone, descriptor == clone.descriptor.raw else { return }
        // Only the grabbing descriptor reaches the real LEDs now.
        let feedback = clone.readFeedback().filter { $0.type != EventType.led || drivenLEDs[$0.code] == nil }
        if !feedback.isEmpty { evdev.inject(feedback) }
    }

    /// Reads one frame ahead, unless it has one. It returns nil if none is waiting.
    package func nextFrameTime() -> Moment? {
        if !hasFrame && isReadable {
            let reading = evdev.read(into: &frame)
            hasFrame = reading == .frame
            isReadable = hasFrame && evdev.mayHaveMore
            hasGone = reading == .gone
        }
        return hasFrame ? frame.time : nil
    }

    /// It is nil unless the device is grabbed, and so cannot be read by others.
    package var hiddenFrame: Frame? { hasFrame && isGrabbed ? frame : nil }
    package var isGrabbed: Bool { effectiveEntry.access == .filter || effectiveEntry.access == .exclusive }

    /// Hands over that frame, and forwards what comes of it.
    package func giveFrame(to engine: Engine) {
        guard hasFrame else { return }
        if let attached { engine.receive(frame, from: attached) { forward() } }
        if !drivenLEDs.isEmpty { restoreLEDs() }
        frame.events.removeAll(keepingCapacity: true)
        hasFrame = false
    }

    package func forward() {
        guard pacer == nil else { return forwardAtPace() }
        attached?.takeForwarded { clone?.send($0) }
    }

    /// When more of a scanned code is to be forwarded.
    package var nextForwarding: Moment? { pacer?.next }

    @inline(never)
    private func forwardAtPace() {
        attached?.takeForwarded { pacer?.add($0) }
        let clone = clone
        pacer?.take(at: Clock.now) { clone?.send($0) }
    }

    /// Sends the lifts that the engine made as it let the device go.
    package func forwardLastFrames() {
        lastForwarded = nextForwarding == nil ? frame.time : Clock.now
        pacer?.take(at: .never) { [clone] in clone?.send($0) }
        attached?.takeForwarded {
            clone?.send($0)
            lastForwarded = Clock.now
        }
    }

    /// A desktop writes all of a keyboard's LEDs whenever one of them changes.
    private func restoreLEDs() {
        let overwritten = frame.events.filter { $0.type == EventType.led && drivenLEDs[$0.code] == ($0.value == 0) }
        // Two daemons that disagree about one LED must not keep each other busy.
        guard !overwritten.isEmpty, frame.time >= nextLEDRestoration else { return }
        nextLEDRestoration = frame.time + .milliseconds(100)
        evdev.inject(overwritten.map { InputEvent(EventType.led, $0.code, $0.value == 0 ? 1 : 0) })
    }

    /// An LED that is no longer driven goes off.
    package func drive(_ leds: [UInt16: Bool]) {
        guard leds != drivenLEDs else { return }
        let wanted = drivenLEDs.mapValues { _ in false }.merging(leds) { _, new in new }
        evdev.inject(wanted.map { InputEvent(EventType.led, $0.key, $0.value ? 1 : 0) })
        drivenLEDs = leds
    }

    /// Gives the devices back to the desktop, and then removes their clones.
    package static func letGo(of devices: [LiveDevice]) {
        for device in devices where device.clone != nil || device.entry.access == .exclusive {
            if !device.hasGone { device.evdev.inject(device.evdev.heldInputs(as: device.description).slotReminder) }
            device.evdev.ungrab()
        }
        if let last = devices.filter({ $0.clone != nil }).map(\.lastForwarded).max() {
            usleep(UInt32(clamping: (last + timeToRead - Clock.now).microseconds))
        }
        for device in devices { device.clone = nil }
    }
}
