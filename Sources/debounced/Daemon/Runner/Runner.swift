import CEvdev
import Dispatch
import Formats
import Glibc
import GuardModel
import Host
import Support

/// `debounced runner`: the root service that starts the commands which have a `user`.
///
/// It serves only the main process of `debounced.service`. That can name a command and give its facts, and no more.
/// A command outlives its connection, so that the next daemon can wait for it after a crash.
package final class Runner {
    private struct Started {
        /// It is the instance and the seq of its acceptance.
        let acceptance: [String?]
        var client: Client
    }

    private let queue: DispatchQueue = DispatchQueue(label: "runner")
    private let signals: Signals
    private let watcher: Watcher
    private let listener: Listener
    private let children: Children
    private let configuration: RootConfiguration
    private let daemonSocket: String
    private var started: [Job.ID: Started] = [:]
    private var lastID: ClientID = 0
    private var daemon: ProcessIdentity?

    package init(config: ConfigSource, daemonSocket: String, stateFolder: String) throws(Failure) {
        guard geteuid() == 0 else { throw Failure("the runner needs root") }
        signals = try Signals()
        watcher = try Watcher(queue: queue)
        let path = RunnerRequest.path(beside: daemonSocket)
        listener =
            if let passed = Systemd.passedSocket { Listener(passed: passed, path: path) } else {
                try Listener(path: path, mode: 0o666)
            }
        children = Children(watcher: watcher)
        configuration = RootConfiguration(config, stateFolder: stateFolder)
        self.daemonSocket = daemonSocket
    }

    package func run() throws(Failure) {
        let stopped = DispatchSemaphore(value: 0)
        try queue.sync {
            Result { () throws(Failure) in
                try watcher.add(listener.descriptor) { [self] _ in accept() }
                try watcher.add(signals.descriptor) { [self] _ in
                    while let (signal, _) = signals.next() {
                        if signal == SIGCHLD { children.reap() } else { stopped.signal() }
                    }
                }
            }
        }.get()
        stopped.wait()
    }

    private func accept() {
        let raw = accept4(listener.descriptor.raw, nil, nil, Int32(SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue))
        guard raw >= 0 else { return _ = usleep(10_000) }
        lastID += 1
        let client = Client(id: lastID, descriptor: Descriptor(owning: raw))
        guard isDaemon(client.pid) else { return refuse(client, "only the daemon may ask for a command") }
        let events = EPOLLIN.rawValue | EPOLLOUT.rawValue | EPOLLET.rawValue
        do { try watcher.add(client.descriptor, events: events) { [unowned self] _ in serve(client) } } catch {
            refuse(client, error.message)
        }
    }

    /// The daemon's commands have its user too, so only systemd can tell it from them.
    private func isDaemon(_ pid: pid_t?) -> Bool {
        guard let peer = pid.flatMap(ProcessIdentity.init) else { return false }
        if peer != daemon && Systemd.mainProcess(of: "debounced.service") == pid { daemon = peer }
        return peer == daemon
    }

    private func serve(_ client: Client) {
        client.writeBacklog()
        while case let next = client.nextInput(), next != .notYet {
            guard case .line(let line) = next, let request = try? RunnerRequest(json: line) else {
                client.hangUp()
                return watcher.remove(client.descriptor)
            }
            do { try carryOut(request, for: client) } catch { refuse(client, error.message) }
        }
    }

    private func carryOut(_ request: RunnerRequest, for client: Client) throws(Failure) {
        switch request {
        case .load(let digest): _ = try configuration.configuration(withDigest: digest)
        case .stop: for (job, one) in started where one.client === client { children.stop(job) }
        case .start(let digest, let purpose, let rule, let claimed):
            let facts = claimed.filter { Facts.names.contains($0.key) }
            let acceptance = [facts["DEBOUNCED_INSTANCE"], facts["DEBOUNCED_SEQ"]]
            guard purpose != .survivor else { return adopt(acceptance, for: client) }
            let command = try configuration.command(for: purpose, rule: rule, facts: facts, digest: digest)
            guard started[client.id] == nil else { throw Failure("a connection is for one command") }
            started[client.id] = Started(acceptance: acceptance, client: client)
            _ = children.start(command, as: client.id, facts: facts, socket: daemonSocket) {
                [unowned self, job = client.id] news in
                started[job].map { send(news, to: $0.client) }
                if case .ended = news { started[job] = nil }
            }
        }
    }

    private func adopt(_ acceptance: [String?], for client: Client) {
        guard let job = started.first(where: { $0.value.acceptance == acceptance })?.key else {
            return send(.ended(exit: nil, timedOut: false, lastError: nil), to: client)
        }
        started[job]?.client = client
    }

    private func refuse(_ client: Client, _ cause: String) {
        Log.warning("refused: " + cause)
        for news in CommandNews.refusal(cause) { send(news, to: client) }
    }

    private func send(_ news: CommandNews, to client: Client) {
        client.add(news.jsonLine)
        client.writeBacklog()
    }
}
