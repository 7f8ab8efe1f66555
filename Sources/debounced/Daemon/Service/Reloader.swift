import Dispatch
import Formats
import GuardModel
import Host
import Support

/// Keeps the configuration that is in force, and replaces it. Call it on the service queue.
final class Reloader {
    private(set) var loaded: LoadedConfiguration
    /// It is called before the engine gets the configuration.
    var onLoad: @Sendable (LoadedConfiguration) -> Void = { _ in }
    private var failure: Failure?
    private var isStandIn: Bool
    private var hasSignalWaiting: Bool = false
    private let firstSource: ConfigSource
    private let standIn: String
    private let source: Confined<ConfigSource>
    private let lastGood: LastGoodConfiguration?
    private let comparer: FileComparer
    private let devices: Confined<DeviceManager>?
    private let queue: DispatchQueue
    private let loop: LoopInbox
    private let recentEvents: RecentEvents
    private let history: History

    init(
        _ first: FirstConfiguration, queue: DispatchQueue, setupQueue: DispatchQueue,
        loop: LoopInbox, devices: Confined<DeviceManager>?, recentEvents: RecentEvents, history: History
    ) {
        loaded = first.loaded
        failure = first.failure
        isStandIn = first.failure != nil
        firstSource = first.source
        standIn = first.isSafestReading ? "the safest reading of the files" : "the last good configuration"
        source = Confined(first.source, to: setupQueue)
        lastGood = first.lastGood
        comparer = FileComparer(queue: queue)
        self.devices = devices
        self.queue = queue
        self.loop = loop
        self.recentEvents = recentEvents
        self.history = history
    }

    var report: ConfigReport { ConfigReport(hash: loaded.hash, reloadFailed: failure != nil, isLastGood: isStandIn) }

    /// It is called once, before the input loop starts. It returns false if the files had errors.
    func announceStart() -> Bool {
        guard let failure else {
            Reloader.report(loaded, warnings: Warnings.about(loaded, on: .thisMachine()).map(\.description))
            lastGood?.keep(loaded.files)
            return true
        }
        let buttons = counted(loaded.configuration.buttons.count, "button")
        Reloader.report(failure, outcome: "going on with \(standIn), which has \(buttons)")
        return false
    }

    private static func report(_ failure: Failure, outcome: String) {
        for line in failure.message.split(separator: "\n") { Log.warning(String(line)) }
        Log.warning("the reload failed; " + outcome)
    }

    private static func report(_ loaded: LoadedConfiguration, warnings: [String]) {
        warnings.forEach(Log.warning)
        Log.info("loaded \(counted(loaded.configuration.buttons.count, "button")) from \(loaded.source)")
    }

    /// A configuration with errors changes nothing. `done` gets the errors, or else the warnings.
    func reload(_ done: @escaping (Failure?, _ warnings: [String]) -> Void) {
        let finish = Confined({ done(self.finish($0), $1) }, to: queue)
        source.async { [source, loop, devices, lastGood, onLoad] _ in
            let result = Result { () throws(Failure) in try source.value.loadAndStay() }
            var warnings: [String] = []
            if case .success(let new) = result {
                onLoad(new)
                loop.send { $0.reconfigure(new.configuration, hash: new.hash) }
                devices?.value.apply(new.configuration)
                lastGood?.keep(new.files)
                var machine = Warnings.Machine.thisMachine()
                machine.devices = devices?.value.descriptions
                warnings = Warnings.about(new, on: machine).map(\.description)
                Reloader.report(new, warnings: warnings)
            }
            loop.send { [warnings] loop in
                loop.engine.endMoment()
                loop.engine.publish(.reload(succeeded: (try? result.get()) != nil))
                loop.afterEffects { finish.value(result, warnings) }
            }
        }
    }

    /// `done` gets how the files differ from what is in force.
    func compareFiles(_ done: @escaping (FilesReport?) -> Void) {
        comparer.compare = { [firstSource, loaded, failure] in
            FilesReport(comparing: firstSource, with: loaded, reloadFailed: failure != nil)
        }
        comparer.read(done)
    }

    /// However many signals come during a reload, one more reload answers them all.
    func reloadOnSignal(from uid: UInt32?) {
        guard !hasSignalWaiting else { return }
        hasSignalWaiting = true
        let goOn = queue.callback { [self] (_: Void) in
            hasSignalWaiting = false
            let record = history.note(.reload, uid: uid, signal: "SIGHUP")
            reload { failure, _ in record(failure.map { RequestError(.badConfig, $0.message) }) }
        }
        source.async { _ in goOn(()) }
    }

    private func finish(_ result: Result<LoadedConfiguration, Failure>) -> Failure? {
        defer { Heap.giveBack() }
        switch result {
        case .success(let new):
            loaded = new
            failure = nil
            isStandIn = false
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
