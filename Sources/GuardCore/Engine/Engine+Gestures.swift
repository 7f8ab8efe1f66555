/// `press`, its repeats, `release` and `hold`.
///
///     input    ‾‾|_______________________|‾‾‾‾‾‾
///     press      x     r   r   r   r
///     hold       [--------1s-------x                the longest fires when it is reached
///     hold       [--0.5s--)                   x     a shorter one at release, if no longer one was
///     release                                 x
extension Engine {
    func firePress(_ press: Press, of button: Button) {
        press.awaitedVerdicts = button.gestures.presses.count
        guard button.gestures.presses.isEmpty else { return fire(button.gestures.presses, for: press, of: button) }
        let lane = button.lanes.lane(for: press, at: now)
        let reasons = button.actions.compactMap { block(on: $0, in: lane)?.reason }
        if reasons.count == button.actions.count {
            press.withholding = reasons.map(press.withholding(for:)).min() ?? .always
        }
        forwardIfAllowed(press)
    }

    /// A `press` action has accepted the press, which may be over by now.
    func pressWasAccepted(_ press: Press, by action: Action, work: Work?) {
        if let settings = action.settings.repeats, press.phase != .ended {
            press.repeats.append((action, settings.next(after: now, forPressAt: press.began)))
            scheduleMilestone(of: press, of: action.button)
        }
        guard action === action.button.gestures.presses.first else { return }
        (press.isAccepted, press.work) = (true, work)
        if press.phase == .ended { fireRelease(of: press, interrupted: false) }
    }

    func fireRepeats(of press: Press) {
        for index in press.repeats.indices where press.repeats[index].next <= now {
            let action = press.repeats[index].action
            guard let settings = action.settings.repeats else { continue }
            press.repeats[index].next = settings.next(after: now, forPressAt: press.began)
            guard allowsRepeat(of: action) else { continue }
            var gesture = newGesture(for: press, of: action.button)
            gesture.isRepeat = true
            accept(gesture, of: action)
        }
    }

    /// What was started gets stopped, so no guard is asked.
    func fireRelease(of press: Press, interrupted: Bool) {
        guard let button = press.button, !button.gestures.releases.isEmpty else { return }
        var gesture = newGesture(for: press, of: button)
        gesture.isInterrupted = interrupted
        for action in button.gestures.releases {
            gesture.gap = action.noteGesture(at: now)
            accept(gesture, of: action)
        }
    }

    func reachHolds(of press: Press, of button: Button) {
        while let due = press.nextHold(of: button), due <= now {
            endTapRun(joinedBy: press, of: button)
            press.holdsReached += 1
            if press.holdsReached == button.gestures.holds.count {
                fire(button.gestures.holds[press.holdsReached - 1].actions, for: press, of: button)
            }
        }
    }

    /// The release of a press that counted has counted too.
    func released(_ press: Press, of button: Button, at cameUp: Moment) {
        guard press.contact?.isDrag != true else { return }
        if press.holdsReached == 0 {
            countTap(press, of: button, cameUp: cameUp)
        } else if press.holdsReached < button.gestures.holds.count {
            fire(button.gestures.holds[press.holdsReached - 1].actions, for: press, of: button)
        }
    }

    func newGesture(for press: Press, of button: Button) -> Gesture {
        Gesture(id: newID(), lane: button.lanes.lane(for: press, at: now), press: press, device: press.device)
    }

    private func fire(_ actions: [Action], for press: Press, of button: Button) {
        let gesture = newGesture(for: press, of: button)
        for action in actions { submit(gesture, to: action) }
    }
}
