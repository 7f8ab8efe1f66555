import GuardModel

/// Taps that may yet become more.
///
///     input     ‾|_|‾‾‾|_|‾‾‾‾‾‾‾‾‾‾‾
///     within       [---  [-------)
///     taps: 2                    x      if a larger count has an action too; otherwise at once
final class TapRuns {
    private struct Run {
        /// It is the last tap's.
        let gesture: Gesture
        let count: Int
        /// When `within` runs out. A press that began before then keeps the run open.
        let end: Moment
        var timer: Timers.Handle
    }

    private let agenda: Agenda
    private let timers: Timers
    private let buttons: Buttons
    private let scopes: TimerScopes
    private var runs: Buffer<Run> = Buffer()

    init(_ shared: SharedOwners, scopes: TimerScopes) {
        agenda = shared.agenda
        timers = shared.timers
        buttons = shared.buttons
        self.scopes = scopes
    }

    var count: Int { runs.count }

    /// A run that the tap came too late for fires first.
    func tapped(_ gesture: Gesture, cameUp: Moment) {
        if let index = index(of: gesture.button, in: gesture.scope), let press = gesture.press,
            press.began >= runs[index].end
        {
            finishRun(of: gesture.button, in: gesture.scope)
        }
        agenda.add(.countTap(gesture, cameUp: cameUp))
    }

    func count(_ gesture: Gesture, cameUp: Moment) {
        let count = (index(of: gesture.button, in: gesture.scope).map(remove)?.count ?? 0) + 1
        guard count < buttons[gesture.button].mostTaps else { return fire(gesture, taps: count) }
        let end = cameUp + buttons[gesture.button].settings.tapWindow
        let timer = timers.set(.tapRunOver(gesture.button, gesture.scope), at: max(end, timers.now))
        runs.append(Run(gesture: gesture, count: count, end: end, timer: timer))
        scopes.hold(for: gesture)
    }

    /// A finger that was resting there before the last tap has nothing to do with the run.
    func isRun(of button: ButtonID, in scope: TimerScope, joinedBy press: Press) -> Bool {
        guard let index = index(of: button, in: scope) else { return false }
        return press.began < runs[index].end && press.began >= runs[index].gesture.press?.began ?? press.began
    }

    /// The press is turning into a hold or a drag. It returns false if that ends no run.
    func finishRun(joinedBy press: Press, of button: ButtonID) -> Bool {
        guard buttons[button].mostTaps > 1, case let scope = scopes.scope(of: press, on: button),
            isRun(of: button, in: scope, joinedBy: press)
        else { return false }
        finishRun(of: button, in: scope)
        return true
    }

    func finishRun(of button: ButtonID, in scope: TimerScope) {
        if let run = index(of: button, in: scope).map(remove) { fire(run.gesture, taps: run.count) }
    }

    /// The press may have kept a run open, and has ended as no tap.
    func review(after press: Press, of button: ButtonID) {
        let scope = scopes.scope(of: press, on: button)
        guard let index = index(of: button, in: scope), timers.moment(of: runs[index].timer) == nil else { return }
        // Through a timer, so that an interruption can drop the run first.
        runs[index].timer = timers.set(.tapRunOver(button, scope), at: timers.now)
    }

    /// A run is no gesture yet, so it goes without a verdict.
    func drop(_ selection: Selection) {
        for index in runs.indices.reversed() where selection.picks(runs[index].gesture) { _ = remove(index) }
    }

    private func fire(_ gesture: Gesture, taps: Int) {
        for action in buttons[gesture.button].actions
        where buttons[action].settings.gesture == .tap && buttons[action].settings.taps == taps {
            agenda.add(.submit(gesture, to: action))
        }
    }

    private func remove(_ index: Int) -> Run {
        let run = runs.remove(at: index)
        timers.cancel(run.timer)
        scopes.release(for: run.gesture)
        return run
    }

    private func index(of button: ButtonID, in scope: TimerScope) -> Int? {
        runs.indices.first { runs[$0].gesture.button == button && runs[$0].gesture.scope == scope }
    }
}
