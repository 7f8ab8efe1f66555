import GuardModel

/// An accepted action's command and acknowledgement. It lasts until both are over.
///
/// It carries its own names, so that it outlives a reload that removes its action.
///
///     queued -> awaitingSave -> started -> ending        only durable work awaits a save, or its end
struct Work {
    enum Stage: Equatable {
        case queued
        /// Its turn has come, and it starts once this save has said so.
        case awaitingSave(UInt64)
        case started(Moment)
        /// It is over, and waits in `DurableEnds`.
        case ending
    }

    enum CommandStage {
        /// It has none, or that has exited.
        case over
        /// It runs, or will when the work starts.
        case due(Job)
        /// Its `recover` has failed, and the timer starts it again.
        case resting(Job, Timers.Handle)
        /// The daemon is stopping, and leaves the command for the next run to look into.
        case left
    }

    var id: WorkID = 0
    var button: String
    /// This is its name at the acceptance.
    let action: String
    var group: String?
    /// A release's command stops something. It blocks nothing, and is never cancelled.
    let isRelease: Bool
    let isDurable: Bool
    let gesture: Gesture.ID
    /// It is nil where that was not published, and then neither is the end.
    var acceptance: Event?
    /// The action that it keeps busy. It is nil while the configuration has none such.
    var owner: ActionID?
    /// That action's name, which a reload can change.
    var ownerName: String
    var command: CommandStage = .over
    /// It is nil once it has come or was given up on.
    var ack: ActionSettings.Ack?
    /// The press that began it.
    var press: PressID?
    var run: EarlierRun?
    var stage: Stage = .queued
    var timer: Timers.Handle = .none
    var exit: Int?
    var complaint: Complaint?
    /// Releases whose commands wait for this one to start.
    var followers: [WorkID] = []
    var outcome: FinishedWork.Outcome = .ok

    var started: Moment? { if case .started(let moment) = stage { moment } else { nil } }
    var isWaiting: Bool { started == nil && stage != .ending }
    var job: Job? { if case .due(let job) = command { job } else { nil } }
    var hasCommand: Bool { if case .over = command { false } else { true } }
    var isOver: Bool { started != nil && !hasCommand && ack == nil }
    /// A release is stored as one that is owed.
    var isStored: Bool { acceptance != nil && !isRelease }

    var delaysStop: Bool {
        started != nil && !isRelease && outcome != .cancelled && job.map { $0.purpose != .survivor } == true
    }

    /// A release is owed until its command has ended, since a crash can take that with it.
    var owedRelease: OwedRelease? {
        isRelease ? OwedRelease(button: button, action: ownerName, device: job?.device) : nil
    }

    func saved(at now: Moment) -> SavedWork? {
        guard isStored, stage != .ending, let acceptance else { return nil }
        var saved = SavedWork(acceptance: acceptance, action: ownerName)
        saved.run = run
        saved.group = group
        saved.isDurable = isDurable
        saved.hasCommand = hasCommand
        saved.ack = ack
        saved.outcome = outcome
        saved.exit = exit
        saved.started = stage == .queued ? nil : started ?? now
        return saved
    }

    /// It returns nil where the acceptance was not published.
    func finished(after duration: Interval) -> FinishedWork? {
        guard let seq = acceptance?.seq else { return nil }
        var finished = FinishedWork(
            button: button, action: action, of: seq, outcome: outcome, exit: exit, duration: duration)
        finished.instance = run?.instance
        finished.complaint = outcome == .failed || outcome == .timeout ? complaint : nil
        return finished
    }

    func isWithin(_ scope: Scope) -> Bool {
        switch scope {
        case .button(let name): button == name
        case .group(let name): group == name
        case .all: true
        }
    }

    /// Keeps the gravest.
    mutating func note(_ new: FinishedWork.Outcome) {
        let gravestFirst: [FinishedWork.Outcome] = [.cancelled, .timeout, .interrupted, .abandoned, .failed]
        outcome = gravestFirst.first { $0 == new || $0 == outcome } ?? .ok
    }

    mutating func follow(_ succession: Succession) {
        ownerName = succession.action(ownerName, of: button)
        button = succession.button(button)
        group = group.map(succession.group)
        acceptance = acceptance?.naming(button)
        guard var job else { return }
        job.button = button
        command = .due(job)
    }

    /// Another command with the facts of its acceptance.
    func job(_ id: WorkID, running command: Command, as purpose: Job.Purpose) -> Job? {
        guard let verdict = acceptance?.verdict else { return nil }
        var next = Job(command, for: verdict, seq: acceptance?.seq)
        next.id = id
        next.purpose = purpose
        next.instance = run?.instance
        next.isDurable = isDurable
        // The event may not tell the code.
        next.code = job?.code ?? next.code
        return next
    }
}

extension Work {
    /// Work that had started goes on. What was only queued is over, and has only its end to be told.
    init?(_ saved: SavedWork, id: WorkID, command configured: Command?, now: Moment) {
        guard let verdict = saved.acceptance.verdict else { return nil }
        self.init(
            button: verdict.button, action: verdict.action ?? saved.action, group: saved.group, isRelease: false,
            isDurable: saved.isDurable, gesture: .max, acceptance: saved.acceptance, ownerName: saved.action)
        self.id = id
        run = saved.run
        outcome = saved.outcome
        exit = saved.exit
        stage = .started(min(saved.started ?? now, now))
        guard let began = saved.started else {
            note(.cancelled)
            return
        }
        ack = saved.ack
        var survivor = Command(arguments: [])
        survivor.user = configured?.user
        survivor.timeout = configured?.timeout.map { min(max(began + $0 - now, .zero), $0) }
        if saved.hasCommand, let job = job(id, running: survivor, as: .survivor) { command = .due(job) }
    }
}
