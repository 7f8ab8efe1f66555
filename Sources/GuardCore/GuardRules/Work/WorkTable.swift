import GuardModel

/// All unfinished work, and every command that has been asked for and has not ended.
final class WorkTable {
    private let mode: Mode
    private let agenda: Agenda
    private let timers: Timers
    private let buttons: Buttons
    private let reviews: Reviews
    private let reporter: Reporter
    private var works: [WorkID: Work] = Dictionary(minimumCapacity: 8)
    private var bySeq: [UInt64: WorkID] = Dictionary(minimumCapacity: 8)
    /// By action: running work first, then what waits its turn.
    private var lines: Buffer<[WorkID]> = Buffer()
    /// Work that a reload has parted from its action or its group. It still blocks that group, if there is one.
    private var strays: Buffer<(work: WorkID, group: GroupID?)> = Buffer(capacity: 1)
    private var errands: [Job.ID: Errand] = [:]
    /// A queued command counts too, so that it can always start when its turn comes.
    private var commandCount: Int = 0
    private var isCongested: Bool = false
    private var lastID: WorkID = 0

    init(_ basics: Basics) {
        (mode, agenda, timers) = (basics.mode, basics.agenda, basics.timers)
        (buttons, reviews, reporter) = (basics.buttons, basics.reviews, basics.reporter)
    }

    // MARK: Questions

    func isBusy(_ action: ActionID) -> Bool { !lines[action].isEmpty && !buttons[action].isRelease }

    /// Actions fired by one gesture do not block each other.
    func isBusy(_ action: ActionID, besides gesture: Gesture.ID) -> Bool {
        lines[action].contains { works[$0]?.gesture != gesture }
    }

    /// Whether `while_busy` lets the action be accepted.
    func takesMore(of action: ActionID) -> Bool {
        guard !lines[action].isEmpty else { return true }
        return switch buttons[action].settings.whileBusy {
        case .reject: !isBusy(action)
        case .queue: lines[action].count <= Limits.queuedWork
        case .parallel: lines[action].count < Limits.queuedWork
        case .restart, .gather, nil: true
        }
    }

    func hasRoom(for action: ActionID) -> Bool {
        !isCongested && lines[action].count < Limits.workPerAction
            && (commandCount < Limits.commands || !buttons[action].hasCommand)
    }

    func stray(blocking action: ActionID) -> WorkID? {
        guard !strays.isEmpty, let group = buttons[buttons[action].button].group else { return nil }
        return strays.elements.first { $0.group == group && works[$0.work]?.owner != action }?.work
    }

    func hasStrays(in scope: Scope) -> Bool { strays.elements.contains { works[$0.work]?.isWithin(scope) == true } }
    func button(of id: WorkID) -> String? { works[id]?.button }
    func seqs(of action: ActionID) -> [UInt64] { lines[action].compactMap { works[$0]?.seq } }

    var isConsistent: Bool {
        commandCount == errands.count + works.values.count { $0.job != nil }
            && works.values.allSatisfy { !$0.isOver }
            && lines.indices.allSatisfy { action in lines[action].allSatisfy { works[$0]?.owner?.value == action } }
            && lines.elements.joined().count == works.values.count { $0.owner != nil }
            && bySeq.values.allSatisfy { works[$0] != nil } && strays.elements.allSatisfy { works[$0.work] != nil }
    }

    // MARK: Starting

    /// Nil for an action that has no work.
    func begin(for verdict: Verdict, seq: UInt64?, of action: ActionID, gesture: Gesture.ID, after leader: WorkID?)
        -> WorkID?
    {
        guard buttons[action].hasCommand || buttons[action].settings.ack != nil else { return nil }
        let (id, name) = (newID(), buttons[action].settings.name)
        var job = buttons[action].settings.run.map { Job($0, for: verdict, seq: seq) }
        job?.id = id
        if job != nil { addCommand() }
        works[id] = Work(
            button: verdict.button, action: name, group: buttons[buttons[action].button].settings.group,
            isRelease: buttons[action].isRelease, gesture: gesture, seq: seq, owner: action, ownerName: name, job: job,
            ack: buttons[action].settings.ack)
        if let seq { bySeq[seq] = id }
        // A restart waits for the cancelled command to exit, so that the two never race.
        if buttons[action].settings.whileBusy == .restart {
            for earlier in lines[action].reversed() { agenda.add(.cancelWork(earlier)) }
        }
        lines[action].append(id)
        agenda.add(.admitWork(id, after: leader))
        return id
    }

    /// Starts new work, unless it has to wait for its turn or for its leader to start.
    func admit(_ id: WorkID, after leader: WorkID?) {
        guard let action = works[id]?.owner else { return }
        if let leader, works[leader] != nil, works[leader]?.started == nil {
            works[leader]?.followers.append(id)
        } else if !takesTurns(action) || lines[action].first == id {
            start(id)
        }
    }

    func start(_ id: WorkID) {
        guard var work = works[id], work.started == nil else { return }
        work.started = timers.now
        if case .replay(let duration) = mode {
            work.timer = timers.set(.replayedWorkOver(id), at: timers.now + duration)
        } else {
            if let job = work.job { reporter.request(.start(job)) }
            if case .within(let limit) = work.ack { work.timer = timers.set(.ackOverdue(id), at: timers.now + limit) }
        }
        works[id] = work
        if work.isOver { finish(id) } else { startFollowers(of: work) }
    }

    func passTurn(of action: ActionID) {
        guard let next = lines[action].first else { return agenda.add(.judgeGathered(action)) }
        if takesTurns(action) { start(next) }
    }

    /// A `wake` command is started past the limit on commands, or the screen would stay dark.
    func run(_ plain: Job, as errand: Errand) {
        guard errand.purpose == .wake || commandCount < Limits.commands else { return }
        guard mode.isLive, !errands.values.contains(errand) else { return }
        var job = plain
        (job.id, job.purpose) = (newID(), errand.purpose)
        errands[job.id] = errand
        addCommand()
        reporter.request(.start(job))
    }

    // MARK: Ending

    func commandEnded(_ id: Job.ID, exit: Int?, timedOut: Bool) {
        if errands.removeValue(forKey: id) != nil { return removeCommand() }
        guard var work = works[id], work.job != nil else { return }
        removeCommand()
        (work.job, work.exit) = (nil, exit)
        if timedOut { work.note(.timeout) }
        if exit != 0 { work.note(.failed) }
        works[id] = work
        if work.isOver { finish(id) }
    }

    func acknowledge(_ seq: UInt64, succeeded: Bool) -> Bool {
        guard let id = bySeq[seq], works[id]?.ack != nil else { return false }
        stopAwaitingAck(id, as: succeeded ? .ok : .failed)
        return true
    }

    func abandon(_ id: WorkID) { stopAwaitingAck(id, as: .abandoned) }

    func cancel(of button: ButtonID, runningToo: Bool) {
        for action in buttons[button].actions where !buttons[action].isRelease {
            // What waits goes first, or it would start when the running work ends.
            for id in lines[action] where works[id]?.started == nil { agenda.add(.cancelWork(id)) }
            if runningToo { for id in lines[action] { agenda.add(.cancelWork(id)) } }
        }
    }

    func cancelStrays(in scope: Scope) {
        for (id, _) in strays.elements where works[id]?.isWithin(scope) == true { agenda.add(.cancelWork(id)) }
    }

    /// Work whose command is running goes on until that has exited.
    func cancel(_ id: WorkID) {
        guard let work = works[id], work.outcome != .cancelled else { return }
        works[id]?.note(.cancelled)
        guard mode.isLive, work.started != nil, work.job != nil else { return finish(id) }
        reporter.request(.stop(id))
        stopAwaitingAck(id, as: .cancelled)
    }

    func finish(_ id: WorkID) {
        guard let work = works.removeValue(forKey: id) else { return }
        timers.cancel(work.timer)
        if work.job != nil { removeCommand() }
        if let action = work.owner {
            if let place = lines[action].firstIndex(of: id) { lines[action].remove(at: place) }
            reviews.addWithSiblings(buttons[action].button)
        }
        if let index = strays.elements.firstIndex(where: { $0.work == id }), let group = strays.remove(at: index).group
        {
            reviews.add(group)
        }
        if let seq = work.seq {
            bySeq[seq] = nil
            let finished = FinishedWork(
                button: work.button, action: work.action, of: seq, outcome: work.outcome, exit: work.exit,
                duration: timers.now - (work.started ?? timers.now))
            reporter.publish(.finished(finished))
        }
        startFollowers(of: work)
        if let action = work.owner { agenda.add(.passTurn(action)) }
    }

    // MARK: Changes

    func setCongested(_ isCongested: Bool) {
        if isCongested != self.isCongested { reviews.addAll() }
        self.isCongested = isCongested
    }

    /// Work follows its action through a renaming, and finds it again by name if it was gone for a while.
    func adopt(_ changes: Buttons.Changes) {
        for action in changes.newActions { lines.put([], at: action.value) }
        for action in lines.indices { lines[action].removeAll(keepingCapacity: true) }
        strays.removeAll()
        for (id, var work) in works.sorted(by: { $0.key < $1.key }) {
            if work.owner.map(changes.goneActions.contains) ?? true {
                work.owner = buttons.button(named: work.button).flatMap {
                    buttons.action(named: work.ownerName, of: $0)
                }
            }
            if let action = work.owner {
                work.ownerName = buttons[action].settings.name
                lines[action].append(id)
            }
            works[id] = work
            let staysInGroup = work.owner.map {
                !buttons[$0].isRelease && buttons[buttons[$0].button].settings.group == work.group
            }
            if !work.isRelease && staysInGroup != true { strays.append((id, work.group.flatMap(buttons.group))) }
        }
    }

    private func takesTurns(_ action: ActionID) -> Bool {
        buttons[action].settings.whileBusy == .queue || buttons[action].settings.whileBusy == .restart
    }

    private func startFollowers(of work: Work) { for follower in work.followers { agenda.add(.startWork(follower)) } }

    private func stopAwaitingAck(_ id: WorkID, as outcome: FinishedWork.Outcome) {
        guard var work = works[id] else { return }
        work.note(outcome)
        work.ack = nil
        timers.cancel(work.timer)
        works[id] = work
        if work.isOver { finish(id) }
    }

    private func newID() -> WorkID {
        lastID += 1
        return lastID
    }

    private func addCommand() {
        commandCount += 1
        guard commandCount == Limits.commands else { return }
        reporter.request(.commandLimitReached)
        reviews.addAll()
    }

    private func removeCommand() {
        if commandCount == Limits.commands { reviews.addAll() }
        commandCount -= 1
    }
}
