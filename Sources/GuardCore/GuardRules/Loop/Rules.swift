import GuardModel

/// Puts the owners together, and runs the one loop that carries steps and timers to them.
///
///     Contacts -> Presses -> Gestures -> TapRuns -> Verdicts -> Guards -> WorkTable -> Reporter
///                    |                                 |
///                    '----------> Forwarder <----------'
///
/// An owner calls only those after it. Whatever goes back, or must wait its turn, is a `Step` on the agenda.
public final class Rules {
    public let buttons: Buttons
    public let placements: Placements
    public let contacts: Contacts
    public let stuck: StuckWatch
    public let idle: Idle
    public let presses: Presses
    public let forwarder: Forwarder
    public let sleep: Sleep
    public let reporter: Reporter
    public let readiness: Readiness
    public let saves: Saves
    public let switches: Switches
    public let screen: ScreenWaits
    let codes: ScannedCodes = ScannedCodes()
    let agenda: Agenda = Agenda()
    let timers: Timers
    let staleButtons: StaleButtons
    let lasting: LastingState
    let locks: Locks
    let listeners: Listeners
    let commands: CommandSlots
    let work: WorkTable
    let gate: DurableGate
    let ends: DurableEnds
    let scopes: TimerScopes
    let mashes: Mashes
    let guards: Guards
    let scenes: Scenes
    let verdicts: Verdicts
    let taps: TapRuns
    let gestures: Gestures
    let lifts: Lifts
    var corrections: Corrections = Corrections()

    public init(_ configuration: Configuration, mode: Mode, scene: String?, lastSeq: UInt64, now: Moment) {
        timers = Timers(now: now)
        buttons = Buttons(
            scene: scene.flatMap { configuration.scenes.contains($0) ? $0 : nil } ?? configuration.initialScene)
        reporter = Reporter(mode: mode, buttons: buttons, timers: timers, codes: codes, lastSeq: lastSeq)
        staleButtons = StaleButtons(buttons: buttons)
        saves = Saves(mode: mode)
        let shared = SharedOwners(
            mode: mode, agenda: agenda, timers: timers, buttons: buttons, staleButtons: staleButtons,
            reporter: reporter,
            saves: saves, codes: codes)
        lasting = LastingState(shared)
        locks = Locks(shared)
        listeners = Listeners(shared)
        commands = CommandSlots(shared)
        ends = DurableEnds(shared)
        work = WorkTable(shared, commands: commands, ends: ends)
        gate = DurableGate(shared)
        scopes = TimerScopes(shared)
        mashes = Mashes(shared)
        forwarder = Forwarder(shared)
        sleep = Sleep(shared, commands: commands)
        guards = Guards(
            shared, lasting: lasting, locks: locks, listeners: listeners, work: work, scopes: scopes, gate: gate)
        screen = ScreenWaits(shared, work: work, guards: guards)
        scenes = Scenes(shared, lasting: lasting, guards: guards)
        verdicts = Verdicts(
            shared, guards: guards, scopes: scopes, work: work, commands: commands, gate: gate, forwarder: forwarder)
        taps = TapRuns(shared, scopes: scopes)
        gestures = Gestures(
            shared, taps: taps, verdicts: verdicts, guards: guards, scopes: scopes, forwarder: forwarder)
        switches = Switches(shared, gestures: gestures, guards: guards)
        presses = Presses(
            shared, sleep: sleep, gestures: gestures, switches: switches, verdicts: verdicts, mashes: mashes,
            forwarder: forwarder)
        lifts = Lifts(shared, presses: presses, scenes: scenes, guards: guards)
        stuck = StuckWatch(shared, presses: presses, lifts: lifts, commands: commands)
        contacts = Contacts(shared, presses: presses, stuck: stuck, lifts: lifts, forwarder: forwarder)
        idle = Idle(shared, scenes: scenes, commands: commands)
        placements = Placements(buttons: buttons)
        readiness = Readiness(shared, guards: guards, lasting: lasting, work: work, switches: switches)
    }

    public var now: Moment { timers.now }
    public var present: Moment {
        get { max(timers.present, timers.now) }
        set { timers.present = newValue }
    }
    public var nextDeadline: Moment? { timers.next }
    /// Whether a payment or a ticket is under way.
    public var isWorkAwaited: Bool { work.isAnyAwaited || !gate.held.isEmpty }

    /// Tells `Presses` what an input did, and takes only the steps that the clone must wait for.
    @inline(__always)
    public func decide(_ input: (Presses) -> Void) {
        finishSteps()
        input(presses)
        while agenda.awaitsVerdict { takeStep() }
    }

    @inline(__always)
    public func finishSteps() {
        while !agenda.isEmpty { takeStep() }
    }

    /// Fires the first timer that is due by `limit`, at its own moment. With none, it moves the time to `limit`.
    public func fireTimer(dueBy limit: Moment) -> Bool {
        finishSteps()
        // The moment ends before the next timer is picked, because ending it can set one.
        if !staleButtons.isEmpty && now < min(timers.next ?? limit, limit) { endMoment() }
        guard let timer = timers.advance(towards: limit) else { return false }
        fire(timer)
        finishSteps()
        return true
    }

    /// The states of switches that have waited fire first, so that their buttons are never told to be ready.
    public func endMoment() {
        while switches.exist && switches.passNext() { finishSteps() }
        readiness.announce()
    }

    /// Makes the engine look at its devices then, in place of when the alarm was set for.
    public func set(_ alarm: inout ReaderAlarm, to moment: Moment?) {
        alarm.timer = timers.move(alarm.timer, to: moment, as: .readerDue)
    }

    /// Past the limit, older codes lose their timers.
    public func key(forCode text: String) -> Key {
        let key = codes.key(for: text)
        while let old = codes.surplus {
            dropWaiting(Selection(around: (0, .key(old))))
            scopes.forget(.key(old))
            codes.forget(old)
        }
        return key
    }

    /// Work that takes no time is over before the next input of the same frame.
    @inline(__always)
    public func fireTimersOfThisMoment() {
        while timers.isDue { _ = fireTimer(dueBy: now) }
    }

    /// Ends the device's mapped presses, and drops its gestures that wait.
    public func interruptAll(on device: DeviceID) {
        for held in presses.on(device) where held.press.button != nil {
            decide { $0.end(held.press.id, interrupted: true) }
        }
        dropWaiting(Selection(device: device))
    }

    func dropWaiting(_ selection: Selection) {
        finishSteps()
        agenda.add(.dropWaiting(selection))
        finishSteps()
    }

    /// What must hold whenever the rules are at rest.
    public func assertInvariants() {
        assert(agenda.isEmpty)
        assert(work.isConsistent)
        assert(forwarder.isConsistent(isUnderWay: presses.isUnderWay, isAwaited: verdicts.isWaiting))
        assert(scopes.holdCount <= verdicts.settlingCount + taps.count)
    }

    private func takeStep() {
        switch agenda.next() {
        case .pressIsGone(let press):
            contacts.pressIsGone(press)
            stuck.pressIsGone(press)
        case .contactWasJudged(let gesture, let action, let obstacle):
            lifts.contactWasJudged(gesture, by: action, obstacle)
        case .cut(let press):
            lifts.appMayClick(press)
            presses.cut(press)
            contacts.slides.pressEnded(press)
        case .holdWasReached(let press): presses.silenceKeys(ofChord: press)
        case .reachMilestones(let press): gestures.reachMilestones(of: press)
        case .pressWasAccepted(let press, let action, let work):
            gestures.pressWasAccepted(press, by: action, work: work)
        case .pressWasReleased(let press, let button, let holds, let cameUp):
            gestures.pressWasReleased(press, of: button, holdsReached: holds, cameUp: cameUp)
        case .offerState(let gesture, let action): switches.offer(gesture, to: action)
        case .countTap(let gesture, let cameUp): taps.count(gesture, cameUp: cameUp)
        case .reviewTapRun(let press, let button): taps.review(after: press, of: button)
        case .submit(let gesture, let action): verdicts.submit(gesture, to: action)
        case .conclude(let gesture, let action, let obstacle): verdicts.conclude(gesture, of: action, obstacle)
        case .judge(let gesture, let action, let isForced): verdicts.judgeAgain(gesture, by: action, isForced: isForced)
        case .acceptStored(let gesture, let action): verdicts.acceptStored(gesture, of: action)
        case .acceptRepeat(let gesture, let action): verdicts.acceptRepeat(gesture, of: action)
        case .acceptRelease(let gesture, let action, let leader):
            verdicts.acceptRelease(gesture, of: action, after: leader)
        case .dismiss(let gesture, let action, let reason): verdicts.dismiss(gesture, of: action, as: reason)
        case .withhold(let gesture, let action, let reason): verdicts.withhold(gesture, of: action, as: reason)
        case .rejectWithdrawn(let gesture, let action, let rejection):
            verdicts.rejectWithdrawn(gesture, of: action, as: rejection)
        case .judgeGathered(let action): verdicts.judgeGathered(by: action)
        case .dropWaiting(let selection):
            taps.drop(selection)
            verdicts.dropWaiting(selection)
            gate.withdraw { gesture, _, _ in selection.picks(gesture) ? .cancelled : nil }
        case .admitWork(let id, let leader): work.admit(id, after: leader)
        case .startWork(let id): work.start(id)
        case .finishWork(let id): work.finish(id)
        case .endWork(let id, let duration): work.end(id, after: duration)
        case .cancelWork(let id): work.cancel(id)
        case .passTurn(let action): work.passTurn(of: action)
        case .reviewScreenWaits: screen.review()
        case .pressClickedNothing(let press):
            mashes.forget(press)
            gate.withdraw { gesture, _, _ in gesture.press?.id == press ? .cancelled : nil }
            screen.pressClickedNothing(press)
        case .setScene(let action): buttons[action].settings.setScene.map(scenes.set)
        case .sceneChanged: idle.restart()
        case .announceForwarded(let button, let device): reporter.announceForwarded(by: button, on: device)
        case nil: break
        }
    }

    private func fire(_ timer: Timer) {
        switch timer {
        case .doubtOver(let press): contacts.believe(press)
        case .contactStuck(let press): stuck.contactIsDue(press)
        case .keyStuck(let key, let device): stuck.keyIsDue(key, on: device)
        case .lengthReached(let press): presses.checkLength(of: press)
        case .chatterOver(let press): presses.end(press, interrupted: false)
        case .milestone(let press): gestures.reachMilestones(of: press)
        case .tapRunOver(let button, let scope): gestures.closeTapRun(of: button, in: scope)
        case .settled(let action, let scope): verdicts.settled(action, in: scope)
        case .replayedWorkOver(let id): work.finish(id)
        case .ackOverdue(let id): work.abandon(id)
        case .recoveryDue(let id): work.recoveryIsDue(id)
        case .endOverdue(let id): ends.release(id)
        case .guardOver(let button): staleButtons.addWithSiblings(button)
        case .readerDue: break
        case .idle(let entry): idle.fire(entry)
        }
    }
}

public struct ReaderAlarm {
    fileprivate var timer: Timers.Handle = .none

    public init() {}
}

/// What nearly every owner needs.
struct SharedOwners {
    let mode: Mode
    let agenda: Agenda
    let timers: Timers
    let buttons: Buttons
    let staleButtons: StaleButtons
    let reporter: Reporter
    let saves: Saves
    let codes: ScannedCodes
}
