import Dispatch
import Glibc
import GuardModel
import Support

/// Starts, stops and reaps commands, on the service queue.
///
/// A command lasts until its process group is empty. A script may leave its job in the background, and a shell dies of
/// SIGTERM while the program that it started is still cleaning up.
package final class CommandRunner {
    package typealias Ending = (_ job: Job.ID, _ exit: Int?, _ timedOut: Bool) -> Void

    private final class Child {
        let job: Job.ID
        let pid: pid_t
        let label: String
        let output: CommandOutput
        var group: ProcessGroup
        var timeout: Alarm?
        var pendingKill: Alarm?
        var nextLook: Alarm?
        var hasTimedOut: Bool = false
        var stoppedAt: Moment?
        var looks: Int32 = 0
        /// It is nil until its own process has been reaped.
        var exit: Int?

        var isStopping: Bool { stoppedAt != nil }

        init(job: Job.ID, pid: pid_t, label: String, output: CommandOutput) {
            self.job = job
            self.pid = pid
            self.label = label
            self.output = output
            group = ProcessGroup(id: pid)
        }
    }

    private final class Waiter {
        let isOver: () -> Bool
        let work: () -> Void
        var patience: Alarm?

        init(isOver: @escaping () -> Bool, work: @escaping () -> Void) {
            self.isOver = isOver
            self.work = work
        }
    }

    /// Between SIGTERM and SIGKILL.
    package static let grace: Interval = .seconds(2)
    /// By then SIGKILL has ended whatever it can end.
    private static let killedBy: Interval = .milliseconds(2500)

    private let watcher: Watcher
    private let instance: String
    private let onEnd: Ending
    private var children: [Job.ID: Child] = [:]
    private var waiters: [Waiter] = []
    private var lastLimitReport: Moment?

    package init(watcher: Watcher, instance: String, onEnd: @escaping Ending) {
        self.watcher = watcher
        self.instance = instance
        self.onEnd = onEnd
    }

    /// It returns nil where it could not be started.
    package func start(_ job: Job) -> pid_t? {
        let subject = [job.button, job.action].compactMap { $0 }.joined(separator: "/")
        let label =
            switch job.purpose {
            case .work, .survivor: subject
            case .recover: subject + " recover"
            case .onReject: subject + " on_reject"
            case .wake: "wake of \(job.device ?? "")"
            case .stuck: "stuck of \(job.device ?? "")"
            case .idle: "idle"
            }
        do {
            let launch = try Launch(job.command, facts: Facts.variables(for: job, instance: instance))
            let (output, writer) = try CommandOutput.open(label: label, watcher: watcher)
            let child = Child(job: job.id, pid: try launch.spawn(output: writer), label: label, output: output)
            children[job.id] = child
            child.timeout = job.command.timeout.map { limit in
                Alarm(after: limit, on: watcher.queue) { [unowned self, unowned child] in
                    Log.warning("\(label): timed out after \(limit.text)")
                    child.hasTimedOut = true
                    stop(child)
                }
            }
            return child.pid
        } catch {
            Log.warning("\(label): \(error.message)")
            onEnd(job.id, nil, false)
            return nil
        }
    }

    package func stop(_ job: Job.ID) { children[job].map(stop) }

    /// At most once a minute, since each command that ends makes room for one more.
    package func reportLimit() {
        guard lastLimitReport.map({ Clock.now - $0 >= .seconds(60) }) ?? true else { return }
        lastLimitReport = Clock.now
        Log.warning("commands have reached the limit of \(Limits.commands) at once; more are rejected as busy")
    }

    package func stopAll() { children.values.forEach(stop) }

    /// Reaps every child that has exited, whoever started it.
    package func reap() {
        var status: Int32 = 0
        while case let pid = waitpid(-1, &status, WNOHANG), pid > 0 {
            guard let child = children.values.first(where: { $0.pid == pid && $0.exit == nil }) else { continue }
            child.output.logPending()
            let signal = Int(status & 0x7f)
            let exit = signal == 0 ? Int(status >> 8 & 0xff) : 128 + signal
            let text = "\(child.label): " + (signal == 0 ? "exit status \(exit)" : "ended by signal \(signal)")
            if exit == 0 { Log.info(text) } else { Log.warning(text) }
            child.exit = exit
            endOnceGroupIsEmpty(child)
        }
    }

    /// Runs `work` once the commands that are being stopped now are over.
    package func whenStopped(_ work: @escaping () -> Void) {
        let stopping = children.values.filter(\.isStopping).map(\.job)
        wait(atMost: .seconds(3), until: { [unowned self] in stopping.allSatisfy { children[$0] == nil } }, work)
    }

    /// Runs `work` once nothing runs.
    package func whenIdle(atMost limit: Interval, _ work: @escaping () -> Void) {
        wait(atMost: limit, until: { [unowned self] in children.isEmpty }, work)
    }

    private func stop(_ child: Child) {
        guard !child.isStopping else { return }
        child.stoppedAt = Clock.now
        child.looks = 0
        child.group.send(SIGTERM)
        // A stopped process would not act on SIGTERM.
        child.group.send(SIGCONT)
        child.pendingKill = Alarm(after: CommandRunner.grace, on: watcher.queue) { [unowned child] in
            child.group.send(SIGKILL)
            // It may have left its group.
            if child.exit == nil { kill(child.pid, SIGKILL) }
        }
    }

    /// The kernel does not say when a group empties, and its other members are not the daemon's children.
    private func endOnceGroupIsEmpty(_ child: Child) {
        let isOverdue = child.stoppedAt.map { Clock.now - $0 >= CommandRunner.killedBy } ?? false
        let state = child.group.look()
        if state == .empty || (state == .hidden && isOverdue) {
            // In case the daemon was held up past the alarm.
            if state == .hidden { child.group.send(SIGKILL) }
            child.output.commandExited()
            return end(child)
        }
        // Most groups empty within moments, and a job of hours must not keep the daemon awake.
        child.looks = min(child.looks + 1, isOverdue ? 250 : child.isStopping ? 5 : 100)
        child.nextLook = Alarm(after: .milliseconds(2 * child.looks), on: watcher.queue) {
            [unowned self, unowned child] in endOnceGroupIsEmpty(child)
        }
    }

    private func end(_ child: Child) {
        // The number of an empty group may go to another process.
        child.timeout = nil
        child.pendingKill = nil
        child.nextLook = nil
        children[child.job] = nil
        onEnd(child.job, child.exit, child.hasTimedOut)
        waiters.filter { $0.isOver() }.forEach(wake)
    }

    private func wait(atMost limit: Interval, until isOver: @escaping () -> Bool, _ work: @escaping () -> Void) {
        if isOver() { return work() }
        let waiter = Waiter(isOver: isOver, work: work)
        waiter.patience = Alarm(after: limit, on: watcher.queue) { [unowned self, unowned waiter] in wake(waiter) }
        waiters.append(waiter)
    }

    private func wake(_ waiter: Waiter) {
        waiters.removeAll { $0 === waiter }
        waiter.patience = nil
        waiter.work()
    }
}
