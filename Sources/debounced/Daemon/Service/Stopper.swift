import Dispatch
import GuardModel
import Host
import Support

/// Takes the daemon to a clean stop, on the service queue.
///
///     running commands finish | presses end, other work is cancelled | releases finish | everything is stored
final class Stopper {
    private static let plainPatience: Interval = .seconds(5)
    /// For a durable command that has no `timeout`.
    private static let patience: Interval = .seconds(30)

    private(set) var isStopping: Bool = false
    private let queue: DispatchQueue
    private let loop: LoopInbox
    private let server: Server
    private let runner: CommandRunner
    private let storage: Storage
    private let shutDown: LoopInbox.Task
    private let stopped: DispatchSemaphore = DispatchSemaphore(value: 0)
    private var alarms: [Alarm] = []
    private var failure: Failure?
    private var began: Moment = .longAgo

    init(
        queue: DispatchQueue, loop: LoopInbox, server: Server, runner: CommandRunner, storage: Storage,
        releaseDevices: @escaping @Sendable () -> Void
    ) {
        self.queue = queue
        self.loop = loop
        self.server = server
        self.runner = runner
        self.storage = storage
        shutDown = { loop in
            loop.shutDown()
            releaseDevices()
        }
    }

    /// The main thread calls this.
    func waitForStop() throws(Failure) {
        stopped.wait()
        if let failure { throw failure }
    }

    func stop(because failure: Failure?) {
        guard !isStopping else { return }
        isStopping = true
        self.failure = failure
        began = Clock.now
        Systemd.notify("STOPPING=1")
        server.stop()
        let goOn = Confined(commandsEnded, to: queue)
        loop.ask { [shutDown] loop in
            guard loop.engine.shutdown.mustWait else {
                shutDown(loop)
                return false
            }
            loop.engine.shutdown.begin()
            loop.onceCommandsEnd = { loop.afterEffects { goOn.value() } }
            return true
        } then: { [self] mustWait in
            mustWait ? awaitCommands() : awaitLastCommands()
        }
    }

    /// Meanwhile the screen stays guarded, and clients are served.
    private func awaitCommands() {
        Log.info("stopping once the running commands have finished")
        server.resume()
        let extend = { Systemd.notify("EXTEND_TIMEOUT_USEC=\(Stopper.patience.microseconds)") }
        extend()
        alarms = [
            Alarm(after: .seconds(10), repeats: true, on: queue, extend),
            Alarm(after: Stopper.plainPatience, on: queue) { [loop] in
                loop.send { $0.engine.shutdown.stopPlainCommands() }
            },
            Alarm(after: Stopper.patience, on: queue) { [loop] in loop.send { $0.engine.shutdown.losePatience() } },
        ]
    }

    private func commandsEnded() {
        alarms = []
        server.stop()
        loop.ask(shutDown, then: awaitLastCommands)
    }

    /// Commands that the shutdown itself starts get a moment to finish.
    private func awaitLastCommands() {
        runner.whenIdle(atMost: max(began + Stopper.plainPatience - Clock.now, Children.grace)) { [self] in
            runner.stopAll()
            runner.whenIdle(atMost: .seconds(3), storeEverything)
        }
    }

    private func storeEverything() {
        loop.ask { loop in
            loop.passOnEverything()
            loop.fallSilent()
            return loop.engine.seq
        } then: { [storage, stopped] seq in
            storage.close(after: seq) { stopped.signal() }
        }
    }
}
