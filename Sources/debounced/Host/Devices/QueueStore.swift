import CEvdev
import Glibc
import GuardModel
import Support

/// What the kernel has queued on one descriptor while no daemon ran.
package final class MissedInput {
    let descriptor: Descriptor
    private(set) var events: [input_event] = []
    private(set) var hasOverflowed: Bool = false

    fileprivate init(_ descriptor: Descriptor) {
        self.descriptor = descriptor
        readMore()
    }

    package var isEmpty: Bool { events.isEmpty }
    fileprivate var start: Moment? {
        guard var first = events.first else { return nil }
        return Moment(microseconds: evdev_microseconds(&first))
    }

    /// A full queue starts again, so only the frames after its last overflow are whole.
    package func readMore() {
        let size = MemoryLayout<input_event>.stride
        var batch = [input_event](repeating: input_event(), count: 128)
        while case let bytes = read(descriptor.raw, &batch, batch.count * size), bytes >= size {
            events += batch.prefix(bytes / size)
        }
        guard let drop = events.lastIndex(where: { $0.type == EV_SYN && $0.code == SYN_DROPPED }) else { return }
        hasOverflowed = true
        events = Array(events[drop...].drop { $0.type != EV_SYN || $0.code != SYN_REPORT }.dropFirst())
    }
}

/// Has systemd keep one descriptor of each device open between runs, so that the kernel queues the presses meanwhile.
///
/// None of them is grabbed, so a daemon that never returns leaves no dead screen. A device that is only read has its own
/// descriptor kept. A grabbed one gets a second, which hears nothing until the grab ends. One queue uses this at a time.
package final class QueueStore {
    private static let prefix: String = "queue-"

    private var unclaimed: [String: MissedInput] = [:]

    package init() {
        for (name, descriptor) in Systemd.stored(where: QueueStore.owns) { unclaimed[name] = MissedInput(descriptor) }
    }

    static func owns(name: String) -> Bool { name.hasPrefix(prefix) }

    package var isEmpty: Bool { unclaimed.isEmpty }
    /// When the oldest event of all happened.
    package var start: Moment? { unclaimed.values.compactMap(\.start).min() }

    package func claim(for node: DeviceNode) -> MissedInput? {
        unclaimed.removeValue(forKey: QueueStore.name(of: node))
    }

    package func discardUnclaimed() {
        unclaimed.keys.forEach(Systemd.removeFromStore)
        unclaimed = [:]
    }

    package func keep(_ device: LiveDevice, at node: DeviceNode) {
        guard Systemd.isListening else { return }
        forget(node)
        do {
            let descriptor = device.isGrabbed ? try EvdevDevice.open(node.path) : device.evdev.descriptor
            try Systemd.store(descriptor, as: QueueStore.name(of: node))
        } catch {
            Log.warning("presses on \(node.path) during a restart will be lost: \(error.message)")
        }
    }

    package func forget(_ node: DeviceNode) { Systemd.removeFromStore(QueueStore.name(of: node)) }

    private static func name(of node: DeviceNode) -> String { "\(prefix)\(node.number)-\(node.inode)" }
}
