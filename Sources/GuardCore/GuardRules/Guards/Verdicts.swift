import GuardModel

/// Gives each gesture its one verdict. Under `settle` and `gather` it waits here first.
///
///     gestures   x  x  x
///     settle     [--[--[----)
///     verdicts      s  s    x       superseded twice; the last goes to the guards, and stands for three
///
/// A verdict has two halves. Judging asks the guards and tells the `Forwarder`. Concluding starts timers and work and
/// publishes the event, and is a step of its own, so that the clone need not wait for it.
final class Verdicts {
    private struct Waiting {
        var gesture: Gesture
        let action: ActionID
        /// It is nil while it is gathered.
        let timer: Timers.Handle?
    }

    private struct Past {
        var gesture: Moment?
        var acceptance: Moment?
    }

    private let agenda: Agenda
    private let timers: Timers
    private let buttons: Buttons
    private let staleButtons: StaleButtons
    private let reporter: Reporter
    private let guards: Guards
    private let scopes: TimerScopes
    private let work: WorkTable
    private let commands: CommandSlots
    private let gate: DurableGate
    private let saves: Saves
    private let isLive: Bool
    private let forwarder: Forwarder
    private var waiting: Buffer<Waiting> = Buffer()
    /// They are listed by action.
    private var last: Buffer<Past> = Buffer()
    private var lastTriggered: (gesture: Gesture.ID, event: Event)?
    /// The triggers whose replies wait for the disk.
    private var unanswered: Set<Gesture.ID> = []

    init(
        _ shared: SharedOwners, guards: Guards, scopes: TimerScopes, work: WorkTable, commands: CommandSlots,
        gate: DurableGate, forwarder: Forwarder
    ) {
        self.commands = commands
        self.gate = gate
        saves = shared.saves
        isLive = shared.mode.isLive
        agenda = shared.agenda
        timers = shared.timers
        buttons = shared.buttons
        staleButtons = shared.staleButtons
        reporter = shared.reporter
        self.guards = guards
        self.scopes = scopes
        self.work = work
        self.forwarder = forwarder
    }

    var settlingCount: Int { waiting.count { $0.timer != nil } }

    func isWaiting(_ press: PressID) -> Bool {
        waiting.contains { $0.gesture.press?.id == press } || gate.isHolding { $0.press?.id == press }
    }

    func adopt(_ changes: Buttons.Changes) {
        for action in changes.newActions { last.put(Past(), at: action.value) }
    }

    // MARK: Judging

    @inline(__always)
    func submit(_ arriving: Gesture, to action: ActionID) {
        let gesture = noting(arriving, for: action)
        if buttons[action].settings.settle > .zero { settle(gesture, for: action) } else { judge(gesture, by: action) }
    }

    /// No input reaches a button that is out of the scene, but software can.
    func trigger(_ gesture: Gesture, of action: ActionID, force: Bool) {
        if force {
            judgeAgain(noting(gesture, for: action), by: action, isForced: true)
        } else if buttons[gesture.button].isInScene {
            submit(gesture, to: action)
        } else {
            dismiss(noting(gesture, for: action), of: action, as: .hidden)
        }
    }

    func result(ofTriggered gesture: Gesture.ID) -> TriggerResult {
        if let last = lastTriggered.take(), last.gesture == gesture { return .verdict(last.event) }
        guard gate.owesVerdict(to: gesture) else { return .waiting }
        unanswered.insert(gesture)
        return .saving(ticket: gesture)
    }

    /// For a gesture that has been noted already, and is past `settle`.
    func judgeAgain(_ gesture: Gesture, by action: ActionID, isForced: Bool) {
        guard isForced else { return judge(gesture, by: action) }
        if isDurable(action) && holdsForDisk(gesture, of: action, isForced: true) { return }
        agenda.add(.conclude(gesture, of: action, guards.obstacle(to: .force, of: action)))
    }

    func settled(_ action: ActionID, in scope: TimerScope) {
        if let gesture = takeSettling(for: action, in: scope) { judge(gesture, by: action) }
    }

    func judgeGathered(by action: ActionID) {
        if let gesture = takeGathered(for: action) { judge(gesture, by: action) }
    }

    func pressBecameDrag(_ id: PressID) {
        for index in waiting.indices where waiting[index].gesture.press?.id == id {
            waiting[index].gesture.press?.isDrag = true
        }
    }

    /// Rejects them as cancelled, in file order.
    func dropWaiting(_ selection: Selection) {
        func rank(_ one: Waiting) -> (Int, Int, Int, TimerScope) {
            let button = one.gesture.button
            let action = buttons[button].actions.firstIndex(of: one.action) ?? 0
            return (buttons[button].position, action, one.timer == nil ? 0 : 1, one.gesture.scope)
        }
        let dropped = waiting.indices.reversed().filter { selection.picks(waiting[$0].gesture) }.map(remove)
        for one in dropped.sorted(by: { rank($0) < rank($1) }) {
            agenda.add(.dismiss(one.gesture, of: one.action, .cancelled))
        }
    }

    private func noting(_ arriving: Gesture, for action: ActionID) -> Gesture {
        var gesture = arriving
        gesture.gap = last[action].gesture.map { timers.now - $0 }
        last[action].gesture = timers.now
        return gesture
    }

    @inline(__always)
    private func judge(_ gesture: Gesture, by action: ActionID) {
        if guards.gathers(action) { return gather(gesture, for: action) }
        if isDurable(action) && holdsForDisk(gesture, of: action, isForced: false) { return }
        var obstacle = guards.obstacle(to: gesture.press, of: action, in: gesture.scope, gesture: gesture.id)
        // A screen must not be dead while the daemon waits for another button's command.
        if obstacle?.cause == .stopping && onlyForwards(gesture, by: action) { obstacle = nil }
        agenda.add(.conclude(gesture, of: action, obstacle))
        tellForwarder(of: gesture, by: action, reason: obstacle?.cause.reason)
    }

    private func isDurable(_ action: ActionID) -> Bool { buttons[action].settings.isDurable && isLive }

    private func onlyForwards(_ gesture: Gesture, by action: ActionID) -> Bool {
        gesture.press?.source.isFiltered == true && !buttons[action].hasWork && !isDurable(action)
    }

    /// It returns false for a gesture that the guards reject.
    @inline(never)
    private func holdsForDisk(_ gesture: Gesture, of action: ActionID, isForced: Bool) -> Bool {
        if gate.putBehind(gesture, for: action, isForced: isForced) { return true }
        let obstacle =
            isForced
            ? guards.obstacle(to: .force, of: action)
            : guards.obstacle(to: gesture.press, of: action, in: gesture.scope, gesture: gesture.id)
        guard obstacle == nil else { return false }
        gate.hold(gesture, for: action, isForced: isForced)
        return true
    }

    @inline(never)
    private func settle(_ arriving: Gesture, for action: ActionID) {
        let gesture = supersede(takeSettling(for: action, in: arriving.scope), by: arriving, of: action)
        let timer = timers.set(.settled(action, gesture.scope), at: timers.now + buttons[action].settings.settle)
        waiting.append(Waiting(gesture: gesture, action: action, timer: timer))
        scopes.hold(for: gesture)
    }

    @inline(never)
    private func gather(_ arriving: Gesture, for action: ActionID) {
        if unanswered.remove(arriving.id) != nil { reporter.request(.answer(ticket: arriving.id, nil)) }
        let gesture = supersede(takeGathered(for: action), by: arriving, of: action)
        waiting.append(Waiting(gesture: gesture, action: action, timer: nil))
    }

    private func supersede(_ earlier: Gesture?, by arriving: Gesture, of action: ActionID) -> Gesture {
        guard let earlier else { return arriving }
        dismiss(earlier, of: action, as: .superseded)
        var gesture = arriving
        gesture.count += earlier.count
        return gesture
    }

    private func takeSettling(for action: ActionID, in scope: TimerScope) -> Gesture? {
        waiting.firstIndex { $0.action == action && $0.timer != nil && $0.gesture.scope == scope }.map(remove)?
            .gesture
    }

    private func takeGathered(for action: ActionID) -> Gesture? {
        waiting.firstIndex { $0.action == action && $0.timer == nil }.map(remove)?.gesture
    }

    private func remove(_ index: Int) -> Waiting {
        let removed = waiting.remove(at: index)
        if let timer = removed.timer {
            timers.cancel(timer)
            scopes.release(for: removed.gesture)
        }
        return removed
    }

    @inline(__always)
    private func tellForwarder(of gesture: Gesture, by action: ActionID, reason: Reason?) {
        if let press = gesture.press, buttons[action].settings.gesture == .press {
            forwarder.pressWasJudged(press, reason: reason, hasWork: buttons[action].hasWork)
        }
    }

    // MARK: Concluding

    @inline(never)
    func conclude(_ gesture: Gesture, of action: ActionID, _ obstacle: Obstacle?) {
        guards.gestureWasJudged(gesture, by: action, obstacle, at: timers.now)
        if let press = gesture.press, press.key == nil, press.source.isFiltered,
            buttons[action].settings.gesture == .press
        {
            agenda.add(.contactWasJudged(gesture, by: action, obstacle))
        }
        if let obstacle {
            return reject(gesture, of: action, guards.explain(obstacle, to: action, gesture: gesture.id))
        }
        let work = accept(gesture, of: action, after: nil)
        if buttons[action].settings.setScene != nil { agenda.add(.setScene(of: action)) }
        if let press = gesture.press, buttons[action].settings.gesture == .press,
            buttons[gesture.button].hasLaterGestures
        {
            agenda.add(.pressWasAccepted(press, by: action, work: work))
        }
    }

    func acceptRepeat(_ gesture: Gesture, of action: ActionID) {
        guard isDurable(action) else { return _ = accept(gesture, of: action, after: nil) }
        if !gate.isHolding(action) { gate.hold(gesture, for: action) }
    }

    func acceptStored(_ gesture: Gesture, of action: ActionID) {
        guard !gesture.isRepeat else { return _ = accept(gesture, of: action, after: nil) }
        tellForwarder(of: gesture, by: action, reason: nil)
        conclude(gesture, of: action, nil)
    }

    func acceptOwedRelease(_ gesture: Gesture, of action: ActionID, device: String?) {
        var verdict = reporter.verdict(on: gesture, of: action)
        verdict.device = device
        verdict.isInterrupted = true
        _ = work.begin(
            for: verdict, acceptance: announce(verdict, on: gesture), of: action, gesture: gesture, after: nil)
    }

    /// Its command starts once `leader` has.
    func acceptRelease(_ gesture: Gesture, of action: ActionID, after leader: WorkID?) {
        _ = accept(noting(gesture, for: action), of: action, after: leader)
        if buttons[action].settings.setScene != nil { agenda.add(.setScene(of: action)) }
    }

    /// Rejects a gesture that never reached the guards.
    func dismiss(_ gesture: Gesture, of action: ActionID, as reason: Reason) {
        withhold(gesture, of: action, as: reason)
        reject(gesture, of: action, Block(reason))
    }

    func withhold(_ gesture: Gesture, of action: ActionID, as reason: Reason) {
        if !gesture.isRepeat { tellForwarder(of: gesture, by: action, reason: reason) }
    }

    /// `action` is nil where a reload has removed it since, and with it the right to reveal anything.
    func rejectWithdrawn(_ gesture: Gesture, of action: ActionID?, as rejection: Verdict) {
        if let action { return reject(gesture, of: action, as: rejection) }
        var verdict = rejection
        verdict.code = nil
        verdict.key = nil
        answer(gesture, with: reporter.publish(.verdict(verdict)))
    }

    /// Rejects a press before it reaches any action.
    @inline(never)
    func reject(_ press: Press, as reason: Reason, gap: Interval?) {
        guard let button = press.button else { return }
        var verdict = reporter.verdict(on: button, press: press)
        verdict.block = Block(reason)
        // A bounce is part of the press before it.
        if isLive {
            verdict.isDelivered =
                reason == .chatter && press.source.access == .filter
                ? false : forwarder.delivers(press, isAccepted: false)
        }
        verdict.gap = gap
        verdict.sinceAccepted = buttons[button].actions.lazy.compactMap { self.last[$0].acceptance }.max().map {
            timers.now - $0
        }
        _ = reporter.announce(verdict, on: button, press: press)
    }

    private func accept(_ gesture: Gesture, of action: ActionID, after leader: WorkID?) -> WorkID? {
        last[action].acceptance = timers.now
        guards.actionWasAccepted(action, at: timers.now)
        var verdict = reporter.verdict(on: gesture, of: action)
        verdict.isDelivered = delivery(of: gesture, by: action, isAccepted: true)
        let acceptance = announce(verdict, on: gesture)
        if isDurable(action), let acceptance { saves.keep(acceptance) }
        return work.begin(for: verdict, acceptance: acceptance, of: action, gesture: gesture, after: leader)
    }

    private func reject(_ gesture: Gesture, of action: ActionID, _ block: Block) {
        var verdict = reporter.verdict(on: gesture, of: action)
        verdict.block = block
        verdict.isDelivered = delivery(of: gesture, by: action, isAccepted: false)
        reject(gesture, of: action, as: verdict)
    }

    private func reject(_ gesture: Gesture, of action: ActionID, as rejection: Verdict) {
        var verdict = rejection
        verdict.sinceAccepted = last[action].acceptance.map { timers.now - $0 }
        staleButtons.add(gesture.button)
        let seq = announce(verdict, on: gesture)?.seq
        guard let command = buttons[action].settings.onReject else { return }
        commands.run(
            Job(command, for: verdict, seq: seq),
            as: .onReject(button: verdict.button, action: buttons[action].settings.name))
    }

    private func delivery(of gesture: Gesture, by action: ActionID, isAccepted: Bool) -> Bool? {
        guard isLive, buttons[action].settings.gesture == .press, !gesture.isRepeat else { return nil }
        return gesture.press.flatMap { forwarder.delivers($0, isAccepted: isAccepted) }
    }

    private func announce(_ verdict: Verdict, on gesture: Gesture) -> Event? {
        guard let event = reporter.announce(verdict, on: gesture.button, press: gesture.press) else { return nil }
        if gesture.press == nil { answer(gesture, with: event) }
        return event
    }

    private func answer(_ gesture: Gesture, with event: Event) {
        lastTriggered = (gesture.id, event)
        if unanswered.remove(gesture.id) != nil { reporter.request(.answer(ticket: gesture.id, event)) }
    }
}
