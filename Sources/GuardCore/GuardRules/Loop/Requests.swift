import GuardModel

/// What clients, and the commands that end, ask of the rules. Each is over when it returns.
public struct Requests {
    private let rules: Rules

    public init(_ rules: Rules) { self.rules = rules }

    /// Nil gives the buttons back to what the configuration says.
    public func setEnabled(_ isEnabled: Bool?, _ scope: Scope) throws(Refusal) {
        if isEnabled != false, rules.lasting.forgetAbsent(scope) { return }
        let chosen = try buttons(in: scope)
        rules.lasting.setEnabled(isEnabled, chosen, in: scope)
        if isEnabled != false { correct(chosen) { $0.wereEnabled($1, in: scope) } }
        rules.gate.withdraw { _, action, _ in rules.lasting.isEnabled(action) ? nil : .cancelled }
        rules.finishSteps()
        chosen.forEach(rules.staleButtons.add)
        for button in chosen
        where !rules.buttons[button].actions.contains(where: {
            rules.lasting.isEnabled($0) && !rules.buttons[$0].isRelease
        }) {
            cancel(button, runningToo: false)
            rules.guards.disarm(button)
        }
    }

    /// It also reaches the work of an action, button or group that a reload has taken away.
    public func reset(_ scope: Scope) throws(Refusal) {
        let hasStrays = rules.work.hasStrays(in: scope)
        let chosen = hasStrays ? rules.buttons.buttons(in: scope) ?? [] : try buttons(in: scope)
        for button in chosen {
            cancel(button, runningToo: true)
            rules.scopes.clear(button)
            rules.lifts.clear(button)
            rules.mashes.clear(button)
            rules.guards.reset(button)
            rules.staleButtons.add(button)
        }
        rules.work.cancelStrays(in: scope)
        rules.finishSteps()
        if let first = chosen.first { rules.staleButtons.addWithSiblings(first) }
        rules.locks.lift(from: scope, timedOnly: true)
        rules.lasting.forgetUses(of: chosen)
        correct(chosen) { $0.wereReset($1) }
    }

    /// Without a duration the lock lasts until `clientLeft`.
    public func lock(_ scope: Scope, for duration: Interval?, client: ClientID) throws(Refusal) {
        let chosen = try buttons(in: scope)
        try rules.locks.add(scope, for: duration, client: client)
        chosen.forEach(rules.staleButtons.add)
        rules.gate.withdraw { gesture, _, isForced in !isForced && chosen.contains(gesture.button) ? .locked : nil }
        rules.finishSteps()
    }

    /// Whether a lock or a placement lasts for as long as the client stays.
    public func isAnythingHeld(by client: ClientID) -> Bool {
        rules.locks.hasUntimed(of: client) || rules.placements.isAnyHeld(by: client)
    }

    /// Lifts every lock from those buttons, whoever set it.
    public func unlock(_ scope: Scope) throws(Refusal) {
        let chosen = try buttons(in: scope)
        chosen.forEach(rules.staleButtons.add)
        rules.locks.lift(from: scope, timedOnly: false)
        correct(chosen) { $0.wereUnlocked($1) }
    }

    public func trigger(_ name: String, action actionName: String?, force: Bool, isPrivileged: Bool)
        throws(Refusal) -> TriggerResult
    {
        guard let button = rules.buttons.button(named: name) else { throw .unknownButton(name) }
        guard isPrivileged || rules.buttons[button].settings.allowsTrigger else {
            throw .triggerNotAllowed(button: name)
        }
        guard isPrivileged || !force || rules.buttons[button].settings.allowsForce else {
            throw .forceNotAllowed(button: name)
        }
        let named = actionName.map { rules.buttons.action(named: $0, of: button) }
        guard let action = named ?? rules.buttons[button].actions.first else {
            throw .unknownAction(actionName ?? "", button: name)
        }
        var gesture = rules.gestures.fromSoftware(on: button)
        if rules.buttons[action].settings.gesture == .change { gesture.state = rules.switches.isOn(button) }
        rules.verdicts.trigger(gesture, of: action, force: force)
        rules.finishSteps()
        let result = rules.verdicts.result(ofTriggered: gesture.id)
        if let state = gesture.state, let verdict = result.event?.verdict, verdict.block == nil {
            rules.switches.stateWasTriggered(state, of: action)
        }
        return result
    }

    /// It returns false if no such work awaits an acknowledgement. `instance` names an earlier run.
    public func acknowledge(_ seq: UInt64, of instance: String? = nil, succeeded: Bool) -> Bool {
        defer { rules.finishSteps() }
        if rules.work.acknowledge(seq, of: instance, succeeded: succeeded) { return true }
        guard !rules.saves.isStateKnown, rules.corrections.wasAcknowledged(seq, succeeded: succeeded) else {
            return false
        }
        rules.saves.noteLastingChange(.sync)
        return true
    }

    /// The acceptances that await an acknowledgement, oldest first.
    public var unacknowledged: [(acceptance: Event, run: EarlierRun?)] {
        rules.work.all.compactMap { work in work.ack?.isByScreen != false ? nil : work.acceptance.map { ($0, work.run) }
        }
    }

    /// The buttons that a request has disabled, and that the configuration no longer has.
    public var disabledAndAbsent: [String] { rules.lasting.disabledAndAbsent }

    /// What has waited for the disk goes on, in the order of its numbers.
    public func stateWasSaved(_ answer: Save.Answer) {
        while true {
            let acceptance = rules.gate.firstSeq(within: answer)
            if let end = rules.ends.first(within: answer), end.seq < acceptance ?? .max {
                rules.ends.release(end.work)
            } else if acceptance != nil {
                rules.gate.passFirst(isSynced: answer.isSynced)
            } else {
                break
            }
            rules.finishSteps()
        }
        rules.gate.stateWasSaved(answer)
        rules.work.stateWasSaved(answer)
        rules.finishSteps()
    }

    /// `exit` is nil for a command that could not start.
    public func commandEnded(_ id: Job.ID, exit: Int?, timedOut: Bool, complaint: Complaint? = nil) {
        rules.commands.errandEnded(id)
        rules.work.commandEnded(id, exit: exit, timedOut: timedOut, complaint: complaint)
        rules.finishSteps()
    }

    public func requestScene(_ name: String) throws(Refusal) {
        guard rules.buttons.scenes.contains(name) else { throw .unknownScene(name) }
        rules.scenes.set(name)
        rules.finishSteps()
    }

    /// It holds until `clientLeft`.
    public func place(_ name: String, _ placement: Placement, client: ClientID) throws(Refusal) {
        guard let button = rules.buttons.button(named: name) else { throw .unknownButton(name) }
        guard rules.buttons[button].settings.isMovable else { throw .notMovable(button: name) }
        rules.placements.place(button, placement, client: client)
    }

    /// Without a name, every entry that has `wake` is meant.
    public func setAsleep(_ isAsleep: Bool, device name: String?) throws(Refusal) {
        try rules.sleep.setAsleep(isAsleep, entry: name)
    }

    /// Replaces the client's earlier subscription. Nil for `names` means every button.
    public func subscribe(_ client: ClientID, to names: Set<String>?, acknowledges: Bool) throws(Refusal) {
        if let unknown = names?.filter({ rules.buttons.button(named: $0) == nil }).min() {
            throw .unknownButton(unknown)
        }
        if acknowledges { rules.listeners.add(client, for: names) } else { rules.listeners.remove(client) }
    }

    /// Its unacknowledged work goes on: a crash must not free a payment button.
    public func clientLeft(_ client: ClientID) {
        rules.listeners.remove(client)
        rules.placements.clientLeft(client)
        if rules.locks.clientLeft(client) { rules.staleButtons.addAll() }
    }

    /// While `learn` listens, every button that has a command or an acknowledgement is locked.
    public func setLearning(_ isLearning: Bool) {
        rules.locks.isLearning = isLearning
        rules.commands.isLearning = isLearning
        rules.staleButtons.addAll()
    }

    public func setDesktop(isPresent: Bool) { rules.screen.setHelper(isPresent: isPresent) }

    public func controlWasSighted(_ sighting: Sighting, for work: UInt64) {
        rules.screen.take(sighting, for: work)
        rules.finishSteps()
    }

    /// For a driver whose effects are piling up. Gestures are then rejected as busy.
    public func setCongested(_ isCongested: Bool) { rules.work.setCongested(isCongested) }

    private func correct(_ chosen: [ButtonID], _ note: (inout Corrections, [String]) -> Void) {
        if !rules.saves.isStateKnown { note(&rules.corrections, chosen.map { rules.buttons[$0].settings.name }) }
    }

    private func cancel(_ button: ButtonID, runningToo: Bool) {
        rules.dropWaiting(Selection(button: button))
        rules.work.cancel(of: button, runningToo: runningToo)
        rules.finishSteps()
    }

    private func buttons(in scope: Scope) throws(Refusal) -> [ButtonID] {
        if let chosen = rules.buttons.buttons(in: scope) { return chosen }
        switch scope {
        case .button(let name): throw .unknownButton(name)
        case .group(let name): throw .unknownGroup(name)
        case .all: return []
        }
    }
}
