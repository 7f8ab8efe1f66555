import Dispatch
import Glibc
import GuardModel
import Support

/// Waits for the commands that an earlier run started, which can outlive it. They are not this daemon's
/// children, so it has to look. Call it on the service queue.
package final class Survivors {
    private final class Watched {
        /// Each goes as soon as it is seen empty, since its number may then be used again.
        var groups: [ProcessGroup]
        var alarms: [Alarm] = []
        var hasTimedOut: Bool = false

        init(groups: Set<pid_t>) {
            self.groups = groups.sorted().map(ProcessGroup.init)
            look()
        }

        func look() {
            for index in groups.indices.reversed() where groups[index].look() == .empty { groups.remove(at: index) }
        }

        func send(_ signal: Int32) { for group in groups { group.send(signal) } }
    }

    /// The leaders of the groups, as the earlier run stored them.
    package var known: [EventID: ProcessIdentity] = [:]
    private let queue: DispatchQueue
    private let onEnd: CommandRunner.Ending
    private var watched: [Job.ID: Watched] = [:]

    package init(queue: DispatchQueue, onEnd: @escaping CommandRunner.Ending) {
        self.queue = queue
        self.onEnd = onEnd
    }

    package func watch(_ job: Job) {
        let id = EventID(instance: job.instance ?? "", seq: job.seq ?? 0)
        let one = Watched(groups: known[id].flatMap { $0.isAlive ? [$0.pid] : nil } ?? Survivors.search(for: id))
        guard let first = one.groups.first else { return onEnd(job.id, nil, false, nil) }
        Log.info("\(job.button ?? "")/\(job.action ?? ""): waiting for process \(first.id), from before the restart")
        watched[job.id] = one
        one.alarms.append(
            Alarm(after: .milliseconds(50), repeats: true, on: queue) { [unowned self, unowned one] in
                one.look()
                guard one.groups.isEmpty else { return }
                onEnd(job.id, nil, one.hasTimedOut, nil)
                watched[job.id] = nil
            })
        guard let timeout = job.command.timeout else { return }
        one.alarms.append(
            Alarm(after: timeout, on: queue) { [unowned self, unowned one] in
                one.hasTimedOut = true
                stop(job.id)
            })
    }

    package func stop(_ job: Job.ID) {
        guard let one = watched[job] else { return }
        one.send(SIGTERM)
        one.send(SIGCONT)
        one.alarms.append(Alarm(after: Children.grace, on: queue) { [unowned one] in one.send(SIGKILL) })
    }

    /// The leader may have left its job behind, or the daemon may have died before it stored the number. A command's
    /// processes have its acceptance in their environment. Those with a session of their own have detached.
    private static func search(for id: EventID) -> Set<pid_t> {
        let facts = ["DEBOUNCED_INSTANCE=\(id.instance)", "DEBOUNCED_SEQ=\(id.seq)"]
        let members = ((try? Files.names(in: "/proc")) ?? []).compactMap { pid_t($0) }.filter { pid in
            guard getpgid(pid) > 1, getpgid(pid) != getpgrp(), getpgid(pid) != getsid(pid),
                let variables = try? Files.read("/proc/\(pid)/environ", limit: 1 << 20).split(separator: 0)
            else { return false }
            return facts.allSatisfy { fact in variables.contains { $0.elementsEqual(fact.utf8) } }
        }
        return Set(members.map(getpgid).filter { $0 > 1 })
    }
}
