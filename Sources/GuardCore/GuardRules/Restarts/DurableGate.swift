import GuardModel

/// Holds a durable action's gesture between the guards' yes and its acceptance, for as long as the disk takes.
///
///     gestures   x   x
///     sync       [------)
///     verdicts          a r         a second one that may have a chance is judged after the first
///
/// A restart would take a stored acceptance for work. So one that is withdrawn is rejected only once the disk has said
/// that it does not hold it.
final class DurableGate {
    struct Held {
        let gesture: Gesture
        let action: ActionID
        let isForced: Bool
        let since: Moment
        let seq: UInt64
        /// The first save that holds it.
        fileprivate let save: UInt64
        /// The action's later gestures.
        fileprivate var behind: [(gesture: Gesture, isForced: Bool)] = []
    }

    private struct Withdrawn {
        let gesture: Gesture
        /// It is nil once a reload has removed the action.
        var action: ActionID?
        let rejection: Verdict
        /// The saves that held it.
        let saves: Range<UInt64>
    }

    private let agenda: Agenda
    private let timers: Timers
    private let buttons: Buttons
    private let staleButtons: StaleButtons
    private let reporter: Reporter
    private let saves: Saves
    /// They are in the order of their numbers.
    private(set) var held: [Held] = []
    private var withdrawn: [Withdrawn] = []

    init(_ shared: SharedOwners) {
        agenda = shared.agenda
        timers = shared.timers
        buttons = shared.buttons
        staleButtons = shared.staleButtons
        reporter = shared.reporter
        saves = shared.saves
    }

    func isHolding(_ action: ActionID) -> Bool { !held.isEmpty && held.contains { $0.action == action } }

    func isHolding(where isSought: (Gesture) -> Bool) -> Bool {
        held.contains { isSought($0.gesture) || $0.behind.contains { isSought($0.gesture) } }
    }

    func owesVerdict(to gesture: Gesture.ID) -> Bool {
        isHolding { $0.id == gesture } || withdrawn.contains { $0.gesture.id == gesture }
    }

    /// The button in the group whose acceptance, once it is stored, will block the action.
    func blocker(of action: ActionID, in group: GroupID, gesture: Gesture.ID) -> ButtonID? {
        held.first { one in
            let settings = buttons[one.action].settings
            let isOtherButton = one.gesture.button != buttons[action].button
            return one.action != action && one.gesture.id != gesture && buttons[one.gesture.button].group == group
                && (settings.hasWork || settings.sharedLimit != nil
                    || (isOtherButton && (settings.once || settings.cooldown > .zero)))
        }?.gesture.button
    }

    /// The number of the first acceptance, if the answer is about it.
    func firstSeq(within answer: Save.Answer) -> UInt64? {
        held.first.flatMap { $0.save <= answer.save ? $0.seq : nil }
    }

    func hold(_ gesture: Gesture, for action: ActionID, isForced: Bool = false) {
        held.append(
            Held(
                gesture: gesture, action: action, isForced: isForced, since: timers.now,
                seq: reporter.numbering.reserve(), save: saves.next))
        saves.request(.answer)
    }

    /// It returns false where the gesture has no chance, whatever the disk says of the one before it.
    func putBehind(_ gesture: Gesture, for action: ActionID, isForced: Bool) -> Bool {
        let makesBusy = buttons[action].hasWork && buttons[action].settings.whileBusy == .reject
        guard isForced || !makesBusy, let index = held.firstIndex(where: { $0.action == action }) else { return false }
        if held[index].behind.count < Limits.queuedWork {
            held[index].behind.append((gesture, isForced))
        } else {
            agenda.add(.dismiss(gesture, of: action, .busy))
        }
        return true
    }

    func passFirst(isSynced: Bool) {
        guard isSynced, reporter.numbering.claim(held[0].seq) else {
            let failed = withdraw(0, as: .unsaved)
            for (gesture, _) in failed.behind { agenda.add(.dismiss(gesture, of: failed.action, .unsaved)) }
            return
        }
        let stored = remove(0)
        agenda.add(.acceptStored(stored.gesture, of: stored.action))
        judgeAgain(behind: stored)
    }

    /// Rejects what was withdrawn, and can no longer come back.
    func stateWasSaved(_ answer: Save.Answer) {
        func isGone(_ one: Withdrawn) -> Bool {
            answer.save >= one.saves.upperBound && !one.saves.contains(answer.written)
        }
        for one in withdrawn where isGone(one) { reject(one) }
        withdrawn.removeAll(where: isGone)
    }

    /// Withdraws each gesture for which there is a reason.
    func withdraw(_ reason: (Gesture, ActionID, _ isForced: Bool) -> Reason?) {
        for index in held.indices.reversed() {
            let action = held[index].action
            let behind = held[index].behind.map { ($0, reason($0.gesture, action, $0.isForced)) }
            held[index].behind = behind.filter { $1 == nil }.map { $0.0 }
            let first = reason(held[index].gesture, action, held[index].isForced).map { withdraw(index, as: $0) }
            for case (let one, let reason?) in behind { agenda.add(.dismiss(one.gesture, of: action, reason)) }
            first.map(judgeAgain)
        }
    }

    func adopt(_ changes: Buttons.Changes) {
        for index in withdrawn.indices where withdrawn[index].action.map(changes.goneActions.contains) == true {
            withdrawn[index].action = nil
        }
    }

    private func withdraw(_ index: Int, as reason: Reason) -> Held {
        let one = remove(index)
        reporter.numbering.release(one.seq)
        var verdict = reporter.verdict(on: one.gesture, of: one.action)
        verdict.block = Block(reason)
        let leaving = Withdrawn(
            gesture: one.gesture, action: one.action, rejection: verdict, saves: one.save..<saves.next)
        agenda.add(.withhold(one.gesture, of: one.action, reason))
        if leaving.saves.isEmpty {
            reject(leaving)
        } else {
            withdrawn.append(leaving)
            saves.request(.answer)
        }
        return one
    }

    private func reject(_ one: Withdrawn) { agenda.add(.rejectWithdrawn(one.gesture, of: one.action, one.rejection)) }

    private func judgeAgain(behind first: Held) {
        for (gesture, isForced) in first.behind { agenda.add(.judge(gesture, by: first.action, isForced: isForced)) }
    }

    private func remove(_ index: Int) -> Held {
        staleButtons.addWithSiblings(held[index].gesture.button)
        saves.request()
        return held.remove(at: index)
    }
}
