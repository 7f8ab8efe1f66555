import GuardModel

/// Turns presses into gestures: `press`, its repeats, `release` and `hold`. Taps are counted by `TapRuns`.
///
///     input    ‾‾|_______________________|‾‾‾‾‾‾
///     press      x     r   r   r   r
///     hold       [--------1s-------x                the longest fires when it is reached
///     hold       [--0.5s--)                   x     a shorter one at release, if no longer one was
///     release                                 x
final class Gestures {
    /// A press of a button that has gestures beyond a plain `press`.
    private struct Followed {
        var press: Press
        let button: ButtonID
        var isDown: Bool = true
        var isDoubted: Bool = false
        var counts: Bool = false
        /// Its key has become part of a chord, so it is no tap or hold.
        var isInChord: Bool = false
        var holdsReached: Int = 0
        /// The button's first `press` action accepted it.
        var owesRelease: Bool = false
        /// That action's work, which the release's command must not overtake.
        var work: WorkID?
        var timer: Timers.Handle = .none
    }

    private struct Repeat {
        let press: PressID
        let action: ActionID
        var next: Moment
    }

    private let agenda: Agenda
    private let timers: Timers
    private let buttons: Buttons
    private let saves: Saves
    private let reporter: Reporter
    private let taps: TapRuns
    private let verdicts: Verdicts
    private let guards: Guards
    private let scopes: TimerScopes
    private let forwarder: Forwarder
    private var followed: Buffer<Followed> = Buffer()
    private var repeats: Buffer<Repeat> = Buffer()
    private var lastID: Gesture.ID = 0

    init(
        _ shared: SharedOwners, taps: TapRuns, verdicts: Verdicts, guards: Guards, scopes: TimerScopes,
        forwarder: Forwarder
    ) {
        agenda = shared.agenda
        timers = shared.timers
        buttons = shared.buttons
        saves = shared.saves
        reporter = shared.reporter
        self.taps = taps
        self.verdicts = verdicts
        self.guards = guards
        self.scopes = scopes
        self.forwarder = forwarder
    }

    var owedReleases: [OwedRelease] {
        followed.filter { $0.owesRelease }.flatMap { one in
            let names = reporter.verdict(on: one.button, press: one.press)
            return buttons[one.button].releaseActions.map {
                OwedRelease(button: names.button, action: buttons[$0].settings.name, device: names.device)
            }
        }
    }

    func fromSoftware(on button: ButtonID) -> Gesture { newGesture(nil, of: button, in: .shared) }

    func pressBegan(_ press: Press) {
        guard let button = press.button, buttons[button].hasLaterGestures else { return }
        followed.append(Followed(press: press, button: button))
    }

    func pressCounted(_ press: Press) {
        guard let button = press.button else { return }
        let gesture = newGesture(press, of: button)
        let count = buttons[button].pressActions.count
        if count == 0 {
            forwarder.pressCounted(press, withholding: withholding(of: press, by: button, in: gesture.scope))
        } else {
            forwarder.pressCounted(press, awaitedVerdicts: count)
            verdicts.submit(gesture, to: buttons[button].pressActions[0])
            for index in 1..<count { agenda.add(.submit(gesture, to: buttons[button].pressActions[index])) }
        }
        guard let index = index(of: press.id) else { return }
        followed[index].counts = true
        agenda.add(.reachMilestones(press.id))
    }

    /// A `press` action has accepted the press, which may be over by now.
    func pressWasAccepted(_ press: Press, by action: ActionID, work: WorkID?) {
        let button = buttons[action].button
        let isFirst = action == buttons[button].pressActions.first
        guard let index = index(of: press.id) else {
            if isFirst { fireRelease(of: press, on: button, after: work, interrupted: false) }
            return
        }
        if let beat = buttons[action].settings.repeats {
            repeats.append(
                Repeat(press: press.id, action: action, next: beat.next(after: timers.now, forPressAt: press.began)))
            scheduleMilestone(of: index)
        }
        guard isFirst else { return }
        followed[index].owesRelease = true
        followed[index].work = work
        if !buttons[button].releaseActions.isEmpty { saves.request() }
    }

    func pressJoinedChord(_ id: PressID) {
        if let index = index(of: id) { followed[index].isInChord = true }
    }

    func inputCameUp(_ id: PressID) {
        if let index = index(of: id) { followed[index].isDown = false }
    }

    func inputCameBack(_ id: PressID) {
        guard let index = index(of: id) else { return }
        followed[index].isDown = true
        if followed[index].counts { agenda.add(.reachMilestones(id)) }
    }

    func setDoubted(_ id: PressID, _ isDoubted: Bool) {
        guard let index = index(of: id) else { return }
        followed[index].isDoubted = isDoubted
        if followed[index].counts && !isDoubted { agenda.add(.reachMilestones(id)) }
    }

    func pressBecameDrag(_ press: Press) {
        guard let button = press.button else { return }
        reporter.announceDrag(on: button, of: press.device)
        if let index = index(of: press.id) {
            followed[index].press = press
            if followed[index].holdsReached == 0 { _ = taps.finishRun(joinedBy: press, of: followed[index].button) }
        }
        verdicts.pressBecameDrag(press.id)
        scopes.forgetSpot(of: press.id)
    }

    /// `cameUp` is nil for a press that was interrupted.
    func pressEnded(_ id: PressID, cameUp: Moment?) {
        guard let index = index(of: id) else { return }
        let ended = followed.remove(at: index)
        timers.cancel(ended.timer)
        repeats.removeAll { $0.press == id }
        if ended.owesRelease {
            fireRelease(of: ended.press, on: ended.button, after: ended.work, interrupted: cameUp == nil)
        }
        if let cameUp, ended.counts, !ended.press.isDrag, !ended.isInChord {
            agenda.add(
                .pressWasReleased(ended.press, of: ended.button, holdsReached: ended.holdsReached, cameUp: cameUp))
        }
        if buttons[ended.button].mostTaps > 1 { agenda.add(.reviewTapRun(after: ended.press, of: ended.button)) }
    }

    /// The release of a press that counted has counted too.
    func pressWasReleased(_ press: Press, of button: ButtonID, holdsReached: Int, cameUp: Moment) {
        if holdsReached == 0 {
            if buttons[button].mostTaps > 0 { taps.tapped(newGesture(press, of: button), cameUp: cameUp) }
        } else if holdsReached < buttons[button].holdTimes.count {
            fireHold(holdsReached, of: press, on: button)
        }
    }

    func dropWaiting(around press: Press) {
        guard let button = press.button else { return }
        let scope = scopes.scope(of: press, on: button)
        agenda.add(.dropWaiting(Selection(button: button, device: press.device, around: (press.id, scope))))
    }

    /// Fires one hold or repeat that is due, and comes back for the next. While the input is up, they wait.
    func reachMilestones(of id: PressID) {
        guard let index = index(of: id), followed[index].isDown else { return }
        let press = followed[index].press
        let button = followed[index].button
        if let due = nextHold(of: index), due <= timers.now {
            if followed[index].holdsReached > 0 || !taps.finishRun(joinedBy: press, of: button) {
                followed[index].holdsReached += 1
                let reached = followed[index].holdsReached
                if reached == 1 && buttons[button].onlyHolds { agenda.add(.holdWasReached(id)) }
                if reached == buttons[button].holdTimes.count { fireHold(reached, of: press, on: button) }
            }
        } else if let due = repeats.firstIndex(where: { $0.press == id && $0.next <= timers.now }) {
            fireRepeat(due, of: press, on: button)
        } else {
            return scheduleMilestone(of: index)
        }
        agenda.add(.reachMilestones(id))
    }

    /// A press that may yet be a tap keeps the run open.
    func closeTapRun(of button: ButtonID, in scope: TimerScope) {
        let isKeptOpen = followed.contains { other in
            other.button == button && other.holdsReached == 0 && !other.press.isDrag && !other.isInChord
                && taps.isRun(of: button, in: scope, joinedBy: other.press)
                && scopes.scope(of: other.press, on: button) == scope
        }
        if !isKeptOpen { taps.finishRun(of: button, in: scope) }
    }

    /// A button with no `press` action forwards a press unless all its actions are blocked.
    private func withholding(of press: Press, by button: ButtonID, in scope: TimerScope) -> Forwarder.Withholding {
        // A switch's state is never rejected, but waits.
        var weakest: Forwarder.Withholding = buttons[button].isSwitch ? .none : .always
        for action in buttons[button].actions {
            let reason = guards.obstacle(to: press, of: action, in: scope)?.cause.reason
            weakest = min(
                weakest,
                reason.map { Forwarder.Withholding(for: $0, of: press, hasWork: buttons[action].hasWork) } ?? .none)
        }
        return weakest
    }

    private func fireHold(_ number: Int, of press: Press, on button: ButtonID) {
        let gesture = newGesture(press, of: button)
        let after = buttons[button].holdTimes[number - 1]
        for action in buttons[button].actions
        where buttons[action].settings.gesture == .hold && buttons[action].settings.holdTime == after {
            agenda.add(.submit(gesture, to: action))
        }
    }

    private func fireRepeat(_ index: Int, of press: Press, on button: ButtonID) {
        let action = repeats[index].action
        guard let beat = buttons[action].settings.repeats,
            case let next = beat.next(after: timers.now, forPressAt: press.began), next > timers.now
        else {
            // The clock has run out of numbers.
            repeats.remove(at: index)
            return
        }
        repeats[index].next = next
        guard guards.allowsRepeat(of: action) else { return }
        var gesture = newGesture(press, of: button, in: .shared)
        gesture.isRepeat = true
        agenda.add(.acceptRepeat(gesture, of: action))
    }

    /// What was started gets stopped, so no guard is asked.
    private func fireRelease(of press: Press, on button: ButtonID, after work: WorkID?, interrupted: Bool) {
        var gesture = newGesture(press, of: button, in: .shared)
        gesture.isInterrupted = interrupted
        if !buttons[button].releaseActions.isEmpty { saves.request() }
        for action in buttons[button].releaseActions { agenda.add(.acceptRelease(gesture, of: action, after: work)) }
    }

    private func nextHold(of index: Int) -> Moment? {
        let button = followed[index].button
        let reached = followed[index].holdsReached
        guard reached < buttons[button].holdTimes.count, !followed[index].press.isDrag, !followed[index].isDoubted,
            !followed[index].isInChord
        else { return nil }
        return followed[index].press.began + buttons[button].holdTimes[reached]
    }

    private func scheduleMilestone(of index: Int) {
        let id = followed[index].press.id
        var next = nextHold(of: index)
        for at in repeats.indices where repeats[at].press == id {
            let repeating = repeats[at]
            next = min(repeating.next, next ?? repeating.next)
        }
        followed[index].timer = timers.move(followed[index].timer, to: next, as: .milestone(id))
    }

    private func newGesture(_ press: Press, of button: ButtonID) -> Gesture {
        newGesture(press, of: button, in: scopes.scope(of: press, on: button))
    }

    func newGesture(_ press: Press?, of button: ButtonID, in scope: TimerScope) -> Gesture {
        lastID += 1
        return Gesture(id: lastID, press: press, scope: scope, button: button)
    }

    private func index(of id: PressID) -> Int? { followed.indices.first { followed[$0].press.id == id } }
}
