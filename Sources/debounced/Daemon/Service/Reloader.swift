import Dispatch
import Formats
import GuardModel
import Host
import Support

/// Keeps the configuration that is in force, and replaces it. Call it on the service queue.
final class Reloader: @unchecked Sendable {
    private(set) var loaded: LoadedConfiguration
    private var failure: Failure?
    private let comparer: FileComparer
    private var hasSignalWaiting: Bool = false
    /// The setup queue has these three to itself.
    private var source: ConfigSource
    private let lastGood: LastGoodConfiguration?
    private let devices: DeviceManager?
    private let queue: DispatchQueue
    private let setupQueue: DispatchQueue
    private let loop: InputLoop
    private let recentEvents: RecentEvents
    private let history: History

    init(
        _ first: FirstConfiguration, queue: DispatchQueue, setupQueue: DispatchQueue,
        loop: InputLoop, devices: DeviceManager?, recentEvents: RecentEvents, history: History
    ) {
        loaded = first.loaded
        source = first.source
        lastGood = first.lastGood
        failure = first.failure
        (self.queue, self.setupQueue) = (queue, setupQueue)
        (self.loop, self.devices, self.recentEvents, self.history) = (loop, devices, recentEvents, history)
        comparer = FileComparer(source, queue: queue)
    }

    /// It is called once, before the input loop starts.
    func announceStart() {
        guard let failure else {
            Reloader.report(loaded)
            lastGood?.keep(loaded.files)
            return
        }
        let buttons = counted(loaded.configuration.buttons.count, "button")
        Reloader.report(failure, outcome: "going on with the last good configuration, which has \(buttons)")
        loop.engine.publish(.reload(succeeded: false))
    }

    private static func report(_ failure: Failure, outcome: String) {
        for line in failure.message.split(separator: "\n") { Log.warning(String(line)) }
        Log.warning("the reload failed; " + outcome)
    }

    private static func report(_ loaded: LoadedConfiguration) {
        for warning in Warnings.about(loaded) { Log.warning(warning.description) }
        Log.info("loaded \(counted(loaded.configuration.buttons.count, "button")) from \(loaded.source)")
    }

    /// Calls `done` on the service queue. A configuration with errors changes nothing.
    func reload(_ done: @escaping @Sendable (Failure?) -> Void) {
        setupQueue.async { [self] in
            let result = Result { () throws(Failure) in try source.loadAndStay() }
            if case .success(let new) = result {
                Reloader.report(new)
                loop.send { $0.reconfigure(new.configuration) }
                devices?.apply(new.configuration)
                lastGood?.keep(new.files)
            }
            loop.send { loop in
                loop.engine.endMoment()
                loop.engine.publish(.reload(succeeded: (try? result.get()) != nil))
                loop.afterEffects { done(self.finish(result)) }
            }
        }
    }

    /// Calls `done` on the service queue, with how the files differ from what is in force.
    func compareFiles(_ done: @escaping @Sendable (FilesReport?) -> Void) {
        comparer.read { [self] reading in
            done(
                reading.map {
                    FilesReport($0.now, at: $0.path, unread: $0.unread, loaded: loaded, reloadFailed: failure != nil)
                })
        }
    }

    /// However many signals come during a reload, one more reload answers them all.
    func reloadOnSignal(from uid: UInt32?) {
        guard !hasSignalWaiting else { return }
        hasSignalWaiting = true
        setupQueue.async { [self] in
            queue.sync { hasSignalWaiting = false }
            let record = history.note(.reload, uid: uid, signal: "SIGHUP")
            reload { record($0.map { RequestError(.badConfig, $0.message) }) }
        }
    }

    private func finish(_ result: Result<LoadedConfiguration, Failure>) -> Failure? {
        defer { Memory.giveBack() }
        switch result {
        case .success(let new):
            loaded = new
            failure = nil
            history.follow(new.history)
            recentEvents.forgetButtons { new.buttonOrigins[$0] == nil }
            return nil
        case .failure(let failure):
            self.failure = failure
            Reloader.report(failure, outcome: "the configuration stays as it was")
            return failure
        }
    }
}
