import CEvdev
import Dispatch
import Formats
import Glibc
import GuardCore
import GuardInput
import GuardModel
import Host
import Support

/// Owns the engine, and waits for devices, deadlines and tasks. Nothing here waits for a disk, a client or a child.
final class InputLoop {
    struct Probe {
        let isLearning: Bool
        let send: @Sendable (FrameMessage) -> Void
    }

    private static let eventBatch: Int = 64
    /// A full batch waits this long, so that the app need not share a CPU with the history for the press that filled it.
    private static let fullBatchDelay: Interval = .milliseconds(5)
    /// A thread with short turns gets a busy CPU sooner, before a fast scan has overrun the kernel's queue.
    private static let sliceNanoseconds: UInt64 = 100_000

    let engine: Engine
    private(set) var devices: [LiveDevice] = []
    /// Stands in for the devices under `run --input`.
    var playback: Playback?
    /// Their events do not wait for a batch.
    var subscribers: Set<ClientID> = []
    var printsEvents: Bool = false
    var onDeviceGone: (LiveDevice) -> Void = { _ in }
    var onPlaybackEnded: @Sendable (Failure?) -> Void = { _ in }
    /// A recording has no real clone, so its frames go here.
    var onPlayedFrames: (@Sendable ([StampedEvent]) -> Void)?
    var onceCommandsEnd: (() -> Void)?
    /// The engine's clock stands at the oldest missed event, until every device is there to be read from then on.
    var isInPast: Bool = false

    let outbox: Outbox
    let lights: Lights = Lights()
    private let epoll: Epoll
    private let timer: Descriptor
    private let inbox: LoopInbox
    private var probes: [ClientID: Probe] = [:]
    private var timerSetting: Moment?
    /// When the events that wait for a batch must go on, for the history's sake.
    private var batchDeadline: Moment?
    private var suspend: SuspendDetector = SuspendDetector()
    private var hasTasks: Bool = false
    private var playbackFailure: Failure?
    private var hasPlaybackEnded: Bool = false
    private var hasShutDown: Bool = false
    private var isSilent: Bool = false

    init(engine: Engine, inbox: LoopInbox, outbox: Outbox) throws(Failure) {
        self.engine = engine
        self.inbox = inbox
        self.outbox = outbox
        epoll = try Epoll()
        timer = try Descriptor(to: "create a timer") {
            timerfd_create(CLOCK_MONOTONIC, Int32(TFD_CLOEXEC | TFD_NONBLOCK))
        }
        for descriptor in [timer, inbox.doorbell] { try epoll.add(descriptor, token: UInt64(descriptor.raw)) }
    }

    /// From here on, only the inbox reaches it.
    func start() {
        // A blocking wait on a queue of its own halves the delay of a Dispatch source.
        Confined(self, to: DispatchQueue(label: "input")).async { loop in
            linux_set_slice(InputLoop.sliceNanoseconds)
            while loop.isInPast {
                _ = loop.inbox.doorbell.waitForInput(milliseconds: -1)
                loop.runTasks()
            }
            // The first turn passes on what the past has caused, and must not wait.
            loop.inbox.send { _ in }
            while true { loop.turn() }
        }
    }

    /// Runs `work` on the service queue, after every effect so far.
    func afterEffects(_ work: @escaping @Sendable () -> Void) {
        passOnEverything()
        outbox.post(work)
    }

    func passOnEverything() {
        engine.endMoment()
        passOnEffects(evenUnawaited: true)
    }

    func reconfigure(_ configuration: Configuration, hash: String) {
        guard !hasShutDown else { return }
        engine.setConfigurationHash(hash)
        engine.reconfigure(configuration)
        playback?.attach(to: engine, as: configuration)
        devices.forEach(muteNeedlessEvents)
        warnOfAbsentButtons()
    }

    func setProbe(_ probe: Probe?, of client: ClientID) {
        guard probe != nil || probes[client] != nil else { return }
        probes[client] = probe
        engine.requests.setLearning(probes.values.contains(where: \.isLearning))
        devices.forEach(muteNeedlessEvents)
    }

    func warnOfAbsentButtons() { engine.requests.disabledAndAbsent.map(absenceWarning).forEach(Log.warning) }

    /// Ends every press, and ends or leaves all work. Tasks are still served, so that commands can be seen to end.
    func shutDown() {
        hasShutDown = true
        playback = nil
        engine.shutDown()
        devices.forEach(remove)
        lights.switchOff()
    }

    /// The last `seq` is being stored, so no later event may get out.
    func fallSilent() { isSilent = true }

    func add(_ device: LiveDevice) {
        guard !hasShutDown else { return }
        do {
            for descriptor in device.descriptors { try epoll.add(descriptor, token: UInt64(descriptor.raw)) }
        } catch {
            // A device that is grabbed and not read would be dead.
            Log.warning(error.message)
            device.descriptors.forEach(epoll.remove)
            return onDeviceGone(device)
        }
        devices.append(device)
        lights.devicesChanged()
        attach(device, isStandIn: false)
        muteNeedlessEvents(of: device)
    }

    /// Judges what has come since the last run, in order and each at its own time. The stand-ins have what the grabbed
    /// devices sent.
    func catchUp(with standIns: [LiveDevice]) {
        guard isInPast, !hasShutDown else { return isInPast = false }
        for device in standIns { attach(device, isStandIn: true) }
        devices += standIns
        let now = Clock.now
        engine.setPresent(now)
        while let next = oldestFrame(), next.time <= now { takeFrame(of: next.device) }
        engine.advance(to: now)
        for standIn in standIns.compactMap(\.attached) { engine.retire(standIn: standIn) }
        devices.removeLast(standIns.count)
        isInPast = false
    }

    private func attach(_ device: LiveDevice, isStandIn: Bool) {
        if isInPast { engine.setPresent(Clock.now) }
        device.attached = engine.attach(
            device.description, entry: device.effectiveEntry, state: device.evdev.startingState(), isInUse: true,
            isStandIn: isStandIn)
    }

    func remove(_ device: LiveDevice) {
        guard let attached = device.attached else { return }
        engine.detach(attached)
        device.forwardLastFrames()
        device.drive([:])
        device.attached = nil
        device.descriptors.forEach(epoll.remove)
        devices.removeAll { $0 === device }
        lights.devicesChanged()
    }

    /// Both have the same node and clone, on which the old one leaves nothing down.
    func replace(_ old: LiveDevice, with new: LiveDevice) {
        remove(old)
        new.evdev.catchUp()
        add(new)
    }

    private func muteNeedlessEvents(of device: LiveDevice) {
        device.evdev.muteMotion(except: probes.isEmpty ? device.attached.flatMap(engine.relativeAxesNeeded) : nil)
    }

    private func turn() {
        noteReady(waiting: devices.contains(where: \.mayHaveFrame) ? 0 : -1)
        noteSuspend()
        // Whatever is older than the oldest frame was ready too, so that one need not wait for the clock.
        if let first = oldestFrame() { takeFrame(of: first.device) }
        let now = Clock.now
        // After a lone frame, the engine's clock can stay at its stamp.
        if hasTasks || playback != nil || engine.nextDeadline ?? .never <= now
            || devices.contains(where: \.mayHaveFrame)
        {
            advance(to: now)
        }
        for device in devices where device.hasGone {
            remove(device)
            onDeviceGone(device)
        }
        if hasTasks { runTasks() }
        if onceCommandsEnd != nil && !engine.shutdown.mustWait { onceCommandsEnd.take()?() }
        engine.endMoment()
        for device in devices { device.forward() }
        if playback != nil { forwardPlayedFrames() }
        passOnEffects(evenUnawaited: now >= batchDeadline ?? .never)
        let count = engine.effectCount
        let patience = count < InputLoop.eventBatch ? History.delay : InputLoop.fullBatchDelay
        batchDeadline = count == 0 ? nil : min(batchDeadline ?? .never, now + patience)
        if !hasShutDown { lights.follow(engine, on: devices) }
        setTimer()
    }

    private func advance(to now: Moment) {
        // Whatever was stamped before that reading must be seen, or another frame or a deadline could overtake it.
        noteReady(waiting: 0)
        // A frame that came after the reading waits a turn.
        while let next = oldestFrame(), next.time <= now { takeFrame(of: next.device) }
        play(upTo: now)
        engine.advance(to: now)
    }

    private func noteSuspend() {
        let earlierOffset = suspend.wallOffset
        guard suspend.hasHappened() else { return }
        outbox.post(engine.takeEffects(), wallOffset: earlierOffset)
        engine.machineWasSuspended()
    }

    private func noteReady(waiting milliseconds: Int32) {
        for index in 0..<epoll.wait(milliseconds: milliseconds) {
            let token = epoll[index].token
            if token == inbox.doorbell.raw { hasTasks = true }
            for device in devices { device.noteReady(Int32(truncatingIfNeeded: token)) }
        }
    }

    private func oldestFrame() -> (device: LiveDevice, time: Moment)? {
        var oldest: (device: LiveDevice, time: Moment)?
        for device in devices {
            guard let time = device.nextFrameTime(), time < oldest?.time ?? Moment(microseconds: .max) else { continue }
            oldest = (device, time)
        }
        return oldest
    }

    private func takeFrame(of device: LiveDevice) {
        if !probes.isEmpty, let frame = device.hiddenFrame {
            for probe in probes.values { probe.send(FrameMessage(frame, from: device.evdev.path)) }
        }
        device.giveFrame(to: engine)
        passOnEffects()
    }

    private func play(upTo now: Moment) {
        guard let playback, !hasPlaybackEnded else { return }
        while let time = playback.nextTime, time <= now {
            do { try playback.step(engine) } catch { playbackFailure = error }
            forwardPlayedFrames()
            passOnEffects()
        }
        guard playback.nextTime == nil else { return }
        hasPlaybackEnded = true
        afterEffects { [onPlaybackEnded, playbackFailure] in onPlaybackEnded(playbackFailure) }
    }

    private func forwardPlayedFrames() {
        for device in engine.devices {
            device.takeForwarded { events in
                if let onPlayedFrames { outbox.post { [frames = Array(events)] in onPlayedFrames(frames) } }
            }
        }
    }

    private func runTasks() {
        hasTasks = false
        for task in inbox.takeTasks() { task(self) }
    }

    /// Events that nobody is waiting for go in batches, which spares a press the waking of a second thread.
    private func passOnEffects(evenUnawaited: Bool = false) {
        guard engine.effectCount > 0, !isSilent else { return }
        let mayWait = !evenUnawaited && !printsEvents && subscribers.isEmpty && !engine.hasEffectsBeyondEvents
        if mayWait && engine.effectCount < 2 * InputLoop.eventBatch { return }
        let isCongested = outbox.isCongested
        engine.requests.setCongested(isCongested)
        outbox.post(engine.takeEffects())
        // Nothing else might wake the loop to see that there is room again.
        if isCongested {
            outbox.post { [inbox] in inbox.send { $0.engine.requests.setCongested($0.outbox.isCongested) } }
        }
    }

    /// Setting the timer also clears it, so it is never read.
    private func setTimer() {
        var next = engine.nextDeadline
        if let frame = playback?.nextTime { next = min(frame, next ?? frame) }
        if let batchDeadline { next = min(batchDeadline, next ?? batchDeadline) }
        for device in devices { if let due = device.nextForwarding { next = min(due, next ?? due) } }
        guard next != timerSetting else { return }
        timerSetting = next
        var setting = itimerspec()
        if let microseconds = next.map({ max($0.microseconds, 1) }) {
            setting.it_value.tv_sec = .init(clamping: microseconds / 1_000_000)
            setting.it_value.tv_nsec = .init(microseconds % 1_000_000 * 1000)
        }
        timerfd_settime(timer.raw, Int32(TFD_TIMER_ABSTIME), &setting, nil)
    }
}
