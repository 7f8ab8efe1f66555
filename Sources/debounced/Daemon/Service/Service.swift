import Dispatch
import Formats
import Glibc
import GuardCore
import GuardModel
import Host
import Support

/// Puts the parts together, and carries out the engine's effects on the service queue.
package final class Service: @unchecked Sendable {
    package struct Options {
        var config: ConfigSource
        var socket: String
        var stateFolder: String
        var recordings: [String]
        var printsTable: Bool
        var exitsAtEnd: Bool

        package init(
            config: ConfigSource, socket: String, stateFolder: String, recordings: [String], printsTable: Bool,
            exitsAtEnd: Bool
        ) {
            self.config = config
            self.socket = socket
            self.stateFolder = stateFolder
            self.recordings = recordings
            self.printsTable = printsTable
            self.exitsAtEnd = exitsAtEnd
        }
    }

    private let queue: DispatchQueue = DispatchQueue(label: "service")
    /// Where configurations are read and devices opened.
    private let setupQueue: DispatchQueue = DispatchQueue(label: "setup")
    private let loop: InputLoop
    private let server: Server
    private let jobs: Jobs
    private let storage: Storage
    private let stopper: Stopper
    private let devices: DeviceManager?
    private let reloader: Reloader
    private let requests: RequestHandler
    private let recentEvents: RecentEvents = RecentEvents()
    private let options: Options
    private let signals: Signals
    private let systemd: Systemd
    private let listener: Listener
    private let watcher: Watcher
    private let table: (format: EventTable, output: Log)?
    private let isStateKnown: Bool
    private var watchdog: Alarm?
    private var presence: Presence?

    package init(_ options: Options) throws(Failure) {
        self.options = options
        signals = try Signals()
        systemd = Systemd()
        let clones = CloneStore(systemd)
        let first = try FirstConfiguration(options.config, stateFolder: options.stateFolder)
        let loaded = first.loaded
        let recordings = try Recordings.open(options.recordings)
        listener =
            if let passed = Systemd.passedSocket { Listener(passed: passed, path: options.socket) } else {
                try Listener(path: options.socket)
            }
        do { storage = try Storage(folder: options.stateFolder, history: loaded.history) } catch {
            listener.removeFile()
            throw error
        }
        watcher = try Watcher(queue: queue)
        server = Server(listener: listener, watcher: watcher)

        let (stored, lastSeq) = storage.takeOver()
        isStateKnown = stored != nil
        let engine = Engine(loaded.configuration, mode: .live, saved: stored?.state, lastSeq: lastSeq, now: Clock.now)
        let loop = try InputLoop(engine: engine, outbox: Outbox(queue: queue))
        self.loop = loop
        jobs = Jobs(watcher: watcher, loop: loop, storage: storage)
        jobs.survivors.known = stored?.processes ?? [:]
        devices = recordings.isEmpty ? try DeviceManager(queue: setupQueue, loop: loop, clones: clones) : nil
        if devices == nil { clones.discardUnclaimed() }
        if !recordings.isEmpty { loop.playback = try Playback(recordings, start: Clock.now, warn: Log.warning) }
        reloader = Reloader(
            first, queue: queue, setupQueue: setupQueue, loop: loop, devices: devices,
            recentEvents: recentEvents, history: storage.history)
        requests = RequestHandler(
            queue: queue, loop: loop, server: server, runner: jobs.runner, storage: storage,
            reloader: reloader, recentEvents: recentEvents)
        stopper = Stopper(
            queue: queue, loop: loop, server: server, runner: jobs.runner, storage: storage, systemd: systemd
        ) {
            [setupQueue, devices] in setupQueue.async { devices?.stop() }
        }
        let format = EventTable(names: loaded.configuration.actionLabels, clock: .wall, usesColour: Output().usesColour)
        table = options.printsTable ? (format, Log(to: STDOUT_FILENO)) : nil
    }

    /// Returns once the daemon has stopped.
    package func run() throws(Failure) {
        defer {
            listener.removeFile()
            // The devices are being given back there.
            setupQueue.finishWork(within: .seconds(1))
            loop.lights.waitForWrites()
            table?.output.flush()
            Log.standard.flush()
        }
        Warmup.run()
        connectParts()
        reloader.announceStart()
        loop.warnOfAbsentButtons()
        let configuration = reloader.loaded.configuration
        loop.playback?.attach(to: loop.engine, as: configuration)
        loop.playback?.warnings(under: configuration).forEach(Log.warning)
        table.map { $0.output.write($0.format.header) }
        try queue.sync { Result { () throws(Failure) in try watchSignals() } }.get()
        loop.start()
        try setupQueue.sync { Result { () throws(Failure) in try devices?.start(with: configuration) } }.get()
        loop.send { $0.afterEffects { self.becomeReady() } }
        // dispatchMain would unblock the signals on this thread.
        try stopper.waitForStop()
    }

    private func connectParts() {
        loop.outbox.deliver = { self.carryOut($0, alreadySent: $1, wallOffset: $2) }
        loop.onDeviceGone = { device in self.setupQueue.async { self.devices?.forget(device) } }
        loop.onPlaybackEnded = { failure in self.loop.afterEffects { self.playbackEnded(failure) } }
        storage.state.onAnswer = { [loop] answer in loop.send { $0.engine.requests.stateWasSaved(answer) } }
        if !isStateKnown { storage.keepLoading { stored in self.queue.async { self.restore(stored) } } }
        loop.printsEvents = table != nil
        server.onRequest = { [history = storage.history, requests] request, client, answer in
            let record = history.note(request, uid: client.uid)
            requests.handle(request, from: client) { reply in
                answer(reply)
                record(reply.refusal)
            }
        }
        server.onLeave = { [loop] client in
            guard client.isKnownToLoop else { return }
            loop.send { loop in
                loop.outbox.remove(subscriber: client.id)
                loop.engine.requests.clientLeft(client.id)
            }
        }
    }

    private func restore(_ stored: StoredState) {
        guard !stopper.isStopping else { return }
        jobs.survivors.known = stored.processes
        loop.send { loop in
            loop.engine.restore(stored.state, lastSeq: min(stored.lastSeq ?? stored.highestSeq, 1 << 62))
            let open = loop.engine.requests.unacknowledged.filter { $0.run != nil }.map(\.acceptance)
            // Only the reply to a new subscription can tell an app of that work.
            loop.afterEffects { self.server.dismissSubscribers { $0.acknowledges && open.contains(where: $0.wants) } }
        }
    }

    private func becomeReady() {
        guard !stopper.isStopping else { return }
        do { try server.start() } catch { return stop(because: error) }
        presence = Presence(behind: listener.path)
        // Otherwise the events of the start would wake an idle daemon later.
        storage.history.flush()
        // The answer passes through the loop and the service queue, so either one hanging starves the watchdog.
        watchdog = systemd.watchdogPeriod.map { period in
            Alarm(after: period, repeats: true, on: queue) { [self] in
                loop.send { $0.afterEffects { self.systemd.notify("WATCHDOG=1") } }
            }
        }
        // Dispatch makes its timer descriptor on first use, which must not be when none are left.
        queue.asyncAfter(deadline: .now() + .milliseconds(5)) { [self] in
            Log.info("ready on \(listener.path)")
            systemd.notify("READY=1")
        }
    }

    private func carryOut(_ effects: [Effect], alreadySent: Int, wallOffset: Interval) {
        // What only remembers comes after what someone is waiting for.
        defer {
            for case .publish(let event) in effects {
                recentEvents.add(DatedEvent(event, wallOffset: wallOffset))
                storage.add(DatedEvent(event, wallOffset: wallOffset))
            }
        }
        for (index, effect) in effects.enumerated() {
            switch effect {
            case .publish(let event):
                if index >= alreadySent { server.publish(event, wallOffset: wallOffset) }
                if let table, let row = table.format.row(DatedEvent(event, wallOffset: wallOffset)) {
                    table.output.write(row)
                }
            case .start(let job):
                server.flush()
                jobs.start(job)
            case .stop(let job): jobs.stop(job)
            case .save(let save):
                server.flush()
                storage.state.save(save, wallOffset: wallOffset)
            // After the rest of these effects, among which is the save.
            case .answer(let ticket, let event): queue.async { self.requests.triggerWasJudged(ticket, event) }
            case .codeLimitReached:
                Log.warning("a scanned code is longer than the limit of 4,096 characters, and is dropped")
            case .commandLimitReached: jobs.runner.reportLimit()
            }
        }
        server.flush()
    }

    private func watchSignals() throws(Failure) {
        try ClockChanges.watch(with: watcher, storage.state.clockWasSet)
        try watcher.add(signals.descriptor) { [self] _ in
            while let (signal, sender) = signals.next() {
                switch signal {
                case SIGCHLD: jobs.runner.reap()
                case SIGHUP: if !stopper.isStopping { reloader.reloadOnSignal(from: sender) }
                default: stop(because: nil)
                }
            }
        }
    }

    private func stop(because failure: Failure?) {
        (presence, requests.isStopping) = (nil, true)
        stopper.stop(because: failure)
    }

    private func playbackEnded(_ failure: Failure?) {
        if failure != nil { return stop(because: failure) }
        Log.info("the recording has ended")
        if options.exitsAtEnd { stop(because: nil) }
    }
}
