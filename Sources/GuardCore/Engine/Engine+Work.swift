/// Who waits for a command to end.
enum JobOwner {
    case work(Work)
    case onReject(Action)
    case wake(device: String)
}

extension Engine {
    /// `exit` is nil for a command that could not start.
    package func commandEnded(_ id: Job.ID, exit: Int?, timedOut: Bool) {
        switch removeJob(id) {
        case .work(let work):
            (work.job, work.exit) = (nil, exit)
            if timedOut { work.note(.timeout) }
            if exit != 0 { work.note(.failed) }
            finishIfOver(work)
        case .onReject(let action):
            action.isRunningOnReject = false
        case .wake(let device):
            sleeps[device]?.isRunningCommand = false
        case nil:
            break
        }
    }

    /// False if no work with that `seq` awaits an acknowledgement.
    package func acknowledge(_ seq: UInt64, succeeded: Bool) -> Bool {
        guard let work = workBySeq[seq], work.ack != nil else { return false }
        if !succeeded { work.note(.failed) }
        stopAwaitingAck(work)
        return true
    }

    func beginWork(of action: Action, for gesture: Gesture, seq: UInt64?) -> Work? {
        guard action.hasCommand || action.settings.ack != nil else { return nil }
        let settings = action.settings
        let job = settings.run.map { newJob($0, of: action, for: gesture, seq: seq) }
        let work = Work(action: action, gesture: gesture.id, seq: seq, job: job)
        if let job { addJob(job.id, for: .work(work)) }
        if let seq { workBySeq[seq] = work }
        let earlier = action.work
        action.work.append(work)
        // A restart waits for the cancelled command to exit, so that the two never race.
        if settings.whileBusy == .restart { earlier.reversed().forEach(cancel) }
        if action.isRelease, let leader = gesture.press?.work, leader.started == nil, !leader.isFinished {
            leader.followers.append(work)
        } else if !action.takesTurns || action.work.first === work {
            start(work)
        }
        return work
    }

    func runOnReject(of action: Action, for gesture: Gesture, seq: UInt64?, reason: Reason) {
        guard mode == .live, let command = action.settings.onReject, !action.isRunningOnReject,
            jobs.count < Limits.commands
        else { return }
        var job = newJob(command, of: action, for: gesture, seq: seq)
        job.reason = reason
        action.isRunningOnReject = true
        addJob(job.id, for: .onReject(action))
        effects.append(.start(job))
    }

    /// A release's command stops something, and is left to do so.
    func cancelWork(of button: Button, runningToo: Bool) {
        for action in button.actions where !action.isRelease {
            // What waits goes first, or it would start when the running work ends.
            for work in action.work where work.started == nil { cancel(work) }
            if runningToo { action.work.forEach(cancel) }
        }
    }

    /// Work whose command is running goes on until that has exited.
    func cancel(_ work: Work) {
        guard work.outcome != .cancelled, !work.isFinished else { return }
        work.note(.cancelled)
        guard mode == .live, work.started != nil, let job = work.job else { return finish(work) }
        effects.append(.stop(job.id))
        stopAwaitingAck(work)
    }

    private func start(_ work: Work) {
        guard work.started == nil else { return }
        work.started = now
        defer { work.followers.forEach(start) }
        if case .replay(let duration) = mode {
            work.deadline = deadlines.set(at: now + duration, rank: .workEnd) { $0.finish(work) }
            return
        }
        if let job = work.job { effects.append(.start(job)) }
        if case .within(let limit) = work.ack {
            work.deadline = deadlines.set(at: now + limit, rank: .workEnd) { engine in
                work.note(.abandoned)
                engine.stopAwaitingAck(work)
            }
        }
        finishIfOver(work)
    }

    private func stopAwaitingAck(_ work: Work) {
        work.ack = nil
        deadlines.cancel(work.deadline)
        finishIfOver(work)
    }

    private func finishIfOver(_ work: Work) {
        if work.started != nil && work.job == nil && work.ack == nil { finish(work) }
    }

    private func finish(_ work: Work) {
        let action = work.action
        work.isFinished = true
        deadlines.cancel(work.deadline)
        if let job = work.job { _ = removeJob(job.id) }
        action.work.removeAll { $0 === work }
        reviewWithSiblings(work.button)
        if let seq = work.seq {
            workBySeq[seq] = nil
            let finished = FinishedWork(
                button: work.button.settings.name, action: work.actionName, of: seq, outcome: work.outcome,
                exit: work.exit, duration: now - (work.started ?? now))
            publish(.finished(finished))
        }
        work.followers.forEach(start)
        if let next = action.work.first {
            if action.takesTurns { start(next) }
        } else if let gathered = action.gathering {
            action.gathering = nil
            judge(gathered, by: action)
        }
    }

    private func newJob(_ command: Command, of action: Action, for gesture: Gesture, seq: UInt64?) -> Job {
        Job(
            id: newID(), command: command, button: action.button.settings.name, action: action.settings.name,
            device: gesture.device?.entry.name, seq: seq, count: gesture.count)
    }

    /// A queued command counts towards the limit too, so that it can always start when its turn comes.
    func addJob(_ id: Job.ID, for owner: JobOwner) {
        jobs[id] = owner
        guard jobs.count == Limits.commands else { return }
        effects.append(.commandLimitReached)
        buttons.forEach(review)
    }

    private func removeJob(_ id: Job.ID) -> JobOwner? {
        if jobs.count == Limits.commands { buttons.forEach(review) }
        return jobs.removeValue(forKey: id)
    }
}
