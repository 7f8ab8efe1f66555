/// The life of a press, under `chatter` and `min_press`.
///
///     input      ‾‾|____|‾|_______|‾‾‾‾‾‾‾‾‾‾
///     min_press    [--)
///     chatter           [-x       [----)
///     press           counts           ends
extension Engine {
    func begin(_ press: Press) {
        // Work that takes no time is over before the next input of the same frame.
        advance(to: now)
        press.device.presses.append(press)
        press.button?.pressesUnderWay += 1
        if swallowsPress(on: press.device) {
            press.isSwallowed = true
            reject(press, as: .asleep, gap: nil)
        } else if press.button == nil {
            press.counts = true
            forwardIfAllowed(press)
        }
        reachMilestones(of: press)
    }

    func lift(_ press: Press) {
        guard press.phase == .down else { return }
        press.phase = .up(since: now)
        if press.chatter == .zero { return end(press, interrupted: false) }
        press.releaseDeadline = deadlines.set(at: now + press.chatter) { $0.end(press, interrupted: false) }
    }

    /// The input came back inside the `chatter` window.
    func resume(_ press: Press) {
        guard let since = press.upSince else { return }
        deadlines.cancel(press.releaseDeadline)
        press.phase = .down
        reject(press, as: .chatter, gap: now - since)
        reachMilestones(of: press)
    }

    /// Ends a press that nobody released, and drops what waits in its lane.
    func interrupt(_ press: Press) {
        end(press, interrupted: true)
        guard let button = press.button else { return }
        dropWaitingGestures(of: button) { $0.device === press.device }
    }

    func end(_ press: Press, interrupted: Bool) {
        guard press.phase != .ended else { return }
        press.phase = .ended
        deadlines.cancel(press.releaseDeadline)
        deadlines.cancel(press.nextMilestone)
        press.device.presses.removeAll { $0 === press }
        press.button?.pressesUnderWay -= 1
        forwardRelease(of: press)
        if !interrupted && !press.counts && !press.isSwallowed { reject(press, as: .tooShort, gap: nil) }
    }

    /// Fires what has fallen due. What falls due while the input is up waits for it to come back.
    private func reachMilestones(of press: Press) {
        guard press.phase == .down, let button = press.button, !press.counts, !press.isSwallowed else { return }
        let due = press.began + button.settings.minPress
        if due <= now {
            deadlines.cancel(press.nextMilestone)
            press.counts = true
            press.awaitedVerdicts = button.actions.count
            fire(button.actions, for: press, of: button)
        } else if press.nextMilestone == nil {
            press.nextMilestone = deadlines.set(at: due) { $0.reachMilestones(of: press) }
        }
    }

    private func fire(_ actions: [Action], for press: Press, of button: Button) {
        let gesture = Gesture(
            id: newID(), lane: button.lanes.lane(for: press, at: now), press: press, device: press.device)
        for action in actions { submit(gesture, to: action) }
    }
}
