import Dispatch
import Glibc
import GuardModel
import Support

/// Starts, stops and reaps this process's commands, on one queue.
///
/// A command lasts until its process group is empty. A script may leave its job in the background, and a shell dies of
/// SIGTERM while the program that it started is still cleaning up.
package final class Children {
    private final class Child {
        let job: Job.ID
        let pid: pid_t
        let output: CommandOutput
        let errors: CommandOutput
        let tell: (CommandNews) -> Void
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

        init(
            job: Job.ID, pid: pid_t, output: CommandOutput, errors: CommandOutput, tell: @escaping (CommandNews) -> Void
        ) {
            self.job = job
            self.pid = pid
            self.errors = errors
            self.tell = tell
            self.output = output
            group = ProcessGroup(id: pid)
        }
    }

    /// Between SIGTERM and SIGKILL.
    package static let grace: Interval = .seconds(2)
    /// By then SIGKILL has ended whatever it can end.
    private static let killedBy: Interval = .milliseconds(2500)

    private let watcher: Watcher
    private var children: [Job.ID: Child] = [:]

    package init(watcher: Watcher) { self.watcher = watcher }

    /// It returns nil where it could not be started. The last news is always its end.
    package func start(
        _ command: Command, as job: Job.ID, facts: [String: String], socket: String,
        tell: @escaping (CommandNews) -> Void
    ) -> pid_t? {
        do {
            let launch = try Launch(command, facts: facts, socket: socket)
            let output = try CommandOutput.open(watcher: watcher) { tell(.line($0, isWarning: $1)) }
            let errors = try CommandOutput.open(watcher: watcher) { tell(.line($0, isWarning: $1)) }
            let pid = try launch.spawn(output: output.writer, errors: errors.writer)
            let child = Child(job: job, pid: pid, output: output.0, errors: errors.0, tell: tell)
            children[job] = child
            child.timeout = command.timeout.map { limit in
                Alarm(after: limit, on: watcher.queue) { [unowned self, unowned child] in
                    tell(.line("timed out after \(limit.text)", isWarning: true))
                    child.hasTimedOut = true
                    stop(child)
                }
            }
            return pid
        } catch {
            CommandNews.refusal(error.message).forEach(tell)
            return nil
        }
    }

    package func stop(_ job: Job.ID) { children[job].map(stop) }

    /// Reaps every child that has exited, whoever started it.
    package func reap() {
        var status: Int32 = 0
        while case let pid = waitpid(-1, &status, WNOHANG), pid > 0 {
            guard let child = children.values.first(where: { $0.pid == pid && $0.exit == nil }) else { continue }
            child.output.logPending()
            child.errors.logPending()
            let signal = Int(status & 0x7f)
            let exit = signal == 0 ? Int(status >> 8 & 0xff) : 128 + signal
            child.tell(.line(signal == 0 ? "exit status \(exit)" : "ended by signal \(signal)", isWarning: exit != 0))
            child.exit = exit
            endOnceGroupIsEmpty(child)
        }
    }

    private func stop(_ child: Child) {
        guard !child.isStopping else { return }
        child.stoppedAt = Clock.now
        child.looks = 0
        child.group.send(SIGTERM)
        // A stopped process would not act on SIGTERM.
        child.group.send(SIGCONT)
        child.pendingKill = Alarm(after: Children.grace, on: watcher.queue) { [unowned child] in
            child.group.send(SIGKILL)
            // It may have left its group.
            if child.exit == nil { kill(child.pid, SIGKILL) }
        }
    }

    /// The kernel does not say when a group empties, and its other members are not the daemon's children.
    private func endOnceGroupIsEmpty(_ child: Child) {
        let isOverdue = child.stoppedAt.map { Clock.now - $0 >= Children.killedBy } ?? false
        let state = child.group.look()
        if state == .empty || (state == .hidden && isOverdue) {
            // In case the daemon was held up past the alarm.
            if state == .hidden { child.group.send(SIGKILL) }
            child.output.commandExited()
            child.errors.commandExited()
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
        child.tell(.ended(exit: child.exit, timedOut: child.hasTimedOut, lastError: child.errors.lastLine))
    }
}
