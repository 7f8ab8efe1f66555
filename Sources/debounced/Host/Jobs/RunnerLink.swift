import Formats
import Glibc
import GuardModel
import Support

/// What becomes of a command. The runner sends it to the daemon as lines of JSON.
package enum CommandNews: Codable {
    case line(String, isWarning: Bool)
    /// The status is nil for a command that could not start, or whose end nobody has seen.
    case ended(exit: Int?, timedOut: Bool, lastError: String?)

    package static func refusal(_ cause: String) -> [CommandNews] {
        [.line(cause, isWarning: true), .ended(exit: nil, timedOut: false, lastError: cause)]
    }
}

/// What the daemon asks of the runner. It can name a command in root's configuration, and never spell one.
package enum RunnerRequest: Codable {
    /// The daemon has loaded the files that have this digest.
    case load(digest: String)
    /// The facts name the button and action, or the device. A survivor is only waited for.
    case start(digest: String, Job.Purpose, rule: Int?, facts: [String: String])
    case stop

    /// Its folder is root's, unlike that of the daemon's socket.
    package static func path(beside socket: String) -> String { Files.folder(of: socket) + "-run/socket" }
}

/// The daemon's connections to the runner, one for each command. It is for the service queue.
package final class RunnerLink {
    private let path: String
    private let watcher: Watcher
    private var digest: String = ""
    private var connections: [Job.ID: Descriptor] = [:]

    init(beside socket: String, watcher: Watcher) {
        path = RunnerRequest.path(beside: socket)
        self.watcher = watcher
    }

    /// The runner reads the files now, so that a later edit without a reload changes no command.
    package func follow(_ loaded: LoadedConfiguration) {
        digest = loaded.digest
        guard loaded.configuration.commands.contains(where: Launch.needsRunner) else { return }
        _ = try? connect(asking: .load(digest: digest))
    }

    func start(_ job: Job, facts: [String: String], tell: @escaping (CommandNews) -> Void) {
        var lines = LineSplitter(limit: 1 << 20)
        do {
            let socket = try connect(asking: .start(digest: digest, job.purpose, rule: job.rule, facts: facts))
            try watcher.add(socket) { [unowned self] _ in
                _ = lines.read(from: socket)
                while case let next = lines.next(), next != .notYet {
                    guard case .line(let line) = next, let news = try? CommandNews(json: line) else {
                        close(job.id)
                        return CommandNews.refusal("the runner has gone; see journalctl -u debounced-run").forEach(tell)
                    }
                    if case .ended = news {
                        close(job.id)
                        return tell(news)
                    }
                    tell(news)
                }
            }
            connections[job.id] = socket
        } catch {
            let cause =
                "cannot run it as \(job.command.user ?? ""), which takes the installed service or root: \(error.message)"
            CommandNews.refusal(cause).forEach(tell)
        }
    }

    func stop(_ job: Job.ID) { _ = connections[job]?.write(RunnerRequest.stop.jsonLine[...]) }

    private func connect(asking request: RunnerRequest) throws(Failure) -> Descriptor {
        let socket = try UnixSocket.make(blocking: false)
        try UnixSocket.connect(socket, to: path)
        _ = socket.write(request.jsonLine[...])
        return socket
    }

    private func close(_ job: Job.ID) { connections.removeValue(forKey: job).map(watcher.remove) }
}
