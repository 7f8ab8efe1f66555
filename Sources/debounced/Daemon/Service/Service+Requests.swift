import Formats
import GuardCore
import GuardModel
import Host
import Support

extension Service {
    private static let protocolVersion: Int = 1
    private static let recentEventCount: Int = 50

    func handle(_ request: Request, from client: Client, answer: @escaping Server.Answer) {
        let id = client.id
        switch request {
        case .subscribe(let subscription):
            subscribe(client, to: subscription, answer: answer)
        case .status(let button):
            status(of: button, answer: answer)
        case .done(let seq, let succeeded, let meant):
            // After a restart, the same seq may be another customer's payment.
            guard meant ?? instance == instance else {
                return answer(.failure(RequestError(.notFound, "the daemon has restarted since that acceptance")))
            }
            ask(answer, { $0.requests.acknowledge(seq, succeeded: succeeded) }) { wasAwaited in
                let error = RequestError(.notFound, "no work of seq \(seq) awaits an acknowledgement")
                answer(wasAwaited ? .success(.object([])) : .failure(error))
            }
        case .setEnabled(let isEnabled, let scope):
            change(answer) { try $0.requests.setEnabled(isEnabled, scope) }
        case .reset(let scope):
            // Answered once the cancelled commands are gone, so that the button is ready for the next request.
            ask(answer, { try $0.requests.reset(scope) }) { self.runner.whenStopped { self.change(answer) { _ in } } }
        case .lock(let scope, let duration):
            client.isKnownToLoop = true
            changeLocks(of: client, answer) { try $0.requests.lock(scope, for: duration, client: id) }
        case .unlock(let scope):
            changeLocks(of: client, answer) { try $0.requests.unlock(scope) }
        case .trigger(let button, let action, let force):
            let isPrivileged = client.isPrivileged
            ask(answer, { try $0.requests.trigger(button, action: action, force: force, isPrivileged: isPrivileged) }) {
                event in
                let verdict =
                    JSON(["verdict": event?.kind.rawValue ?? "waiting", "seq": event?.seq]) + (event?.details ?? .null)
                self.stateFile.whenWritten(on: self.queue) { answer(.success(verdict)) }
            }
        case .scene(let name):
            change(answer) { try $0.requests.requestScene(name) }
        case .setAsleep(let isAsleep, let device):
            change(answer) { try $0.requests.setAsleep(isAsleep, device: device) }
        case .reload:
            guard client.isPrivileged else {
                return answer(.failure(RequestError(.denied, "only root and the daemon's user may reload")))
            }
            reload { answer($0.map { .failure(RequestError(.badConfig, $0.message)) } ?? .success(.object([]))) }
        }
    }

    private func subscribe(_ client: Client, to subscription: Subscription, answer: @escaping Server.Answer) {
        let id = client.id
        client.isKnownToLoop = true
        ask(answer) { engine in
            try engine.requests.subscribe(id, to: subscription.buttons, acknowledges: subscription.acknowledges)
            self.loop.subscribers.insert(id)
            engine.endMoment()
            return (seq: engine.seq, scene: engine.scene, buttons: engine.status())
        } then: { [self] snapshot in
            let since = subscription.instance == instance ? subscription.since : nil
            let past = since.map(recentEvents.since)
            let reply = JSON([
                "protocol": Service.protocolVersion, "instance": instance, "seq": snapshot.seq, "missed": past?.missed,
                "scene": snapshot.scene,
                "buttons": snapshot.buttons.map(\.stateJSON),
            ])
            answer(.success(reply))
            client.subscription = subscription
            for entry in past?.entries ?? [] where subscription.wants(entry.event) {
                client.queue((entry.json + JSON(["resent": true])).line)
            }
            server.flush()
        }
    }

    /// With a name, it is about that button alone, and says where its guards were set.
    private func status(of name: String?, answer: @escaping Server.Answer) {
        let configuration = loaded.configuration
        let chosen = name.flatMap { name in configuration.buttons.first { $0.name == name } }
        let origins = name.flatMap { loaded.buttonOrigins[$0] }
        if let name, chosen == nil {
            let hint = Spelling.hint(for: name, among: configuration.buttons.map(\.name))
            return answer(.failure(RequestError(.notFound, "there is no button \(name.quoted)\(hint)")))
        }
        ask(answer) { engine in
            engine.endMoment()
            let canBePressed = chosen?.inputs.contains { input in engine.devices.contains { $0.canGive(input) } }
            let head = JSON(["seq": engine.seq, "scene": engine.scene, "devices": engine.devices])
            return (head: head, buttons: engine.status(), canBePressed: canBePressed ?? false)
        } then: { [self] snapshot in
            let recent =
                name.map { recentEvents.verdicts[$0] ?? [] } ?? recentEvents.entries.suffix(Service.recentEventCount)
            let explanation = chosen.flatMap { button in
                origins.map { Explanation.json(of: button, origins: $0, canBePressed: snapshot.canBePressed) }
            }
            let rest = JSON([
                "entries": configuration.devices?.filter { $0.access != .ignore }.map(\.name),
                "buttons": snapshot.buttons.filter { name ?? $0.name == $0.name }, "recent": recent.map(\.json),
                "origins": explanation,
            ])
            answer(.success(JSON(["version": version, "instance": instance]) + snapshot.head + rest))
        }
    }

    /// Answers once the change, and what it saved, are in place.
    private func change(_ answer: @escaping Server.Answer, _ change: @escaping @Sendable (Engine) throws -> Void) {
        ask(answer, change) { self.stateFile.whenWritten(on: self.queue) { answer(.success(.object([]))) } }
    }

    private func changeLocks(
        of client: Client, _ answer: @escaping Server.Answer, _ change: @escaping @Sendable (Engine) throws -> Void
    ) {
        let id = client.id
        ask(answer) { engine in
            try change(engine)
            return engine.requests.hasLockLastingAsLong(as: id)
        } then: { holdsLock in
            client.holdsLock = holdsLock
            answer(.success(.object([])))
        }
    }

    /// Puts a question to the engine, and goes on here after the events that it caused. A refusal is answered.
    private func ask<Value: Sendable>(
        _ answer: @escaping Server.Answer, _ question: @escaping @Sendable (Engine) throws -> Value,
        then goOn: @escaping @Sendable (Value) -> Void
    ) {
        loop.send { loop in
            do {
                let value = try question(loop.engine)
                loop.afterEffects { goOn(value) }
            } catch {
                let refusal = (error as? Refusal).map(RequestError.init) ?? RequestError(.badRequest, "\(error)")
                loop.afterEffects { answer(.failure(refusal)) }
            }
        }
    }
}

extension Device: JSONValue {
    package var json: JSON {
        JSON([
            "device": entry.name, "name": description.name, "path": description.paths.first,
            "kind": description.kindName, "access": entry.access.rawValue,
        ])
    }
}
