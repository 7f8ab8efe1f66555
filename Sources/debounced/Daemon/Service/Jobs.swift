import Formats
import GuardModel
import Host
import Support

/// Starts and stops the engine's jobs, on the service queue.
final class Jobs {
    let runner: CommandRunner
    let survivors: Survivors
    private let storage: Storage

    init(watcher: Watcher, loop: LoopInbox, storage: Storage, socket: String) {
        let onEnd: CommandRunner.Ending = { job, exit, timedOut, complaint in
            loop.send { $0.engine.requests.commandEnded(job, exit: exit, timedOut: timedOut, complaint: complaint) }
        }
        runner = CommandRunner(watcher: watcher, instance: storage.instance, socket: socket, onEnd: onEnd)
        survivors = Survivors(queue: watcher.queue, onEnd: onEnd)
        self.storage = storage
    }

    func start(_ job: Job) {
        guard job.purpose != .survivor || CommandRunner.needsRunner(job.command) else { return survivors.watch(job) }
        guard let pid = runner.start(job), job.purpose == .work || job.purpose == .recover, let seq = job.seq,
            let process = ProcessIdentity(of: pid)
        else { return }
        storage.state.note(process, of: EventID(instance: job.instance ?? storage.instance, seq: seq))
    }

    func stop(_ job: Job.ID) {
        runner.stop(job)
        survivors.stop(job)
    }
}
