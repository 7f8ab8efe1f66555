import Dispatch
import Formats
import Glibc
import GuardCore
import GuardModel
import Host
import Support

/// Puts the parts together, and carries out the engine's effects on the service queue.
package final class Service {
    package struct Options {
        var config: ConfigSource
        var socket: String
        var stateFolder: String
        var recordings: [String]
        var printsTable: Bool
        var exitsAtEnd: Bool
        package var cloneFile: String?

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
    private let loop: LoopInbox
    /// It is nil once the loop runs.
    private var unstartedLoop: InputLoop?
    private let server: Server
    private let desktop: DesktopLink
    private let jobs: Jobs
    private let storage: Storage
    private let stopper: Stopper
    private let devices: Confined<DeviceManager>?
    private let reloader: Reloader
    private let requests: RequestHandler
    private let recentEvents: RecentEvents = RecentEvents()
    private let options: Options
    private let signals: Signals
    private let listener: Listener
    private let watcher: Watcher
    private let table: (format: EventTable, output: Log)?
    private let isStateKnown: Bool
    private var watchdog: Alarm?
    private var presence: Presence?

    package init(_ options: Options) throws(Failure) {
        self.options = options
        signals = try Signals()
        let clones = CloneStore()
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
        let queues = QueueStore()
        let start = min(queues.start ?? .never, Clock.now)
        let engine = Engine(loaded.configuration, mode: .live, saved: stored?.state, lastSeq: lastSeq, now: start)
        engine.setConfigurationHash(loaded.hash)
        loop = try LoopInbox(serviceQueue: queue)
        unstartedLoop = try InputLoop(engine: engine, inbox: loop, outbox: Outbox(queue: queue))
        unstartedLoop?.isInPast = !queues.isEmpty && recordings.isEmpty
        desktop = DesktopLink(beside: listener.path, configuration: loaded.configuration, watcher: watcher, loop: loop)
        jobs = Jobs(watcher: watcher, loop: loop, storage: storage, socket: Files.absolute(listener.path))
        jobs.runner.runnerLink.follow(loaded)
        jobs.survivors.known = stored?.processes ?? [:]
        devices =
            recordings.isEmpty
            ? Confined(try DeviceManager(queue: setupQueue, loop: loop, clones: clones, queues: queues), to: setupQueue)
            : nil
        if devices == nil {
            clones.discardUnclaimed()
            queues.discardUnclaimed()
        }
        if !recordings.isEmpty {
            unstartedLoop?.playback = try Playback(recordings, start: Clock.now, warn: Log.warning)
        }
        reloader = Reloader(
            first, queue: queue, setupQueue: setupQueue, loop: loop, devices: devices,
            recentEvents: recentEvents, history: storage.history)
        requests = RequestHandler(
            queue: queue, loop: loop, server: server, runner: jobs.runner, storage: storage,
            reloader: reloader, recentEvents: recentEvents, desktop: desktop)
        reloader.onLoad = queue.callback { [desktop, jobs] loaded in
            desktop.follow(loaded.configuration)
            jobs.runner.runnerLink.follow(loaded)
        }
        stopper = Stopper(
            queue: queue, loop: loop, server: server, runner: jobs.runner, storage: storage
        ) {
            [devices] in devices?.async { $0.stop() }
        }
        let format = EventTable(
            names: loaded.configuration.actionLabels, seq: lastSeq, clock: .wall, usesColour: Output().usesColour)
        table = options.printsTable ? (format, Log(to: STDOUT_FILENO)) : nil
    }

    /// Returns once the daemon has stopped.
    package func run() throws(Failure) {
        guard let input = unstartedLoop.take() else { return }
        defer {
            listener.removeFile()
            desktop.removeFile()
            // The devices are being given back there.
            setupQueue.finishWork(within: .seconds(1))
            input.lights.waitForWrites()
            table?.output.flush()
            Log.standard.flush()
        }
        Warmup.run()
        connect(input)
        if !reloader.announceStart() { input.engine.publish(.reload(succeeded: false)) }
        input.warnOfAbsentButtons()
        let configuration = reloader.loaded.configuration
        input.playback?.attach(to: input.engine, as: configuration)
        input.playback?.warnings(under: configuration).forEach(Log.warning)
        if let path = options.cloneFile { try writeClone(of: input, to: path) }
        table.map { $0.output.write($0.format.header) }
        try queue.sync { Result { () throws(Failure) in try watchSignals() } }.get()
        input.start()
        try setupQueue.sync { Result { () throws(Failure) in try devices?.value.start(with: configuration) } }.get()
        loop.ask({ _ in }, then: becomeReady)
        // dispatchMain would unblock the signals on this thread.
        try stopper.waitForStop()
    }

    private func connect(_ input: InputLoop) {
        let service = Confined(self, to: queue)
        input.outbox.deliver = { service.value.carryOut($0, wallOffset: $1) }
        input.onDeviceGone = { [devices] device in devices?.async { $0.forget(device) } }
        input.onPlaybackEnded = { service.value.playbackEnded($0) }
        input.printsEvents = table != nil
        storage.state.answer { [loop] answer in loop.send { $0.engine.requests.stateWasSaved(answer) } }
        if !isStateKnown { storage.keepLoading(queue.callback(restore)) }
        server.onRequest = { [history = storage.history, requests] request, client, answer in
            let record = history.note(request, uid: client.uid)
            requests.handle(request, from: client) { reply in
                answer(reply)
                record(reply.refusal)
            }
        }
        server.onLeave = { [loop] client in
            guard client.isKnownToLoop else { return }
            loop.send { [id = client.id] loop in
                loop.subscribers.remove(id)
                loop.setProbe(nil, of: id)
                loop.engine.requests.clientLeft(id)
            }
        }
    }

    private func writeClone(of input: InputLoop, to path: String) throws(Failure) {
        let inputs = reloader.loaded.fileNames + Recordings.files(behind: options.recordings)
        let file = try CloneFile(of: input.engine, at: path, sparing: inputs, start: input.playback?.start ?? .zero)
        try file.flush()
        let target = Confined((file: file, service: self), to: queue)
        input.onPlayedFrames = { frames in
            do throws(Failure) {
                try target.value.file.write(frames)
                try target.value.file.flush()
            } catch {
                target.value.service.stop(because: error)
            }
        }
    }

    private func restore(_ stored: StoredState) {
        guard !stopper.isStopping else { return }
        jobs.survivors.known = stored.processes
        loop.ask { loop in
            loop.engine.restore(stored.state, lastSeq: min(stored.lastSeq ?? stored.highestSeq, 1 << 62))
            return loop.engine.requests.unacknowledged.filter { $0.run != nil }.map(\.acceptance)
        } then: { [server] (open: [Event]) in
            // Only the reply to a new subscription can tell an app of that work.
            server.dismissSubscribers { $0.acknowledges && open.contains(where: $0.wants) }
        }
    }

    private func becomeReady() {
        guard !stopper.isStopping else { return }
        do {
            try server.start()
            try desktop.start()
        } catch {
            return stop(because: error)
        }
        presence = Presence(behind: listener.path)
        // Otherwise the events of the start would wake an idle daemon later.
        storage.history.flush()
        // The answer passes through the loop and the service queue, so either one hanging starves the watchdog.
        watchdog = Systemd.watchdogPeriod.map { period in
            Alarm(after: period, repeats: true, on: queue) { [self] in
                loop.send { $0.afterEffects { Systemd.notify("WATCHDOG=1") } }
            }
        }
        // Dispatch makes its timer descriptor on first use, which must not be when none are left.
        queue.asyncAfter(deadline: .now() + .milliseconds(5)) { [path = listener.path] in
            Log.info("ready on \(path)")
            Systemd.notify("READY=1")
        }
    }

    private func carryOut(_ effects: [Effect], wallOffset: Interval) {
        // What only remembers comes after what someone is waiting for.
        defer {
            for case .publish(let event) in effects {
                recentEvents.add(DatedEvent(event, wallOffset: wallOffset))
                storage.add(DatedEvent(event, wallOffset: wallOffset))
            }
        }
        for effect in effects {
            switch effect {
            case .publish(let event):
                server.publish(event, wallOffset: wallOffset)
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
            case .answer(let ticket, let event): queue.later { self.requests.triggerWasJudged(ticket, event) }
            case .codeLimitReached:
                Log.warning("a scanned code is longer than the limit of 4,096 characters, and is dropped")
            case .desktop(let request): desktop.pass(request)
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
        presence = nil
        requests.isStopping = true
        stopper.stop(because: failure)
    }

    private func playbackEnded(_ failure: Failure?) {
        if failure != nil { return stop(because: failure) }
        Log.info("the recording has ended")
        if options.exitsAtEnd { stop(because: nil) }
    }
}
