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
        press.button?.presses.append(press)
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
        guard let button = press.button else { return end(press, interrupted: true) }
        let lane = button.lanes.lane(for: press, at: now)
        end(press, interrupted: true)
        dropWaitingGestures(of: button) { $0.press === press || ($0.device === press.device && $0.lane === lane) }
    }

    func end(_ press: Press, interrupted: Bool) {
        guard press.phase != .ended else { return }
        let cameUp = press.upSince ?? now
        press.phase = .ended
        deadlines.cancel(press.releaseDeadline)
        deadlines.cancel(press.nextMilestone)
        press.device.presses.removeAll { $0 === press }
        forwardRelease(of: press, interrupted: interrupted)
        guard let button = press.button else { return }
        button.presses.removeAll { $0 === press }
        if press.isAccepted { fireRelease(of: press, interrupted: interrupted) }
        guard !press.isSwallowed else { return }
        if !interrupted {
            if press.counts { released(press, of: button, at: cameUp) } else { reject(press, as: .tooShort, gap: nil) }
        }
        reviewTapRun(after: press, of: button)
    }

    /// Fires what has fallen due. What falls due while the input is up waits for it to come back.
    func reachMilestones(of press: Press) {
        guard press.phase == .down, let button = press.button, !press.isSwallowed else { return }
        if !press.counts && press.began + press.minPress <= now {
            press.counts = true
            firePress(press, of: button)
        }
        if press.counts {
            reachHolds(of: press, of: button)
            fireRepeats(of: press)
        }
        scheduleMilestone(of: press, of: button)
    }

    func scheduleMilestone(of press: Press, of button: Button) {
        var next = press.counts ? press.nextHold(of: button) : press.began + press.minPress
        for repeating in press.repeats { next = min(repeating.next, next ?? repeating.next) }
        guard next != press.nextMilestone?.pendingMoment else { return }
        deadlines.cancel(press.nextMilestone)
        press.nextMilestone = next.map { deadlines.set(at: $0) { $0.reachMilestones(of: press) } }
    }
}
