import GuardModel

/// Buttons that block each other.
///
///     a          x
///     a's work   [------)
///     cooldown   [---------)
///     b              x   x   x      rejected as sibling twice, then accepted
final class Groups {
    private let timers: Timers
    private let buttons: Buttons
    private let staleButtons: StaleButtons
    private let lasting: LastingState
    private let work: WorkTable
    private let gate: DurableGate
    /// By group, the actions that may be blocking. An idle member costs a press nothing.
    private var engaged: Buffer<[ActionID]> = Buffer()
    /// They are listed by action. It is one for all of a button's keys and spots.
    private var cooldownEnds: Buffer<Moment> = Buffer()

    init(_ shared: SharedOwners, lasting: LastingState, work: WorkTable, gate: DurableGate) {
        timers = shared.timers
        buttons = shared.buttons
        staleButtons = shared.staleButtons
        self.lasting = lasting
        self.work = work
        self.gate = gate
    }

    /// Until when its siblings block the action.
    @inline(never)
    func end(on action: ActionID, gesture: Gesture.ID) -> Moment {
        work.stray(blocking: action) == nil ? longestBlock(on: action, gesture: gesture).end : .never
    }

    /// The name of the button that blocks the action. Work that a reload has parted from its action still counts.
    func blocker(of action: ActionID, gesture: Gesture.ID) -> String? {
        work.stray(blocking: action).flatMap(work.button)
            ?? longestBlock(on: action, gesture: gesture).button.map { buttons[$0].settings.name }
    }

    func cooldownEnd(of action: ActionID) -> Moment { cooldownEnds[action] }

    /// It returns false if that changes nothing.
    @discardableResult
    func prolongCooldown(of action: ActionID, to end: Moment) -> Bool {
        guard let group = buttons[buttons[action].button].group, end > max(cooldownEnds[action], timers.now) else {
            return false
        }
        cooldownEnds[action] = end
        engage(action, in: group)
        return true
    }

    func clearCooldown(of action: ActionID) { cooldownEnds[action] = .longAgo }

    func actionWasAccepted(_ action: ActionID) {
        let button = buttons[action].button
        guard let group = buttons[button].group else { return staleButtons.add(button) }
        engage(action, in: group)
        staleButtons.addWithSiblings(
            button,
            areAffected: buttons[action].hasWork || hasUsedOnce(action) || isCoolingDown(action)
                || buttons[action].settings.sharedLimit != nil)
    }

    func adopt(_ changes: Buttons.Changes) {
        for action in changes.newActions { cooldownEnds.put(.longAgo, at: action.value) }
        for (action, before) in changes.changedActions {
            cooldownEnds[action].follow(from: before.cooldown, to: buttons[action].settings.cooldown, now: timers.now)
        }
        engageAll()
    }

    /// The members that block nothing drop out at the next press.
    func engageAll() {
        engaged.removeAll()
        for group in 0..<buttons.groupCount {
            engaged.append(buttons.members(of: GroupID(group)).flatMap { buttons[$0].actions })
        }
    }

    private func engage(_ action: ActionID, in group: GroupID) {
        if !engaged[group].contains(action) { engaged[group].append(action) }
    }

    private func hasUsedOnce(_ action: ActionID) -> Bool {
        buttons[action].settings.once && lasting.uses(of: action) > 0
    }

    private func isCoolingDown(_ action: ActionID) -> Bool { timers.now < cooldownEnds[action] }

    private func longestBlock(on action: ActionID, gesture: Gesture.ID) -> (end: Moment, button: ButtonID?) {
        let button = buttons[action].button
        var longest: (end: Moment, button: ButtonID?) = (.longAgo, nil)
        guard let group = buttons[button].group else { return longest }
        let sharesLine = buttons[button].settings.groupWhileBusy != .reject
        if !gate.held.isEmpty, !sharesLine || buttons[action].settings.sharedLimit != nil,
            let sibling = gate.blocker(of: action, in: group, gesture: gesture)
        {
            return (.never, sibling)
        }
        guard !engaged[group].isEmpty else { return longest }
        engaged[group].removeAll { !work.isBusy($0) && !hasUsedOnce($0) && !isCoolingDown($0) }
        for other in engaged[group] where other != action {
            let sibling = buttons[other].button
            if (!sharesLine && work.isBusy(other, besides: gesture)) || (sibling != button && hasUsedOnce(other)) {
                return (.never, sibling)
            }
            if !sharesLine && sibling != button && cooldownEnds[other] > longest.end {
                longest = (cooldownEnds[other], sibling)
            }
        }
        return longest
    }
}
