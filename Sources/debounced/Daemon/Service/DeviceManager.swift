import Dispatch
import Glibc
import GuardInput
import GuardModel
import Host
import Support

/// Keeps the input loop supplied with the devices that the configuration wants.
///
/// Opening and closing a device can take tens of milliseconds, so this has a queue of its own.
package final class DeviceManager: @unchecked Sendable {
    private final class Known {
        let firstSeen: Moment = Clock.now
        /// Nil until the node has been opened.
        var description: DeviceDescription?
        var live: LiveDevice?
        var takeover: Takeover?
        var lastComplaint: String?
    }

    /// How long a new node is left to udev before it is opened as it is.
    private static let udevPatience: Interval = .seconds(2)

    private let queue: DispatchQueue
    private let loop: InputLoop
    private let udev: Udev = Udev()
    private let watcher: Watcher
    private var hotplug: Hotplug?
    private var configuration: Configuration = Configuration(devices: [])
    private var known: [DeviceNode: Known] = [:]
    private var hasStopped: Bool = false
    private var lastListingComplaint: String?
    private var retry: (at: Moment, alarm: Alarm)?

    init(queue: DispatchQueue, loop: InputLoop) throws(Failure) {
        self.queue = queue
        self.loop = loop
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

    /// Gives every device back at once, since commands may keep the daemon for some seconds yet.
    func stop() {
        hasStopped = true
        known.values.forEach(release)
        known = [:]
    }

    /// The input loop found the device gone.
    func forget(_ live: LiveDevice) {
        for (node, device) in known where device.live === live {
            live.letGo()
            Log.info("device \(live.entry.name): \(node.path) has gone")
            known[node] = nil
        }
        scan(after: .milliseconds(100))
    }

    private func scan(waitsForUdev: Bool = true) {
        retry = nil
        guard !hasStopped else { return }
        let nodes: [(node: DeviceNode, links: [String])]
        do {
            nodes = try DeviceNode.all()
            lastListingComplaint = nil
        } catch {
            if error.message != lastListingComplaint { Log.warning(error.message) }
            lastListingComplaint = error.message
            return scan(after: .seconds(1))
        }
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
                if facts.isReady { compareCalibration(ofClone: device) }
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
        let entry = description.clonedNode == nil ? configuration.entry(toRead: description) : nil
        if let live = device.live, live.entry == entry, live.description.calibration == calibration {
            guard live.awaitsUinput else { return }
            guard UinputClone.isPossible else { return scan(after: .seconds(5)) }
        }
        release(device)
        if device.takeover?.entry != entry { device.takeover = nil }
        guard let entry else { return }
        let evdev = if let evdev = device.takeover?.evdev ?? opened { evdev } else { try EvdevDevice(path: node.path) }
        let takeover = device.takeover.take() ?? Takeover(evdev, entry: entry)
        switch try takeover.attempt(description) {
        case .waiting(let reason, let delay):
            device.takeover = takeover
            complain("device \(entry.name): \(reason)", about: device)
            scan(after: delay)
        case .ready(let live):
            (device.live, device.lastComplaint) = (live, nil)
            let verb = [.filter: "filtering", .exclusive: "holding"][live.effectiveEntry.access] ?? "reading"
            loop.sendAndWait { [unowned live] in $0.add(live) }
            Log.info("device \(entry.name): \(verb) \(node.path), \(description.name.quoted) (\(description.kindName))")
            if let doubt = configuration.unmeasurableRadius(on: description, as: entry) { Log.warning(doubt) }
            if live.awaitsUinput { scan(after: .seconds(5)) }
        }
    }

    private func release(_ device: Known) {
        guard let live = device.live.take() else { return }
        // Waiting keeps the last reference, and so the slow close, on this queue.
        loop.sendAndWait { [unowned live] in $0.remove(live) }
        live.letGo()
    }

    private func compareCalibration(ofClone clone: Known) {
        guard let path = clone.description?.clonedNode,
            let source = known.first(where: { $0.key.path == path })?.value.live,
            source.description.calibration != clone.description?.calibration, Udev.isRunning
        else { return }
        complain(
            "device \(source.entry.name): its clone lacks the calibration that udev gave it; is 70-debounced.rules installed?",
            about: clone)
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
