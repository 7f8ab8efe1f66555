import Dispatch
import Formats
import GuardCore
import GuardModel
import Host
import Support

/// Answers requests, on the service queue.
final class RequestHandler {
    private static let recentEventCount: Int = 50

    var isStopping: Bool = false
    private let instance: String
    private let queue: DispatchQueue
    private let loop: LoopInbox
    private let server: Server
    private let runner: CommandRunner
    private let storage: Storage
    private let reloader: Reloader
    private let recentEvents: RecentEvents
    private let catchUp: CatchUp
    private let desktop: DesktopLink
    /// By ticket, the triggers whose acceptance is on its way to the disk.
    private var savingTriggers: [UInt64: Server.Answer] = [:]

    init(
        queue: DispatchQueue, loop: LoopInbox, server: Server, runner: CommandRunner,
        storage: Storage, reloader: Reloader, recentEvents: RecentEvents, desktop: DesktopLink
    ) {
        self.desktop = desktop
        catchUp = CatchUp(
            instance: storage.instance, queue: queue, history: storage.history, recentEvents: recentEvents)
        self.instance = storage.instance
        self.queue = queue
        self.loop = loop
        self.server = server
        self.runner = runner
        self.storage = storage
        self.reloader = reloader
        self.recentEvents = recentEvents
    }

    func handle(_ request: Request, from client: Client, answer: @escaping Server.Answer) {
        let id = client.id
        switch request {
        case .subscribe(let subscription):
            catchUp.prepare(subscription, for: client) {
                self.subscribe(client, to: subscription, resend: $0, answer: answer)
            }
        case .status(let button):
            reloader.compareFiles { self.status(of: button, files: $0, answer: answer) }
        case .done(let seq, let succeeded, let meant):
            let run = meant == instance ? nil : meant
            change(answer) { engine in
                guard !engine.requests.acknowledge(seq, of: run, succeeded: succeeded) else { return }
                throw RequestError(
                    .notFound, "no work of seq \(seq) awaits an acknowledgement: it is over, or never began")
            }
        case .setEnabled(let isEnabled, let scope):
            change(answer) { try $0.requests.setEnabled(isEnabled, scope) }
        case .reset(let scope):
            // Answered once the cancelled commands are gone, so that the button is ready for the next request.
            change(answer, { try $0.requests.reset(scope) }) { _, answer in
                self.runner.whenStopped { self.change(answer) { _ in } }
            }
        case .lock(let scope, let duration):
            client.isKnownToLoop = true
            changeHolds(of: client, answer) { try $0.requests.lock(scope, for: duration, client: id) }
        case .place(let button, let placement):
            client.isKnownToLoop = true
            changeHolds(of: client, answer) { try $0.requests.place(button, placement, client: id) }
        case .unlock(let scope):
            changeHolds(of: client, answer) { try $0.requests.unlock(scope) }
        case .trigger(let button, let action, let force):
            let isPrivileged = client.isPrivileged
            change(
                answer, { try $0.requests.trigger(button, action: action, force: force, isPrivileged: isPrivileged) }
            ) {
                result, answer in
                guard case .saving(let ticket) = result else { return answer(TriggerReply.reply(result.event)) }
                self.savingTriggers[ticket] = answer
            }
        case .scene(let name):
            change(answer) { try $0.requests.requestScene(name) }
        case .setAsleep(let isAsleep, let device):
            change(answer) { try $0.requests.setAsleep(isAsleep, device: device) }
        case .probe(let isLearning):
            guard client.uid == 0 else {
                return answer(.failure(RequestError(.denied, "only root may read the devices")))
            }
            client.isKnownToLoop = true
            client.holdsSomething = true
            let send = queue.callback { [server] (frame: FrameMessage) in
                client.add(frame.jsonLine)
                server.flush()
            }
            ask(answer) {
                $0.setProbe(InputLoop.Probe(isLearning: isLearning, send: send), of: id)
            } then: {
                answer(.success(nil))
            }
        case .reload:
            guard client.isPrivileged else {
                return answer(.failure(RequestError(.denied, "only root and the daemon's user may reload")))
            }
            reloader.reload { failure, warnings in
                answer(
                    failure.map { .failure(RequestError(.badConfig, $0.message)) } ?? .success(ReloadReply(warnings)))
            }
        }
    }

    /// The reply waits for the write, so that a crash just after it finds queued work known as such.
    func triggerWasJudged(_ ticket: UInt64, _ event: Event?) {
        guard let answer = savingTriggers.removeValue(forKey: ticket) else { return }
        guard event?.verdict?.block == nil else { return answer(TriggerReply.reply(event)) }
        storage.state.whenStored(on: queue) { _ in answer(TriggerReply.reply(event)) }
    }

    private func subscribe(
        _ client: Client, to subscription: Subscription, resend: @escaping CatchUp.Resend,
        answer: @escaping Server.Answer
    ) {
        let id = client.id
        client.isKnownToLoop = true
        ask(answer) { loop in
            let engine = loop.engine
            try engine.requests.subscribe(id, to: subscription.buttons, acknowledges: subscription.acknowledges)
            loop.passOnEverything()
            loop.subscribers.insert(id)
            return (
                seq: engine.seq, scene: engine.scene, buttons: engine.status(), open: engine.requests.unacknowledged
            )
        } then: { [self] snapshot in
            let past = resend()
            var reply = SubscribeReply(
                instance: instance, seq: snapshot.seq, missed: past?.missed, scene: snapshot.scene,
                buttons: snapshot.buttons)
            if subscription.acknowledges {
                reply.unfinished = snapshot.open.filter { subscription.wants($0.acceptance) }.map { acceptance, run in
                    let dated = DatedEvent(acceptance, wallOffset: run.map(\.wallOffset) ?? Clock.wallOffset)
                    var message = dated.message
                    message.instance = run?.instance ?? instance
                    return message
                }
            }
            answer(.success(reply))
            client.subscription = subscription
            for line in past?.lines ?? [] { client.add(line) }
            server.flush()
        }
    }

    /// With a name, it is about that button alone, and says where its guards were set.
    private func status(of name: String?, files: FilesReport?, answer: @escaping Server.Answer) {
        let loaded = reloader.loaded
        let configuration = reloader.loaded.configuration
        let chosen = name.flatMap { name in configuration.buttons.first { $0.name == name } }
        if let name, chosen == nil {
            let hint = Spelling.hint(for: name, among: configuration.buttons.map(\.name))
            return answer(.failure(RequestError(.notFound, "there is no button \(name.quoted)\(hint)")))
        }
        ask(answer) { loop in
            let engine = loop.engine
            engine.endMoment()
            let canBePressed = chosen?.inputs.contains { input in engine.devices.contains { $0.canGive(input) } }
            return (
                seq: engine.seq, scene: engine.scene, devices: engine.devices.map(\.report), buttons: engine.status(),
                canBePressed: canBePressed ?? false, absent: engine.requests.disabledAndAbsent, late: engine.lateAnswers
            )
        } then: { [self] snapshot in
            let recent =
                name.map { recentEvents.verdicts[$0] ?? [] }
                ?? recentEvents.entries.suffix(RequestHandler.recentEventCount)
            var reply = StatusReply(instance: instance, seq: snapshot.seq, scene: snapshot.scene)
            reply.devices = snapshot.devices
            reply.entries = configuration.devices?.filter { $0.access != .ignore }.map(\.name)
            reply.buttons = snapshot.buttons.filter { name ?? $0.name == $0.name }.map(ButtonReport.init)
            let settings = Dictionary(configuration.buttons.map { ($0.name, $0) }) { first, _ in first }
            for index in reply.buttons.indices {
                reply.buttons[index].possible = settings[reply.buttons[index].name].map(configuration.possibleCounts)
            }
            reply.config = reloader.report
            reply.recent = recent.map(\.message)
            reply.origins = chosen.flatMap { OriginsReport(of: $0, in: loaded, hasDevice: snapshot.canBePressed) }
            reply.lastFinished = name.flatMap { recentEvents.lastFinished[$0]?.message }
            reply.storage = storage.report
            reply.disabledAndAbsent = snapshot.absent.isEmpty ? nil : snapshot.absent
            reply.files = files
            reply.controls = desktop.report
            reply.controls?.late = snapshot.late
            reply.stopping = isStopping.orNil
            answer(.success(reply))
        }
    }

    private func change(_ answer: @escaping Server.Answer, _ change: @escaping @Sendable (Engine) throws -> Void) {
        self.change(answer, change) { $1(.success(nil)) }
    }

    /// `goOn` gets an answer that waits until what the change must store is stored.
    private func change<Value: Sendable>(
        _ answer: @escaping Server.Answer, _ change: @escaping @Sendable (Engine) throws -> Value,
        then goOn: @escaping (Value, @escaping Server.Answer) -> Void
    ) {
        ask(answer) { loop in
            let before = loop.engine.lastingChanges
            return (value: try change(loop.engine), isLasting: loop.engine.lastingChanges != before)
        } then: { result in
            goOn(result.value, result.isLasting ? self.onceStored(answer) : answer)
        }
    }

    private func onceStored(_ answer: @escaping Server.Answer) -> Server.Answer {
        { [self] reply in
            storage.state.whenStored(on: queue) { answer($0 ? reply : reply.unsaved) }
        }
    }

    private func changeHolds(
        of client: Client, _ answer: @escaping Server.Answer, _ change: @escaping @Sendable (Engine) throws -> Void
    ) {
        let id = client.id
        self.change(answer) { engine in
            try change(engine)
            return engine.requests.isAnythingHeld(by: id)
        } then: { holdsSomething, answer in
            client.holdsSomething = holdsSomething
            answer(.success(nil))
        }
    }

    /// Puts a question to the engine, and goes on here after the events that it caused. A refusal is answered.
    private func ask<Value: Sendable>(
        _ answer: @escaping Server.Answer, _ question: @escaping @Sendable (InputLoop) throws -> Value,
        then goOn: @escaping (Value) -> Void
    ) {
        loop.ask { loop in
            Result { try question(loop) }
        } then: { result in
            do { goOn(try result.get()) } catch {
                let refusal = error as? RequestError ?? (error as? Refusal).map(RequestError.init)
                answer(.failure(refusal ?? RequestError(.badRequest, "\(error)")))
            }
        }
    }
}

extension Device {
    fileprivate var report: DeviceReport {
        var report = DeviceReport(description, as: entry)
        report.stuck = stuckCount
        report.dropped = drops
        return report
    }
}
