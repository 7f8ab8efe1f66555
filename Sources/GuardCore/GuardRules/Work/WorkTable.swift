import GuardModel

/// It holds all unfinished work.
final class WorkTable {
    private let mode: Mode
    private let agenda: Agenda
    private let timers: Timers
    private let buttons: Buttons
    private let staleButtons: StaleButtons
    private let reporter: Reporter
    private let saves: Saves
    private let commands: CommandSlots
    private let ends: DurableEnds
    private var works: [WorkID: Work] = Dictionary(minimumCapacity: 8)
    /// It holds this run's work.
    private var bySeq: [UInt64: WorkID] = Dictionary(minimumCapacity: 8)
    private let lines: WorkLines
    /// Work that a reload has parted from its action or its group. It still blocks that group, if there is one.
    private var strays: Buffer<(work: WorkID, group: GroupID?)> = Buffer(capacity: 1)
    private var isCongested: Bool = false
    /// `ScreenWaits` follows some work, and must hear of every change.
    var hasScreenWaits: Bool = false
    private(set) var isClosed: Bool = false

    init(_ shared: SharedOwners, commands: CommandSlots, ends: DurableEnds) {
        saves = shared.saves
        lines = WorkLines(buttons: shared.buttons)
        self.commands = commands
        self.ends = ends
        mode = shared.mode
        agenda = shared.agenda
        timers = shared.timers
        buttons = shared.buttons
        staleButtons = shared.staleButtons
        reporter = shared.reporter
    }

    // MARK: Questions

    /// They come oldest first.
    var all: [Work] { works.sorted { $0.key < $1.key }.map(\.value) }

    /// Whether someone waits for an acknowledgement, or for durable work.
    var isAnyAwaited: Bool { works.values.contains { $0.isDurable || $0.ack != nil } }

    func isBusy(_ action: ActionID) -> Bool { !lines[action].isEmpty && !buttons[action].isRelease }

    /// Actions fired by one gesture do not block each other.
    func isBusy(_ action: ActionID, besides gesture: Gesture.ID) -> Bool {
        lines[action].contains { works[$0]?.gesture != gesture }
    }

    /// Whether `while_busy` lets the action be accepted.
    func takesMore(of action: ActionID) -> Bool {
        if buttons[action].hasWork, lines.rule(of: action) == .queue, lines.shared(by: action).count > Limits.queuedWork
        {
            return false
        }
        guard !lines[action].isEmpty else { return true }
        return switch buttons[action].settings.whileBusy {
        case .reject: !isBusy(action)
        case .parallel: lines[action].count < Limits.queuedWork
        case .queue, .restart, .gather, nil: true
        }
    }

    func hasRoom(for action: ActionID) -> Bool {
        !isCongested && lines[action].count < Limits.workPerAction
            && (commands.hasRoom || !buttons[action].hasCommand)
    }

    func stray(blocking action: ActionID) -> WorkID? {
        guard !strays.isEmpty, let group = buttons[buttons[action].button].group else { return nil }
        return strays.first { $0.group == group && works[$0.work]?.owner != action }?.work
    }

    func hasStrays(in scope: Scope) -> Bool { strays.contains { works[$0.work]?.isWithin(scope) == true } }
    func button(of id: WorkID) -> String? { works[id]?.button }
    func seqs(of action: ActionID) -> [UInt64] { lines[action].compactMap { works[$0]?.acceptance?.seq } }

    var isConsistent: Bool {
        commands.takenByWork == works.values.count { $0.hasCommand }
            && works.values.allSatisfy { !$0.isOver }
            && lines.all.allSatisfy { works[$0.work]?.owner?.value == $0.action }
            && lines.all.count == works.values.count { $0.owner != nil }
            && bySeq.values.allSatisfy { works[$0] != nil } && strays.allSatisfy { works[$0.work] != nil }
    }

    // MARK: Starting

    /// The work that an acceptance would begin. It returns nil for an action that has none.
    func draft(for verdict: Verdict, acceptance: Event?, of action: ActionID, gesture: Gesture) -> Work? {
        guard buttons[action].hasWork else { return nil }
        let name = buttons[action].settings.name
        var work = Work(
            button: verdict.button, action: name, group: buttons[buttons[action].button].settings.group,
            isRelease: buttons[action].isRelease, isDurable: buttons[action].settings.isDurable, gesture: gesture.id,
            acceptance: acceptance, owner: action, ownerName: name, ack: buttons[action].settings.ack)
        if let limit = buttons[action].settings.untilGone {
            work.ack = .gone(within: limit, from: gesture.press?.control?.area)
            work.press = gesture.press?.id
        }
        guard var job = buttons[action].settings.run.map({ Job($0, for: verdict, seq: acceptance?.seq) }) else {
            return work
        }
        job.isDurable = work.isDurable
        work.command = .due(job)
        return work
    }

    /// It returns nil for an action that has no work.
    func begin(
        for verdict: Verdict, acceptance: Event?, of action: ActionID, gesture: Gesture, after leader: WorkID?
    ) -> WorkID? {
        guard var work = draft(for: verdict, acceptance: acceptance, of: action, gesture: gesture) else { return nil }
        let id = commands.newID()
        work.id = id
        if var job = work.job {
            job.id = id
            work.command = .due(job)
            commands.take()
        }
        works[id] = work
        noteChange(of: work)
        if let acceptance { bySeq[acceptance.seq] = id }
        // A restart waits for the cancelled command to exit, so that the two never race.
        if lines.rule(of: action) == .restart {
            for earlier in lines.shared(by: action).reversed() where works[earlier]?.gesture != gesture.id {
                agenda.add(.cancelWork(earlier))
            }
        }
        lines.add(id, to: action)
        agenda.add(.admitWork(id, after: leader))
        return id
    }

    /// Starts new work, unless it has to wait for its turn or for its leader to start.
    func admit(_ id: WorkID, after leader: WorkID?) {
        guard let action = works[id]?.owner else { return }
        if let leader, works[leader]?.isWaiting == true {
            works[leader]?.followers.append(id)
        } else if !lines.takesTurns(action) || lines.shared(by: action).first == id {
            start(id)
        }
    }

    func start(_ id: WorkID) {
        guard var work = works[id], work.isWaiting else { return }
        work.stage = .started(timers.now)
        noteChange(of: work)
        if case .replay(let duration) = mode, work.ack?.isByScreen != true {
            work.timer = timers.set(.replayedWorkOver(id), at: timers.now + duration)
        } else {
            if let job = work.job, mode.isLive { reporter.request(.start(job)) }
            if let limit = work.ack?.limit { work.timer = timers.set(.ackOverdue(id), at: timers.now + limit) }
        }
        works[id] = work
        if work.isOver { finish(id) } else { startFollowers(of: work) }
    }

    func passTurn(of action: ActionID) {
        if lines[action].isEmpty { agenda.add(.judgeGathered(action)) }
        guard lines.takesTurns(action), let next = lines.shared(by: action).first, let work = works[next],
            work.stage == .queued,
            stray(blocking: action) == nil || buttons[buttons[action].button].settings.groupWhileBusy == .reject
        else { return }
        guard work.isDurable, mode.isLive else { return start(next) }
        // The disk says that it is only queued, and would go on saying so after a power cut.
        works[next]?.stage = .awaitingSave(saves.next)
        saves.request(.answer)
    }

    func stateWasSaved(_ answer: Save.Answer) {
        for id in works.keys.sorted() {
            guard case .awaitingSave(let save)? = works[id]?.stage, save <= answer.save else { continue }
            agenda.add(answer.isSynced ? .startWork(id) : .cancelWork(id))
        }
    }

    // MARK: Ending

    func commandEnded(_ id: Job.ID, exit: Int?, timedOut: Bool, complaint: Complaint?) {
        guard var work = works[id], let job = work.job else { return }
        let recover = work.outcome == .cancelled ? nil : work.owner.flatMap { buttons[$0].settings.recover }
        switch Recovery.next(after: job, exit: exit, timedOut: timedOut, recover: recover, now: timers.now) {
        case .now(let command): work.job(id, running: command, as: .recover).map(startRecovery)
        case .later(let command, let moment):
            guard let next = work.job(id, running: command, as: .recover) else { return }
            works[id]?.command = .resting(next, timers.set(.recoveryDue(id), at: moment))
        case nil:
            commands.free()
            work.command = .over
            work.exit = exit
            work.complaint = complaint
            if timedOut { work.note(.timeout) }
            if exit != 0 { work.note(job.purpose == .survivor ? .interrupted : .failed) }
            update(id, to: work)
        }
    }

    func recoveryIsDue(_ id: WorkID) {
        if case .resting(let job, _)? = works[id]?.command, !isClosed { startRecovery(job) }
    }

    /// Without an instance, the work may be of any run, since no `seq` is used twice.
    func acknowledge(_ seq: UInt64, of instance: String?, succeeded: Bool) -> Bool {
        let earlier = { [self] in
            works.first {
                $1.acceptance?.seq == seq && $1.run != nil && $1.run?.instance == instance ?? $1.run?.instance
            }
        }
        guard let id = (instance == nil ? bySeq[seq] : nil) ?? earlier()?.key, let work = works[id], work.ack != nil
        else { return false }
        saves.noteLastingChange(work.isDurable ? .sync : [])
        stopAwaitingAck(id, as: succeeded ? .ok : .failed)
        return true
    }

    func abandon(_ id: WorkID) { stopAwaitingAck(id, as: works[id]?.ack?.isByScreen == true ? .timeout : .abandoned) }

    func controlMoved(of id: WorkID, to area: Rectangle) {
        if case .gone(let limit, _)? = works[id]?.ack { works[id]?.ack = .gone(within: limit, from: area) }
    }

    func cancel(of button: ButtonID, runningToo: Bool) {
        for action in buttons[button].actions where !buttons[action].isRelease {
            // What waits goes first, or it would start when the running work ends.
            for id in lines[action] where works[id]?.isWaiting == true { agenda.add(.cancelWork(id)) }
            for id in lines[action] where runningToo { agenda.add(.cancelWork(id)) }
        }
    }

    func cancelStrays(in scope: Scope) {
        for (id, _) in strays.array where works[id]?.isWithin(scope) == true { agenda.add(.cancelWork(id)) }
    }

    /// Releases are never cancelled.
    func cancel(where isChosen: (Work) -> Bool) {
        for (id, work) in works.sorted(by: { $0.key < $1.key }) where !work.isRelease && isChosen(work) {
            agenda.add(.cancelWork(id))
        }
    }

    /// Stops the commands, and keeps their work unfinished for the next run.
    func leave(where isChosen: (Job) -> Bool) {
        for (id, work) in works where work.started != nil && work.isStored && work.outcome != .cancelled {
            if case .resting(let job, _) = work.command, isChosen(job) { works[id]?.command = .left }
            guard let job = work.job, isChosen(job) else { continue }
            works[id]?.command = .left
            if job.purpose != .survivor { reporter.request(.stop(id)) }
        }
    }

    /// Work whose command is running goes on until that has exited.
    func cancel(_ id: WorkID) {
        guard let work = works[id], work.outcome != .cancelled, work.stage != .ending else { return }
        works[id]?.note(.cancelled)
        guard mode.isLive, work.started != nil, work.job != nil else { return finish(id) }
        reporter.request(.stop(id))
        stopAwaitingAck(id, as: .cancelled)
    }

    func finish(_ id: WorkID) {
        guard let work = works[id], work.stage != .ending else { return }
        let duration = timers.now - (work.started ?? timers.now)
        timers.cancel(work.timer)
        if case .resting(_, let timer) = work.command { timers.cancel(timer) }
        guard work.isDurable, mode.isLive, let finished = work.finished(after: duration) else {
            return end(id, after: duration)
        }
        works[id]?.stage = .ending
        works[id]?.ack = nil
        ends.hold(id, finished)
    }

    func end(_ id: WorkID, after duration: Interval) {
        guard let work = works.removeValue(forKey: id) else { return }
        if work.hasCommand { commands.free() }
        noteChange(of: work)
        if let action = work.owner {
            lines.remove(id, from: action)
            staleButtons.addWithSiblings(buttons[action].button)
            if work.outcome == .failed || work.outcome == .timeout { reporter.countFailure(of: buttons[action].button) }
        }
        if let index = strays.firstIndex(where: { $0.work == id }), let group = strays.remove(at: index).group {
            staleButtons.add(group)
            for member in buttons.members(of: group) where buttons[member].settings.groupWhileBusy != .reject {
                for action in buttons[member].actions { agenda.add(.passTurn(action)) }
            }
        }
        if let finished = work.finished(after: duration) {
            if work.run == nil { bySeq[finished.of] = nil }
            let event = reporter.publish(.finished(finished))
            if work.isDurable { saves.keep(event) }
        }
        startFollowers(of: work)
        if let action = work.owner { agenda.add(.passTurn(action)) }
    }

    // MARK: Changes

    func setCongested(_ isCongested: Bool) {
        if isCongested != self.isCongested { staleButtons.addAll() }
        self.isCongested = isCongested
    }

    func close() {
        isClosed = true
        staleButtons.addAll()
    }

    func restore(_ stored: [SavedWork]) {
        for saved in stored {
            let id = commands.newID()
            let command = saved.acceptance.verdict.flatMap {
                buttons.action(named: saved.action, ofButtonNamed: $0.button)
            }.flatMap {
                buttons[$0].settings.run
            }
            guard var work = Work(saved, id: id, command: command, now: timers.now) else { continue }
            if let job = work.job {
                commands.take()
                reporter.request(.start(job))
                if work.outcome == .cancelled { reporter.request(.stop(id)) }
            }
            if let limit = work.ack?.limit, let started = work.started {
                work.timer = timers.set(.ackOverdue(id), at: started + limit)
            }
            works[id] = work
            if work.isOver { agenda.add(.finishWork(id)) }
        }
        adopt(Buttons.Changes())
        agenda.add(.reviewScreenWaits)
    }

    /// Work follows its button and action through a renaming, and finds it again by name if it was gone for a while.
    func adopt(_ changes: Buttons.Changes) {
        lines.clear(addingRoomFor: changes.newActions)
        strays.removeAll()
        // Work that was restored late is younger than some that waits for it.
        let inTurn = works.sorted { ($0.value.isWaiting ? 1 : 0, $0.key) < ($1.value.isWaiting ? 1 : 0, $1.key) }
        for (id, var work) in inTurn {
            work.follow(changes.succession)
            if work.owner.map(changes.goneActions.contains) ?? true {
                work.owner = buttons.action(named: work.ownerName, ofButtonNamed: work.button)
            }
            if let action = work.owner {
                work.ownerName = buttons[action].settings.name
                lines.add(id, to: action)
            }
            works[id] = work
            let staysInGroup = work.owner.map {
                !buttons[$0].isRelease && buttons[buttons[$0].button].settings.group == work.group
            }
            if !work.isRelease && staysInGroup != true { strays.append((id, work.group.flatMap(buttons.group))) }
        }
    }

    private func startFollowers(of work: Work) { for follower in work.followers { agenda.add(.startWork(follower)) } }

    private func startRecovery(_ job: Job) {
        works[job.id]?.command = .due(job)
        reporter.request(.start(job))
    }

    func stopAwaitingAck(_ id: WorkID, as outcome: FinishedWork.Outcome) {
        guard var work = works[id] else { return }
        work.note(outcome)
        work.ack = nil
        timers.cancel(work.timer)
        update(id, to: work)
    }

    private func update(_ id: WorkID, to work: Work) {
        works[id] = work
        noteChange(of: work)
        // A replay runs no command, so only the screen is waited for.
        if work.isOver || !mode.isLive { finish(id) }
    }

    /// A crash must not forget what a client or a command has seen. Durable work has been synced for that already.
    private func noteChange(of work: Work) {
        if work.ack?.isByScreen == true || hasScreenWaits { agenda.add(.reviewScreenWaits) }
        if work.isStored || work.isRelease { saves.request(work.isStored && !work.isDurable ? .writeFirst : []) }
    }
}
