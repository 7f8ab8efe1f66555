import GuardCore

/// A real device that is to be read. The manager sets it up, and from then on only the input lane touches it.
final class LiveDevice: @unchecked Sendable {
    let evdev: EvdevDevice
    let description: DeviceDescription
    let entry: DeviceEntry
    var frames: FrameQueue = FrameQueue()
    /// The engine's side of it, while it is attached.
    var attached: Device?
    /// It has said that it has something to read, and has not been read dry since.
    var isReadable: Bool = true
    var hasGone: Bool = false

    init(_ evdev: EvdevDevice, description: DeviceDescription, entry: DeviceEntry) {
        self.evdev = evdev
        self.description = description
        self.entry = entry
    }

    var token: UInt64 { UInt64(evdev.descriptor.raw) }

    func readFrames() {
        guard isReadable else { return }
        hasGone = !evdev.read(into: &frames)
        isReadable = frames.isFull
    }
}
