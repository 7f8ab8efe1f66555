import Dispatch
import Glibc
import GuardCore

/// Keeps the input lane supplied with the devices that the configuration wants.
///
/// Opening and closing a device can take tens of milliseconds, so this has a queue of its own.
final class DeviceManager: @unchecked Sendable {
    private final class Known {
        let firstSeen: Moment = Clock.now
        /// Nil until the node has been opened.
        var description: DeviceDescription?
        var live: LiveDevice?
        var lastComplaint: String?
    }

    /// How long a new node is left to udev before it is opened as it is.
    private static let udevPatience: Interval = .seconds(2)

    let queue: DispatchQueue
    private let lane: InputLane
    private let udev: Udev = Udev()
    private let watcher: Watcher
    private var hotplug: Hotplug?
    private var configuration: Configuration = Configuration(devices: [])
    private var known: [DeviceNode: Known] = [:]
    private var retry: (at: Moment, alarm: Alarm)?

    init(queue: DispatchQueue, lane: InputLane) throws(Failure) {
        self.queue = queue
        self.lane = lane
        watcher = try Watcher(queue: queue)
    }

    func start(with configuration: Configuration) throws(Failure) {
        hotplug = try Hotplug(udev: udev, watcher: watcher) { [unowned self] in scan() }
        self.configuration = configuration
        scan(waitsForUdev: false)
        if !known.values.contains(where: { $0.live != nil }) { Log.info("no device to read yet; waiting for one") }
    }

    func apply(_ configuration: Configuration) {
        self.configuration = configuration
        scan()
    }

    /// The input lane found the device gone.
    func forget(_ live: LiveDevice) {
        for (node, device) in known where device.live === live {
            Log.info("device \(live.entry.name): \(node.path) has gone")
            known[node] = nil
        }
        scan(after: .milliseconds(100))
    }

    private func scan(waitsForUdev: Bool = true) {
        retry = nil
        guard let nodes = try? DeviceNode.all() else { return scan(after: .seconds(1)) }
        let present = Set(nodes.map(\.node))
        for (node, device) in known where !present.contains(node) {
            if let live = device.live { Log.info("device \(live.entry.name): \(node.path) has gone") }
            release(device)
            known[node] = nil
        }
        for (node, links) in nodes {
            let device = known[node] ?? Known()
            known[node] = device
            let facts = udev.facts(about: node.number)
            let isNew = device.description == nil && Clock.now < device.firstSeen + DeviceManager.udevPatience
            if waitsForUdev && isNew && !facts.isReady && Udev.isRunning {
                scan(after: .milliseconds(100))
                continue
            }
            do {
                try update(device, at: node, links: links, calibration: facts.calibration)
            } catch {
                if error.code == ENOENT || error.code == ENODEV || error.code == ENXIO { continue }
                complain(error.message, about: device)
                // A change of permissions is reported; the end of a shortage is not.
                if error.code != nil { scan(after: .seconds(1)) }
            }
        }
    }

    private func update(_ device: Known, at node: DeviceNode, links: [String], calibration: Calibration?)
        throws(Failure)
    {
        let opened = device.description == nil ? try EvdevDevice(path: node.path) : nil
        guard var description = device.description ?? opened?.describe() else { return }
        description.paths = [node.path] + links
        description.calibration = calibration
        device.description = description
        let entry = configuration.entry(toRead: description)
        if let live = device.live, live.entry == entry, live.description.calibration == calibration { return }
        release(device)
        guard let entry else { return }
        let evdev = if let opened { opened } else { try EvdevDevice(path: node.path) }
        let live = LiveDevice(evdev, description: description, entry: entry)
        (device.live, device.lastComplaint) = (live, nil)
        Log.info("device \(entry.name): reading \(node.path), \(description.name.quoted) (\(description.kindName))")
        lane.send { $0.add(live) }
    }

    private func release(_ device: Known) {
        guard let live = device.live.take() else { return }
        // Waiting keeps the last reference, and so the slow close, on this queue.
        lane.sendAndWait { [unowned live] in $0.remove(live) }
        withExtendedLifetime(live) {}
    }

    private func complain(_ message: String, about device: Known) {
        if message != device.lastComplaint { Log.warning(message) }
        device.lastComplaint = message
    }

    private func scan(after delay: Interval) {
        let moment = Clock.now + delay
        if let retry, retry.at <= moment { return }
        retry = (moment, Alarm(after: delay, on: queue) { [unowned self] in scan() })
    }
}
