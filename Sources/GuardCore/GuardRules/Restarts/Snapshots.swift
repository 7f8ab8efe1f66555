import GuardModel

/// Gathers from the owners what must outlive the daemon, and gives it back to them at the next start.
public struct Snapshots {
    /// A shorter timer is stored only at a stop, since a write for each press would wear the disk.
    static let shortestKept: Interval = .seconds(2)

    private let rules: Rules

    public init(_ rules: Rules) { self.rules = rules }

    /// The timers that run, and that must outlive a restart or their action's absence.
    var timers: [SavedTimer] {
        var running: [SavedTimer] = []
        for button in rules.buttons.all {
            for action in rules.buttons[button].actions where rules.saves.isLast || rules.guards.keepsTimers(of: action)
            {
                running += timers(of: action)
            }
        }
        return running
    }

    public func take() -> Save {
        var state = rules.lasting.saved
        state.timers = state.timers.filter { $0.end > rules.now } + timers
        state.locks = rules.locks.timed
        let work = rules.work.all
        state.releases = Set(rules.gestures.owedReleases + work.compactMap { $0.owedRelease })
        state.work = work.compactMap { $0.saved(at: rules.now) }
        let promised = rules.gate.held.map { add($0, to: &state) }
        return rules.saves.take(state, promising: promised + rules.ends.promised)
    }

    /// It is called once, when the stored state has been read. That may be long after the start.
    public func restore(_ stored: SavedState) {
        let outlines = rules.lasting.saved.outlines.filter { $0.inputs != nil }
        var state = Succession(from: stored.knownOutlines(given: outlines), to: outlines).follow(stored)
        let undone = rules.corrections.undone(in: state)
        rules.corrections.apply(to: &state)
        rules.saves.isStateKnown = true
        rules.lasting.merge(state, undone: undone)
        restoreReturnedTimers()
        state.acceptances.forEach(restore)
        state.locks.forEach(rules.locks.restore)
        rules.work.restore(state.work)
        rules.guards.stateWasRestored()
        for owed in state.releases.sorted(by: { ($0.button, $0.action) < ($1.button, $1.action) }) {
            guard let action = rules.buttons.action(named: owed.action, ofButtonNamed: owed.button),
                rules.buttons[action].isRelease
            else { continue }
            let gesture = rules.gestures.fromSoftware(on: rules.buttons[action].button)
            rules.verdicts.acceptOwedRelease(gesture, of: action, device: owed.device)
        }
        // Its moments may now be those of another boot.
        rules.saves.request()
    }

    func restoreReturnedTimers() {
        for timer in rules.lasting.takeReturnedTimers().sorted(by: { $0.end < $1.end }) {
            guard let action = rules.buttons.action(named: timer.action, ofButtonNamed: timer.button) else { continue }
            rules.guards.restore(timer, of: action)
        }
    }

    /// The last run may have accepted it, so it uses up what any acceptance does.
    private func restore(_ saved: SavedAcceptance) {
        guard let action = rules.buttons.action(named: saved.action, ofButtonNamed: saved.button) else { return }
        let button = rules.buttons[action].button
        let gesture = rules.gestures.newGesture(
            nil, of: button, in: rules.scopes.restoreScope(at: saved.place, of: button))
        let moment = min(saved.time, rules.now)
        if !saved.isRepeat { rules.guards.gestureWasJudged(gesture, by: action, nil, at: moment) }
        rules.guards.actionWasAccepted(action, at: moment)
    }

    private func timers(of action: ActionID) -> [SavedTimer] {
        let scoped = rules.scopes.running(of: action).flatMap { place, timers in
            [
                timer(.cooldown, of: action, place, timers.cooldownEnd),
                timer(.quiet, of: action, place, timers.quietEnd),
            ]
        }
        let acceptances = [SavedTimer.Kind.limit, .sharedLimit].flatMap { kind in
            rules.guards.recentAcceptances(of: action, for: kind).map {
                timer(kind, of: action, .whole, $0 + rules.buttons[action].settings.length(of: kind))
            }
        }
        return (scoped + acceptances).compactMap { $0 }
    }

    private func timer(_ kind: SavedTimer.Kind, of action: ActionID, _ place: SavedTimer.Place, _ end: Moment)
        -> SavedTimer?
    {
        let settings = rules.buttons[action].settings
        // The next run judges the presses since this one's end, such as the second half of a double press.
        guard end > rules.now, settings.keeps(kind) || (rules.saves.isLast && place == .whole) else { return nil }
        return SavedTimer(
            button: rules.buttons[rules.buttons[action].button].settings.name, action: settings.name, kind: kind,
            place: place, end: end, length: settings.length(of: kind))
    }

    /// Adds the gesture as one that may have been accepted, and returns that acceptance.
    private func add(_ held: DurableGate.Held, to state: inout SavedState) -> Event {
        let verdict = rules.reporter.verdict(on: held.gesture, of: held.action)
        let told = rules.reporter.revealing(verdict, on: held.gesture.button, press: held.gesture.press)
        let event = Event(seq: held.seq, time: held.since, body: .verdict(told))
        state.acceptances.append(
            SavedAcceptance(
                button: verdict.button, action: rules.buttons[held.action].settings.name,
                place: rules.scopes.place(of: held.gesture), time: held.since, isRepeat: held.gesture.isRepeat))
        var work = rules.work.draft(for: verdict, acceptance: event, of: held.action, gesture: held.gesture)
        work?.stage = .started(held.since)
        if let saved = work?.saved(at: rules.now) { state.work.append(saved) }
        return event
    }
}

extension SavedState {
    /// Earlier releases stored no outlines. There, a button's one used action is taken for its one present action.
    fileprivate func knownOutlines(given present: [ButtonOutline]) -> [ButtonOutline] {
        guard outlines.isEmpty else { return outlines }
        return present.map { button in
            guard button.actions.count == 1, let used = uses[button.name], used.count == 1 else { return button }
            let actions = zip(used.keys, button.actions).map {
                ButtonOutline.Action(name: $0, gesture: $1.gesture, isEnabled: $1.isEnabled, isRationed: $1.isRationed)
            }
            return ButtonOutline(
                name: button.name, inputs: button.inputs, scenes: button.scenes, group: button.group, actions: actions)
        }
    }
}

extension ActionSettings {
    func length(of kind: SavedTimer.Kind) -> Interval {
        switch kind {
        case .cooldown: cooldown
        case .quiet: quiet
        case .limit: limit?.window ?? .zero
        case .sharedLimit: sharedLimit?.window ?? .zero
        }
    }

    /// A timer this long is there to ration something, so a crash just after the press must not free it.
    var isQuota: Bool { !isDurable && max(cooldown, length(of: .limit), length(of: .sharedLimit)) >= .seconds(60) }

    func keeps(_ kind: SavedTimer.Kind) -> Bool { length(of: kind) > (isDurable ? .zero : Snapshots.shortestKept) }
}
