import GuardInput
import GuardModel

@testable import GuardCore

/// Drives a live engine with input, requests, command endings, a disk, edits and crashes, and checks it after every step.
final class MixedRun {
    private var engine: Engine
    private var keyboard: Device
    private var screen: Device
    private var disk = VirtualDisk()
    private var isStateUnread = false
    private var absent: [ButtonSettings] = []
    private var lastSeq: UInt64 = 0
    private var setup: ChangingConfiguration
    private var random: Seeded
    private var typist: Hands
    private var toucher: Hands
    private var keysClone = CloneReader(.keyboard)
    private var screenClone = CloneReader(.slotted)
    private var model = PressModel()
    private var ledger = WorkLedger()
    private var effects: [Effect] = []
    private var forcedSeq: UInt64?
    /// A forced trigger that waits for the disk is known only by its ticket.
    private var forcedTickets: Set<UInt64> = []
    private var now = Moment.zero
    private var ownFaults: [String] = []
    private var situations: Set<String> = []

    init(seed: UInt64) {
        setup = ChangingConfiguration(seed: seed)
        random = Seeded(state: ~seed)
        (typist, toucher) = (Hands(.keyboard, seed: seed << 16), Hands(.slotted, seed: seed << 32))
        // The model knows no doubted samples, which FingerPropertyTests covers.
        toucher.stride = 70
        engine = Engine(setup.configuration, mode: .live)
        keyboard = engine.attach(.keyboard, entry: ChangingConfiguration.keys)
        screen = engine.attach(.slotted, entry: ChangingConfiguration.screen)
        try? engine.requests.subscribe(0, to: nil, acknowledges: true)
    }

    var faults: [String] { ownFaults + ledger.faults + keysClone.faults + screenClone.faults }
    var met: Set<String> { situations.union(ledger.met).union(model.bounces > 0 ? ["bounce"] : []) }

    func step() {
        wait(random.pick([0, 1, 8, 8, 30, 30, 100]))
        switch Int.random(in: 0..<120, using: &random) {
        case ..<25: type { $0.frame() }
        case ..<50: touch { $0.frame() }
        case ..<65: try? trigger()
        case ..<78: try? request()
        case ..<90: if !ledger.running.isEmpty { end(random.pick(ledger.running)) }
        case ..<107: disk.answer(engine, isSynced: random.chance(85))
        case _ where isStateUnread: readState()
        case ..<110: restart()
        default: return reload()
        }
        check()
    }

    /// Everything ends by itself, so that no clean-up can hide what was left over.
    func finish() {
        if isStateUnread { readState() }
        while !typist.held.isEmpty { type { $0.release() } }
        while !toucher.held.isEmpty || !toucher.fingers.isEmpty { touch { $0.release() } }
        check()
        for _ in 0..<100 {
            wait(random.pick([1000, 5000]))
            answerAll()
            if ledger.open.isEmpty && ledger.running.isEmpty { break }
            ledger.running.forEach(end)
            for seq in ledger.open.keys.sorted() { _ = engine.requests.acknowledge(seq, succeeded: true) }
            check()
        }
        if !model.owed.isEmpty { fault("verdict: none ever came for \(model.owed)") }
        if !ledger.open.isEmpty { fault("work: \(ledger.open.keys.sorted()) never finished") }
    }

    private var inScene: [ButtonSettings] { setup.buttons.filter { $0.exists(in: engine.scene) } }

    private func wait(_ milliseconds: Double) {
        now = now + ms(milliseconds)
        engine.advance(to: now)
        model.advance(to: now)
        check()
    }

    private func type(_ move: (inout Hands) -> [InputEvent]) {
        let (before, buttons) = (typist.held, inScene)
        engine.receive(Frame(time: now, kind: .report, events: move(&typist)), from: keyboard)
        for code in typist.held.subtracting(before) { model.down(.key(code), at: nil, among: buttons, isAsleep: false) }
        for code in before.subtracting(typist.held) { model.up(.key(code)) }
    }

    private func touch(_ move: (inout Hands) -> [InputEvent]) {
        let (before, buttons, landings) = (toucher.fingers, inScene, screen.inputsSoFar)
        engine.receive(Frame(time: now, kind: .report, events: move(&toucher)), from: screen)
        effects += engine.takeEffects()
        // A press that wakes the screen gets this one verdict in place of its actions'.
        let isAsleep = effects.contains {
            guard case .publish(let event) = $0, case .verdict(let verdict) = event.body else { return false }
            return verdict.block?.reason == .asleep
        }
        for slot in before.keys where toucher.fingers[slot] == nil { model.up(.slot(slot)) }
        for (slot, finger) in toucher.fingers {
            if before[slot] == nil {
                if screen.inputsSoFar > landings { model.expectNewTouch(at: [finger.x, finger.y]) }
                model.down(.slot(slot), at: [finger.x, finger.y], among: buttons, isAsleep: isAsleep)
            } else {
                model.move(.slot(slot), to: [finger.x, finger.y])
            }
        }
    }

    private func trigger() throws {
        let button = random.pick(setup.buttons)
        let (action, force) = (random.pick(button.actions).name, random.chance(10))
        model.owe(PressModel.Account(button: button.name, action: action, device: nil))
        let result = try engine.requests.trigger(button.name, action: action, force: force, isPrivileged: true)
        if force { forcedSeq = result.event?.seq }
        if force, case .saving(let ticket) = result { forcedTickets.insert(ticket) }
    }

    /// Some name what is not there, and are refused.
    private func request() throws {
        let (requests, client) = (engine.requests, random.pick([1, 2, 3]) as ClientID)
        let scope: Scope = random.pick(
            ChangingConfiguration.buttonNames.map(Scope.button) + ChangingConfiguration.groups.map(Scope.group) + [.all]
        )
        let name = random.pick([
            "enable", "enable", "disable", "reset", "lock", "unlock", "done", "done", "scene", "sleep", "subscribe",
            "leave",
        ])
        switch name {
        case "enable": try requests.setEnabled(true, random.pick([scope, .all]))
        case "disable": try requests.setEnabled(false, scope)
        case "reset":
            try requests.reset(scope)
            let chosen = setup.buttons.filter { [.all, .button($0.name), $0.group.map(Scope.group)].contains(scope) }
            ledger.wereReset(chosen.map(\.name))
        case "lock": try requests.lock(scope, for: random.pick([nil, ms(100), ms(300)]), client: client)
        case "unlock": try requests.unlock(scope)
        case "scene": try requests.requestScene(random.pick(ChangingConfiguration.scenes))
        case "sleep": try requests.setAsleep(random.chance(40), device: nil)
        case "subscribe": try requests.subscribe(client, to: nil, acknowledges: random.chance(80))
        case "leave": requests.clientLeft(random.pick([0, client, client]))
        default:
            let seq = random.pick(ledger.open.keys.sorted() + [0])
            guard requests.acknowledge(seq, succeeded: random.chance(80)) else { return }
        }
        situations.insert("request \(name)")
    }

    private func end(_ job: Job) {
        ledger.exited(job)
        engine.requests.commandEnded(job.id, exit: random.pick([0, 0, 1, nil]), timedOut: random.chance(10))
    }

    private func answerAll() {
        while disk.owesAnswer {
            disk.answer(engine, isSynced: true)
            check()
        }
    }

    private func edit() -> (ChangingConfiguration, Renaming) {
        var next = setup
        for _ in 0..<random.pick([1, 1, 2, 3]) {
            let change = random.pick(ChangingConfiguration.Change.allCases)
            if next.apply(change) { situations.insert("reload \(change)") }
        }
        return (next, Renaming(from: setup, to: next, absent: absent))
    }

    private func adopt(_ next: ChangingConfiguration, _ renaming: Renaming) {
        ledger.edited(renaming, from: setup, to: next)
        absent = (absent + setup.buttons).filter { next[renaming.button($0.name)] == nil }
        setup = next
    }

    private func reload() {
        // A verdict that waits for the disk may rightly outlive its reload, which the model could not follow.
        answerAll()
        let (next, renaming) = edit()
        engine.reconfigure(next.configuration)
        // What a reload interrupts is judged by the old settings.
        readEffects()
        for button in setup.buttons {
            var successor = next[renaming.button(button.name)]
            successor?.name = button.name
            guard successor != button else { continue }
            model.interrupt(button.name)
            if model.owed.keys.contains(where: { $0.button == button.name }) {
                fault("verdict: a gesture of \(button.name) outlived its reload")
            }
        }
        model.follow(renaming)
        adopt(next, renaming)
        check()
    }

    private func restart() {
        disk.crash(of: "run \(lastSeq)")
        ledger.crashed(leaving: disk, under: setup)
        model.crash()
        if random.chance(50), case let (next, renaming) = edit() { adopt(next, renaming) }
        isStateUnread = random.chance(30)
        if isStateUnread { ledger.hide() }
        lastSeq = disk.promised.reduce(lastSeq) { max($0, $1.seq) }
        engine = Engine(
            setup.configuration, mode: .live, saved: isStateUnread ? nil : disk.state, lastSeq: lastSeq, now: now)
        keyboard = engine.attach(.keyboard, entry: ChangingConfiguration.keys)
        screen = engine.attach(.slotted, entry: ChangingConfiguration.screen)
        (typist, toucher) = (Hands(.keyboard, seed: random.next()), Hands(.slotted, seed: random.next()))
        toucher.stride = 70
        (keysClone, screenClone, forcedTickets) = (CloneReader(.keyboard), CloneReader(.slotted), [])
        try? engine.requests.subscribe(0, to: nil, acknowledges: true)
    }

    private func readState() {
        isStateUnread = false
        ledger.reveal()
        engine.restore(disk.state, lastSeq: lastSeq)
        situations.insert("a state that was read late")
    }

    private func readEffects() {
        let all = effects + engine.takeEffects()
        var forced = [forcedSeq]
        for case .answer(let ticket, let event) in all where forcedTickets.contains(ticket) {
            forced.append(event?.seq)
        }
        for effect in all {
            if case .save(let save) = effect {
                if isStateUnread && save.state != nil { fault("disk: an unread state was written over") }
                disk.take(save)
            }
            if case .start(let job) = effect { ledger.started(job) }
            guard case .publish(let event) = effect else { continue }
            if event.seq <= lastSeq { fault("seq: \(event.seq) came after \(lastSeq)") }
            lastSeq = event.seq
            if case .finished(let work) = event.body { ledger.finished(work, under: setup) }
            guard case .verdict(let verdict) = event.body else { continue }
            if !verdict.isInterrupted && !model.settle(verdict) {
                fault("verdict: no gesture was waiting for \(verdict)")
            }
            situations.insert(verdict.block?.reason.rawValue ?? "accepted from \(verdict.device ?? "a trigger")")
            if verdict.isInterrupted { situations.insert("interrupted release") }
            if verdict.block == nil {
                let isForced = forced.contains(event.seq)
                if let action = setup[verdict.button, verdict.action ?? ""], isStateUnread && !isForced,
                    action.once || action.limit != nil || action.ack != nil || action.isDurable
                {
                    fault("disk: \(verdict.button) was accepted though its state is unread")
                }
                ledger.accepted(verdict, seq: event.seq, isForced: isForced, under: setup)
            } else {
                ledger.rejected(verdict, under: setup)
            }
        }
        effects = []
    }

    private func check() {
        engine.endMoment()
        readEffects()
        for account in model.owed.keys {
            let action = setup[account.button, account.action]
            let isBusy = ledger.open.values.contains { $0.button == account.button && $0.action == account.action }
            let mayWait =
                action.map {
                    $0.settle > .zero || ($0.whileBusy == .gather && isBusy) || ($0.isDurable && disk.owesAnswer)
                } ?? false
            if !mayWait { fault("verdict: none came for \(account)") }
        }
        for (seq, work) in ledger.open where work.hasExited && work.settings.ack == nil && !work.settings.isDurable {
            fault("work: \(seq) outlived its command")
        }
        checkClones()
    }

    private func checkClones() {
        keyboard.takeForwarded { keysClone.read($0) }
        screen.takeForwarded { screenClone.read($0) }
        let (keys, contacts) = (keysClone.state.keys, screenClone.state.contacts)
        for code in keys where !model.mayBeDown(key: code) { fault("clone: key \(code) is stuck") }
        for place in contacts where contacts.count(where: { $0 == place }) > model.mayBeDown(at: place) {
            fault("clone: a contact is stuck at \(place)")
        }
        if !keys.isSubset(of: typist.held) { situations.insert("a key's release held back") }
        if contacts.count > toucher.fingers.count { situations.insert("a lift held back") }
    }

    private func fault(_ text: String) { ownFaults.append("\(text), at \(now.microseconds)") }
}
