/// Taps that may yet become more.
///
///     input     ‾|_|‾‾‾|_|‾‾‾‾‾‾‾‾‾‾‾
///     within       [---  [-------)
///     taps: 2                    x      if a larger count has an action too; otherwise at once
struct TapRun {
    /// The last tap's.
    let gesture: Gesture
    let count: Int
    /// When `within` runs out. A press that began before then keeps the run open.
    let end: Moment
    let deadline: Deadline
}

extension Engine {
    func countTap(_ press: Press, of button: Button, cameUp: Moment) {
        guard button.gestures.mostTaps > 0 else { return }
        let gesture = newGesture(for: press, of: button)
        let lane = gesture.lane
        if let run = lane.tapRun, press.began >= run.end { finishTapRun(in: lane, of: button) }
        let count = (dropTapRun(in: lane)?.count ?? 0) + 1
        guard count < button.gestures.mostTaps else { return fireTaps(count, gesture, of: button) }
        let end = cameUp + button.settings.tapWindow
        let deadline = deadlines.set(at: max(end, now)) { $0.closeTapRun(in: lane, of: button) }
        lane.tapRun = TapRun(gesture: gesture, count: count, end: end, deadline: deadline)
        button.lanes.keep(lane, for: press)
    }

    /// The press is turning into a hold or a drag.
    func endTapRun(joinedBy press: Press, of button: Button) {
        guard button.gestures.mostTaps > 1, press.holdsReached == 0, !press.isSwallowed else { return }
        let lane = button.lanes.lane(for: press, at: now)
        if lane.tapRun.map(press.joins) == true { finishTapRun(in: lane, of: button) }
    }

    /// The press may have kept a run open, and has ended as no tap.
    func reviewTapRun(after press: Press, of button: Button) {
        guard button.gestures.mostTaps > 1, case let lane = button.lanes.lane(for: press, at: now),
            let run = lane.tapRun, run.deadline.pendingMoment == nil
        else { return }
        // Through a deadline, so that an interruption can drop the run first.
        let deadline = deadlines.set(at: now) { $0.closeTapRun(in: lane, of: button) }
        lane.tapRun = TapRun(gesture: run.gesture, count: run.count, end: run.end, deadline: deadline)
    }

    @discardableResult
    func dropTapRun(in lane: Lane) -> TapRun? {
        deadlines.cancel(lane.tapRun?.deadline)
        return lane.tapRun.take()
    }

    private func closeTapRun(in lane: Lane, of button: Button) {
        guard let run = lane.tapRun else { return }
        let isKeptOpen = button.presses.contains { press in
            press.mayBeTap && press.joins(run) && button.lanes.lane(for: press, at: now) === lane
        }
        if !isKeptOpen { finishTapRun(in: lane, of: button) }
    }

    private func finishTapRun(in lane: Lane, of button: Button) {
        if let run = dropTapRun(in: lane) { fireTaps(run.count, run.gesture, of: button) }
    }

    private func fireTaps(_ count: Int, _ gesture: Gesture, of button: Button) {
        for action in button.gestures.taps where action.settings.taps == count { submit(gesture, to: action) }
    }
}

extension Press {
    fileprivate var mayBeTap: Bool { !isSwallowed && holdsReached == 0 && contact?.isDrag != true }

    /// A finger that was resting there before the last tap has nothing to do with the run.
    fileprivate func joins(_ run: TapRun) -> Bool { began < run.end && began >= run.gesture.press?.began ?? began }
}
