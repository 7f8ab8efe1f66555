import GuardInput
import GuardModel
import GuardRules

/// Frames and requests in, effects out. It is told the time, and says when it next needs to be told.
///
/// A driver calls `receive` or `advance`, then any requests, then `endMoment`, and takes the effects.
package final class Engine {
    package private(set) var devices: [Device] = []
    private let rules: Rules
    /// The relative axes that some button takes steps of, as bits.
    private var steppedAxes: UInt = 0
    /// The layout of buttons under which the switches were last looked at.
    private var switchLayout: UInt64 = 0
    private var lastDeviceID: DeviceID = 0

    /// `saved` is nil where the stored state could not be read. `restore` takes it once it can.
    package init(
        _ configuration: Configuration, mode: Mode, saved: SavedState? = SavedState(), lastSeq: UInt64 = 0,
        now: Moment = .zero
    ) {
        rules = Rules(configuration, mode: mode, scene: saved?.scene, lastSeq: lastSeq, now: now)
        reconfigure(configuration, restoring: saved)
    }

    // MARK: Input and time

    /// The one way of every frame: decide, have the driver write the clone, report.
    @inline(__always)
    package func receive(_ frame: Frame, from device: Device, writeClone: () -> Void = {}) {
        advance(to: frame.time)
        decide(frame, from: device)
        writeClone()
        report()
    }

    /// Fires the timers up to `time`, each at its own moment. Time never goes back.
    package func advance(to time: Moment) {
        let limit = max(time, now)
        while rules.fireTimer(dueBy: limit) { flushClones() }
    }

    /// Says that nothing more happens at this moment, so that `state` events can go out.
    package func endMoment() {
        advance(to: now)
        flushClones()
        rules.endMoment()
        rules.assertInvariants()
    }

    /// Says what the real time is, while input of the past is being judged.
    package func setPresent(_ time: Moment) { rules.present = time }

    package func setConfigurationHash(_ hash: String) { rules.reporter.configurationHash = hash }

    package var now: Moment { rules.now }
    package var nextDeadline: Moment? { rules.nextDeadline }

    /// Does all that the clone's frame depends on, and no more. The benchmark counts its instructions.
    @inline(never)
    private func decide(_ frame: Frame, from device: Device) {
        if rules.sleep.isWatching && frame.events.contains(where: { $0.type != EventType.led }) {
            rules.sleep.noteInput()
        }
        device.read(frame)
        device.flushClone()
    }

    /// Starts timers and work, publishes events and changes the scene. `endMoment` then sees to routes and readiness.
    @inline(never)
    private func report() {
        rules.finishSteps()
        // A timer that fired within the frame may have been about another device.
        if rules.forwarder.hasCloneOrders || hasUnseenSwitches { flushClones() } else { noteActivity() }
    }

    /// A scene or a reload has brought buttons whose switches may be on already.
    private var hasUnseenSwitches: Bool { rules.switches.exist && switchLayout != rules.buttons.layout }

    private func flushClones() {
        rules.finishSteps()
        if hasUnseenSwitches {
            switchLayout = rules.buttons.layout
            for look in [Switches.Look.silently, .ifDifferent] { for device in devices { device.lookAtSwitches(look) } }
        }
        for device in devices {
            device.catchUp()
            rules.finishSteps()
            device.refreshRoutes()
            device.flushClone()
        }
        noteActivity()
    }

    private func noteActivity() {
        guard rules.idle.isWatching else { return }
        rules.idle.note(isWorkAwaited: rules.isWorkAwaited)
        rules.idle.note(
            isInputDown: devices.contains(where: \.hasInputDown),
            inputsSoFar: devices.reduce(0) { $0 &+ $1.inputsSoFar })
    }

    // MARK: Devices

    /// `state` lists what is down already, which is ignored. With `isInUse`, it may be in the middle of a scan.
    /// A stand-in brings the missed input of a device that is attached already.
    package func attach(
        _ description: DeviceDescription, entry: DeviceEntry, state: [InputEvent] = [], isInUse: Bool = false,
        isStandIn: Bool = false
    ) -> Device {
        lastDeviceID &+= 1
        let device = Device(description, entry: entry, id: lastDeviceID, rules: rules)
        devices.append(device)
        device.takeSteps(of: steppedAxes)
        rules.sleep.deviceCame(device.id, entry: entry)
        rules.stuck.deviceCame(device.id, entry: entry)
        rules.reporter.deviceCame(device.id, named: entry.name, isAnnounced: !isStandIn)
        device.adopt(state)
        if isInUse { device.doubtFirstKeys() }
        if !isStandIn { device.lookAtSwitches(.always) }
        flushClones()
        return device
    }

    package func detach(_ device: Device) {
        guard devices.contains(where: { $0 === device }) else { return }
        device.stopAsking()
        device.adopt([])
        flushClones()
        for held in rules.presses.on(device.id) { rules.decide { $0.end(held.press.id, interrupted: true) } }
        rules.finishSteps()
        device.flushClone()
        devices.removeAll { $0 === device }
        noteActivity()
        rules.stuck.deviceLeft(device.id)
        rules.sleep.deviceLeft(device.id)
        rules.reporter.deviceLeft(device.id)
    }

    /// Its real device is still there. So unlike a detaching, this cancels nothing that waits for the disk or a timer.
    package func retire(standIn: Device) {
        recordingEnded(on: standIn)
        devices.removeAll { $0 === standIn }
        noteActivity()
        rules.stuck.deviceLeft(standIn.id)
        rules.sleep.deviceLeft(standIn.id)
    }

    /// Nobody can tell what was released while the machine slept.
    package func machineWasSuspended() {
        for device in devices {
            device.stopAsking()
            rules.interruptAll(on: device.id)
            device.lookAtSwitches(.silently)
        }
        flushClones()
    }

    /// Interrupts only the inputs that are still down. Other timers run out.
    package func recordingEnded(on device: Device) {
        device.stopAsking()
        device.recordingEnded()
        flushClones()
    }

    /// All recordings have ended, so nothing is `idle` any more.
    package func inputEnded() { rules.idle.stop() }

    /// The relative axes whose events matter, as bits. It returns nil if every event does.
    package func relativeAxesNeeded(from device: Device) -> UInt? {
        device.entry.access == .filter || rules.sleep.isWatching ? nil : steppedAxes
    }

    // MARK: Requests

    /// The helper says what is under the landing that has this ticket.
    package func takeAnswer(_ control: Control?, for ticket: UInt64) {
        for device in devices { device.takeAnswer(control, for: ticket) }
        flushClones()
    }

    package var lateAnswers: UInt64 { rules.screen.lateAnswers }
    package var requests: Requests { Requests(rules) }
    package var shutdown: Shutdown { Shutdown(rules) }

    /// Devices whose entries changed are the driver's to detach and attach again.
    package func reconfigure(_ configuration: Configuration, restoring stored: SavedState? = nil) {
        Reload(rules).apply(configuration, restoring: stored)
        // In any scene, so that a change of scene need not reach the devices.
        steppedAxes = 0
        for case .step(let code, _) in configuration.buttons.flatMap(\.inputs).flatMap(\.source.keys) {
            steppedAxes |= 1 << code
        }
        for device in devices { device.takeSteps(of: steppedAxes) }
        flushClones()
    }

    package func restore(_ stored: SavedState, lastSeq: UInt64) {
        Reload(rules).restoreLate(stored, lastSeq: lastSeq)
        flushClones()
    }

    /// Interrupts every press, and ends or leaves all work. The effects that stop the commands follow.
    package func shutDown() {
        inputEnded()
        shutdown.finish()
        for device in devices { detach(device) }
    }

    // MARK: Results

    package var seq: UInt64 { rules.reporter.seq }
    package var scene: String { rules.buttons.scene }
    package var effectCount: Int { rules.reporter.effectCount + (rules.saves.isDue ? 1 : 0) }
    package var hasEffectsBeyondEvents: Bool { rules.reporter.hasEffectsBeyondEvents || rules.saves.isDue }
    package var lastingChanges: UInt64 { rules.saves.lastingChanges }
    /// It is as of the last `endMoment`. `lightChanges` rises whenever this may have changed.
    package var lights: [Light] { rules.readiness.lights }
    package var lightChanges: UInt64 { rules.readiness.lightChanges }

    package func takeEffects() -> [Effect] {
        var effects = rules.reporter.takeEffects()
        guard rules.saves.isDue else { return effects }
        let save = Snapshots(rules).take()
        effects.insert(.save(save), at: save.needs.contains(.writeFirst) ? 0 : effects.count)
        return effects
    }

    package func publish(_ body: Event.Body) { rules.reporter.publish(body) }

    package func status() -> [ButtonStatus] {
        let down = Set(rules.presses.all.compactMap(\.press.button))
        let stuck = Set(rules.stuck.all.compactMap(\.button))
        return zip(rules.buttons.all, rules.readiness.status()).map { button, plain in
            var status = plain
            status.isDown = down.contains(button)
            status.isStuck = stuck.contains(status.name)
            status.placement = rules.placements.placement(of: button)
            return status
        }
    }
}
