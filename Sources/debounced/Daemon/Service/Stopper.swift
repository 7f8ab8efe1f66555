import Dispatch
import GuardModel
import Host
import Support

/// Takes the daemon to a clean stop, on the service queue.
///
///     running commands finish | presses end, other work is cancelled | releases finish | everything is stored
final class Stopper: @unchecked Sendable {
    private static let plainPatience: Interval = .seconds(5)
    /// For a durable command that has no `timeout`.
    private static let patience: Interval = .seconds(30)

    private(set) var isStopping: Bool = false
    private let queue: DispatchQueue
    private let loop: InputLoop
    private let server: Server
    private let runner: CommandRunner
    private let storage: Storage
    private let systemd: Systemd
    private let releaseDevices: @Sendable () -> Void
    private let stopped: DispatchSemaphore = DispatchSemaphore(value: 0)
    private var alarms: [Alarm] = []
    private var failure: Failure?
    private var began: Moment = .longAgo

    init(
        queue: DispatchQueue, loop: InputLoop, server: Server, runner: CommandRunner, storage: Storage,
        systemd: Systemd,
        releaseDevices: @escaping @Sendable () -> Void
    ) {
        (self.queue, self.loop, self.server, self.runner) = (queue, loop, server, runner)
        (self.storage, self.systemd, self.releaseDevices) = (storage, systemd, releaseDevices)
    }

    /// For the main thread.
    func waitForStop() throws(Failure) {
        stopped.wait()
        if let failure { throw failure }
    }

    func stop(because failure: Failure?) {
        guard !isStopping else { return }
        (isStopping, self.failure) = (true, failure)
        began = Clock.now
        systemd.notify("STOPPING=1")
        server.stop()
        loop.send { [self] loop in
            guard loop.engine.shutdown.mustWait else { return shutDown() }
            loop.engine.shutdown.begin()
            loop.afterEffects { self.awaitCommands() }
            loop.onceCommandsEnd = {
                loop.afterEffects { [self] in
                    alarms = []
                    server.stop()
                    loop.send { _ in self.shutDown() }
                }
            }
        }
    }

    /// Meanwhile the screen stays guarded, and clients are served.
    private func awaitCommands() {
        Log.info("stopping once the running commands have finished")
        server.resume()
        let extend = { [systemd] in systemd.notify("EXTEND_TIMEOUT_USEC=\(Stopper.patience.microseconds)") }
        extend()
        alarms = [
            Alarm(after: .seconds(10), repeats: true, on: queue, extend),
            Alarm(after: Stopper.plainPatience, on: queue) { [loop] in
                loop.send { $0.engine.shutdown.stopPlainCommands() }
            },
            Alarm(after: Stopper.patience, on: queue) { [loop] in loop.send { $0.engine.shutdown.losePatience() } },
        ]
    }

    /// On the input loop. Commands that the shutdown itself starts get a moment to finish.
    private func shutDown() {
        loop.shutDown()
        releaseDevices()
        loop.afterEffects { [self] in
            runner.whenIdle(atMost: max(began + Stopper.plainPatience - Clock.now, CommandRunner.grace)) { [self] in
                runner.stopAll()
                runner.whenIdle(atMost: .seconds(3)) { [self] in
                    loop.send { loop in
                        loop.passOnEverything()
                        let seq = loop.engine.seq
                        loop.outbox.post { self.storage.close(after: seq) { self.stopped.signal() } }
                        loop.fallSilent()
                    }
                }
            }
        }
    }
}
