import Dispatch
import Glibc
import GuardModel
import Support

/// Runs the engine's jobs, here or through the runner, and logs what they say. It is for the service queue.
package final class CommandRunner {
    package typealias Ending = (_ job: Job.ID, _ exit: Int?, _ timedOut: Bool, Complaint?) -> Void

    private final class Waiter {
        let isOver: () -> Bool
        let work: () -> Void
        var patience: Alarm?

        init(isOver: @escaping () -> Bool, work: @escaping () -> Void) {
            self.isOver = isOver
            self.work = work
        }
    }

    package let runnerLink: RunnerLink
    private let children: Children
    private let queue: DispatchQueue
    private let instance: String
    private let socket: String
    private let onEnd: Ending
    private var running: Set<Job.ID> = []
    private var stopping: Set<Job.ID> = []
    private var waiters: [Waiter] = []
    private var lastLimitReport: Moment?

    package init(watcher: Watcher, instance: String, socket: String, onEnd: @escaping Ending) {
        children = Children(watcher: watcher)
        runnerLink = RunnerLink(beside: socket, watcher: watcher)
        queue = watcher.queue
        self.instance = instance
        self.socket = socket
        self.onEnd = onEnd
    }

    package static func needsRunner(_ command: Command) -> Bool { Launch.needsRunner(command) }

    /// It returns the number of a process that is the daemon's own child.
    package func start(_ job: Job) -> pid_t? {
        let facts = Facts.variables(for: job, instance: instance)
        let tell: (CommandNews) -> Void = { [unowned self] in take($0, of: job) }
        // A stop does not wait for what an earlier run has started.
        if job.purpose != .survivor { running.insert(job.id) }
        guard Launch.needsRunner(job.command) else {
            return children.start(job.command, as: job.id, facts: facts, socket: socket, tell: tell)
        }
        runnerLink.start(job, facts: facts, tell: tell)
        return nil
    }

    package func stop(_ job: Job.ID) {
        if running.contains(job) { stopping.insert(job) }
        children.stop(job)
        runnerLink.stop(job)
    }

    /// At most once a minute, since each command that ends makes room for one more.
    package func reportLimit() {
        guard lastLimitReport.map({ Clock.now - $0 >= .seconds(60) }) ?? true else { return }
        lastLimitReport = Clock.now
        Log.warning("commands have reached the limit of \(Limits.commands) at once; more are rejected as busy")
    }

    package func stopAll() { running.forEach(stop) }

    package func reap() { children.reap() }

    /// Runs `work` once the commands that are being stopped now are over.
    package func whenStopped(_ work: @escaping () -> Void) {
        wait(atMost: .seconds(3), until: { [unowned self, stopping] in stopping.isDisjoint(with: running) }, work)
    }

    /// Runs `work` once nothing runs.
    package func whenIdle(atMost limit: Interval, _ work: @escaping () -> Void) {
        wait(atMost: limit, until: { [unowned self] in running.isEmpty }, work)
    }

    private func take(_ news: CommandNews, of job: Job) {
        switch news {
        case .line(let line, let isWarning): (isWarning ? Log.warning : Log.info)("\(job.label): \(line)")
        case .ended(let exit, let timedOut, let lastError):
            running.remove(job.id)
            stopping.remove(job.id)
            onEnd(
                job.id, exit, timedOut, exit == 0 ? nil : lastError.map { Remedies.complaint($0, exit: exit, of: job) })
            waiters.filter { $0.isOver() }.forEach(wake)
        }
    }

    private func wait(atMost limit: Interval, until isOver: @escaping () -> Bool, _ work: @escaping () -> Void) {
        if isOver() { return work() }
        let waiter = Waiter(isOver: isOver, work: work)
        waiter.patience = Alarm(after: limit, on: queue) { [unowned self, unowned waiter] in wake(waiter) }
        waiters.append(waiter)
    }

    private func wake(_ waiter: Waiter) {
        waiters.removeAll { $0 === waiter }
        waiter.patience = nil
        waiter.work()
    }
}

extension Job {
    fileprivate var label: String {
        let subject = [button, action].compactMap { $0 }.joined(separator: "/")
        return switch purpose {
        case .work, .survivor: subject
        case .recover: subject + " recover"
        case .onReject: subject + " on_reject"
        case .wake: "wake of \(device ?? "")"
        case .stuck: "stuck of \(device ?? "")"
        case .idle: "idle"
        }
    }
}
