import Dispatch
import Glibc
import GuardInput
import GuardModel
import Host
import Support

/// Keeps the input loop supplied with the devices that the configuration wants.
///
/// Opening and closing a device can take tens of milliseconds, so this has a queue of its own.
final class DeviceManager {
    private final class Known {
        let firstSeen: Moment = Clock.now
        /// It is nil until the node has been opened.
        var description: DeviceDescription?
        /// udev has handled it since, and a rule or the hwdb may have changed its axes or keys.
        var mayHaveChanged: Bool = false
        var live: LiveDevice?
        var takeover: Takeover?
        /// What a device that is to be grabbed has sent since the last run.
        var missed: MissedInput?
        var lastComplaint: String?
        var advice: CalibrationAdvice = CalibrationAdvice()

        var clone: UinputClone? { live?.clone ?? takeover?.clone }
    }

    /// How long a new node is left to udev before it is opened as it is.
    private static let udevPatience: Interval = .seconds(2)
    /// How long a start or a reload is held up, so that its end means that the devices are filtered.
    private static let desktopPatience: Interval = .seconds(4)
    private static let desktopPoll: Interval = .milliseconds(50)

    private let queue: DispatchQueue
    private let loop: LoopInbox
    private let clones: CloneStore
    private let queues: QueueStore
    private let udev: Udev = Udev()
    private let watcher: Watcher
    private var hotplug: Hotplug?
    private var configuration: Configuration = Configuration(devices: [])
    private var known: [DeviceNode: Known] = [:]
    /// It is as of the last scan.
    private var awaitsDesktop: Bool = false
    private var hasStopped: Bool = false
    private var lastListingComplaint: String?
    private var retry: (at: Moment, alarm: Alarm)?

    init(queue: DispatchQueue, loop: LoopInbox, clones: CloneStore, queues: QueueStore) throws(Failure) {
        self.queue = queue
        self.loop = loop
        self.clones = clones
        self.queues = queues
        watcher = try Watcher(queue: queue)
    }

    var descriptions: [DeviceDescription] { known.values.compactMap(\.description).filter { $0.clonedNode == nil } }

    func start(with configuration: Configuration) throws(Failure) {
        hotplug = try Hotplug(udev: udev, watcher: watcher) { [unowned self] handled in
            for (node, device) in known where handled.contains(node.number) { device.mayHaveChanged = true }
            scan()
        }
        self.configuration = configuration
        scan(waitsForUdev: false)
        clones.discardUnclaimed()
        queues.discardUnclaimed()
        judgeMissedInput()
        waitForDesktop()
        if known.values.allSatisfy({ $0.live == nil && $0.takeover == nil }) {
            Log.info("no device to read yet; waiting for one")
        }
    }

    func apply(_ configuration: Configuration) {
        self.configuration = configuration
        scan()
        waitForDesktop()
    }

    /// Gives every device back at once, since commands may keep the daemon for some seconds yet.
    func stop() {
        hasStopped = true
        // Only systemd knows whether a start follows. If none does, it closes what it has stored.
        for device in known.values { device.clone?.outlivesDaemon = true }
        release(known)
        known = [:]
    }

    /// The input loop found the device gone.
    func forget(_ live: LiveDevice) {
        for (node, device) in known where device.live === live {
            LiveDevice.letGo(of: [live])
            queues.forget(node)
            Log.info("device \(live.entry.name): \(node.path) has gone")
            known[node] = nil
        }
        scan(after: .milliseconds(100))
    }

    /// The desktop has had those presses from the device itself, so they are judged as if it were only read.
    private func judgeMissedInput() {
        let standIns: [LiveDevice] = known.compactMap { node, device in
            guard let missed = device.missed.take(), let description = device.description,
                var entry = device.live?.entry ?? device.takeover?.entry
            else { return nil }
            missed.readMore()
            guard !missed.isEmpty, let evdev = try? EvdevDevice(path: node.path) else { return nil }
            evdev.resume(missed)
            entry.access = .observe
            return LiveDevice(evdev, description: description, entry: entry, clone: nil)
        }
        loop.sendAndWait { $0.catchUp(with: standIns) }
    }

    private func waitForDesktop() {
        let end = Clock.now + DeviceManager.desktopPatience
        while awaitsDesktop && Clock.now < end {
            usleep(UInt32(DeviceManager.desktopPoll.microseconds))
            scan()
        }
    }

    private func scan(waitsForUdev: Bool = true) {
        retry = nil
        awaitsDesktop = false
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
            release([node: device])
            known[node] = nil
        }
        // Opening a clone would pass for the desktop's doing so, and udev may not have allowed it yet.
        let cloneNodes = Set(known.values.compactMap { $0.clone?.node })
        for (node, links) in nodes where !cloneNodes.contains(node.path) {
            let device = known[node] ?? Known()
            known[node] = device
            let facts = udev.facts(about: node.number)
            let isNew = device.description == nil && Clock.now < device.firstSeen + DeviceManager.udevPatience
            let isEarly = isNew && !facts.isReady && Udev.isRunning
            if isEarly { scan(after: .milliseconds(100)) }
            if isEarly && waitsForUdev { continue }
            do {
                try update(device, at: node, links: links, calibration: facts.calibration)
                if let live = device.live { device.advice.give(about: live, udev: udev) }
            } catch {
                if isEarly || error.code == ENOENT || error.code == ENODEV || error.code == ENXIO { continue }
                complain(error.message, about: device)
                // A change of permissions is reported; the end of a shortage is not.
                if error.code != nil { scan(after: .seconds(1)) }
            }
        }
    }

    private func update(_ device: Known, at node: DeviceNode, links: [String], calibration: Calibration?)
        throws(Failure)
    {
        let opened = device.description == nil || device.mayHaveChanged ? try EvdevDevice(path: node.path) : nil
        guard var description = opened?.describe() ?? device.description else { return }
        description.paths = [node.path] + links
        description.calibration = calibration
        if let old = device.description, !description.reportsLike(old) {
            if let live = device.live { Log.info("device \(live.entry.name): udev has changed \(node.path)") }
            release([node: device])
            device.takeover = nil
        }
        device.description = description
        device.mayHaveChanged = false
        let entry = description.clonedNode == nil ? configuration.entry(toRead: description) : nil
        if let live = device.live, live.entry == entry {
            guard live.awaitsUinput else { return }
            guard UinputClone.isPossible else { return scan(after: .seconds(5)) }
        } else if let live = device.live, let successor = entry.flatMap(live.successor) {
            loop.sendAndWait { [unowned live, unowned successor] in $0.replace(live, with: successor) }
            return adopt(successor, as: device, at: node)
        }
        release([node: device])
        if device.takeover?.entry.access != entry?.access { device.takeover = nil }
        guard let entry else { return }
        let evdev = if let evdev = device.takeover?.evdev ?? opened { evdev } else { try EvdevDevice(path: node.path) }
        if let missed = queues.claim(for: node) {
            if entry.access == .filter || entry.access == .exclusive {
                device.missed = missed
            } else {
                evdev.resume(missed)
            }
        }
        let inherited = entry.access == .filter ? clones.claim(for: description, at: node) : nil
        let takeover = device.takeover.take() ?? Takeover(evdev, entry: entry, clone: inherited)
        takeover.entry = entry
        switch try takeover.attempt(description) {
        case .awaitingDesktop:
            device.takeover = takeover
            awaitsDesktop = true
            scan(after: DeviceManager.desktopPoll)
        case .waiting(let reason, let delay):
            device.takeover = takeover
            complain("device \(entry.name): \(reason)", about: device)
            scan(after: delay)
        case .ready(let live):
            if let clone = live.clone { clones.keep(clone, of: description, at: node) }
            queues.keep(live, at: node)
            loop.sendAndWait { [unowned live] in $0.add(live) }
            adopt(live, as: device, at: node)
        }
    }

    private func adopt(_ live: LiveDevice, as device: Known, at node: DeviceNode) {
        // Whoever hears that the scanner is read may scan at once.
        if let doubt = live.entry.scanner?.openingDoubt { usleep(UInt32(doubt.microseconds)) }
        device.live = live
        device.lastComplaint = nil
        let verb = [.filter: "filtering", .exclusive: "holding"][live.effectiveEntry.access] ?? "reading"
        let name = live.description.name.quoted
        let kind = live.description.kindName
        Log.info("device \(live.entry.name): \(verb) \(node.path), \(name) (\(kind))")
        if let doubt = configuration.unmeasurableRadius(on: live.description, as: live.entry) { Log.warning(doubt) }
        if live.awaitsUinput { scan(after: .seconds(5)) }
    }

    private func release(_ devices: [DeviceNode: Known]) {
        for (node, device) in devices where device.live != nil && !hasStopped { queues.forget(node) }
        let released = devices.values.compactMap { $0.live.take() }
        // Waiting keeps the last reference, and so the slow close, on this queue.
        for live in released { loop.sendAndWait { [unowned live] in $0.remove(live) } }
        LiveDevice.letGo(of: released)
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

extension DeviceDescription {
    /// Whether the engine and a clone that were made for the other would do for this one.
    fileprivate func reportsLike(_ other: DeviceDescription) -> Bool {
        codes == other.codes && axes == other.axes && calibration == other.calibration
    }
}
