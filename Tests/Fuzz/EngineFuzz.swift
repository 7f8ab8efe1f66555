import GuardCore
import GuardInput
import GuardModel

@testable import Formats

/// Reads bytes as frames, requests, edits, answers of the disk and crashes, and checks what must hold whatever they are.
struct EngineFuzz {
    private static let axisSets: [[UInt16]] = [
        [0x10], [0, 1, 0x18], [0, 1, 0x30, 0x35, 0x36], [0, 1, 0x2f, 0x35, 0x36, 0x39],
    ]
    static let devices = axisSets.flatMap { axes in
        [[30, 0x14a], [30, 0x110], [0x14a, 0x140], [0x14a, 0x145, 0x14d, 0x110]].map { (keys: Set<UInt16>) in
            var device = DeviceDescription()
            device.codes = [1: keys, 2: [8, 11], 3: Set(axes), 5: [0]]
            for code in axes { device.axes[code] = Axis(minimum: 0, maximum: code == 0x2f ? 2 : 255) }
            return device
        }
    }

    private static let codes: [(UInt16, UInt16)] =
        [29, 30, 42, 48, 0x110, 0x14a, 0x140, 0x145, 0x14d].map { (1, $0) }
        + [0, 1, 0x10, 0x18, 0x2f, 0x30, 0x35, 0x36, 0x39].map { (3, $0) } + [(0, 2), (2, 8), (2, 11), (4, 4), (5, 0)]

    private static let configurations = [
        """
        devices: {d: {access: filter, wake: {after: 2s, run: x}}}
        buttons:
          a: {inputs: [{key: [A, LEFTCTRL+B]}, {region: {x: 0, y: 0, width: 50%, height: 100%}, device: d}], group: g,
              led: LED_NUML, actions: {p: {run: x, while_busy: restart, cooldown: 0, repeat: {every: 50ms}},
              r: {gesture: release, run: x}, t: {gesture: tap}, u: {gesture: tap, taps: 3}, h: {gesture: hold, after: 90ms}}}
          b: {inputs: [{key: any}, {region: anywhere}], group: g, run: x, while_busy: gather, settle: 20ms, on_reject: x}
        """,
        """
        devices: {d: {access: filter}}
        buttons:
          a: {key: [B, REL_WHEEL+, ABS_HAT0X+, SW_LID], ack: 1s, while_busy: queue, limit: 3/1s, cooldown: 0, set_scene: s}
          b: {region: anywhere, scenes: [s], min_press: 9ms, quiet: 80ms, actions: {t: {gesture: tap, taps: 2, settle: 9ms},
              p: {once: true, set_scene: default}, r: {gesture: release}}}
        """,
        """
        devices: {d: {access: filter, stuck: {after: 100ms, run: x}, fingers: 1, steady: true}}
        idle: [{after: 30ms, set_scene: s, run: x}]
        buttons:
          a: {inputs: [{key: [A, LEFTCTRL+B]}, {region: {x: 0, y: 0, width: 50%, height: 100%}}], group: g, movable: true,
              min_press: 20ms, max_press: 90ms, radius: 2%, scenes: [s], entry_wait: 10ms}
          b: {region: anywhere, group: g, quiet: 80ms, max_press: 30ms}
        """,
        """
        devices: {d: {access: filter}}
        idle: [{after: 30ms}]
        buttons:
          a: {key: A, group: g, durable: true, run: x, recover: x, while_busy: queue, limit: 9/5s, cooldown: 0}
          b: {region: anywhere, group: g, durable: true, ack: 1s, actions: {p: {once: true}, r: {gesture: hold, after: 9ms}}}
        """,
        """
        devices: {d: {access: filter}}
        buttons:
          c: {key: A, group: h, durable: true, run: x, gesture: tap, cooldown: 5s}
          b: {key: B, group: h, durable: true, repeat: {every: 20ms}, ack: forever, while_busy: restart}
        """, "devices: {d: {access: filter}}",
    ].map(configuration)

    private var rest: ArraySlice<UInt8>
    private var engine = Engine(configurations[0], mode: .live)
    /// The state that the disk holds, the number of its save, and that of the save which awaits an answer.
    private var disk: (state: SavedState, written: UInt64, awaited: UInt64?) = (SavedState(), 0, nil)
    private var isStateUnread = false
    private var highestSeq: UInt64 = 0
    private var running: [Job.ID] = []
    private var lastEvent: Event?
    private var downOnClone: Set<UInt16> = []

    static func run(_ bytes: [UInt8]) {
        var fuzz = EngineFuzz(rest: bytes[...])
        while !fuzz.rest.isEmpty { fuzz.useOneDevice() }
        fuzz.readState()
        try? fuzz.engine.requests.reset(.all)
        fuzz.engine.shutDown()
        while fuzz.takeEffects() || fuzz.disk.awaited != nil {
            fuzz.answerSave(isSynced: true)
            guard let job = fuzz.running.popLast() else { continue }
            fuzz.engine.requests.commandEnded(job, exit: 0, timedOut: false)
        }
        precondition(fuzz.engine.status().allSatisfy { !$0.isDown && $0.actions.allSatisfy(\.work.isEmpty) })
        precondition(fuzz.disk.state.work.isEmpty && fuzz.disk.state.acceptances.isEmpty)
    }

    private mutating func useOneDevice() {
        let device = engine.attach(
            pick(EngineFuzz.devices), entry: pick(EngineFuzz.configurations).devices?.first ?? DeviceEntry(name: ""))
        while !rest.isEmpty, case let step = byte(), step != 255 {
            engine.advance(to: engine.now + .milliseconds(pick([0, 0, 1, 10, 30, 100, 3000])))
            if step < 200 { engine.receive(frame(), from: device) } else { try? request(step - 200) }
            _ = takeEffects()
            readClone(of: device)
        }
        engine.detach(device)
        readClone(of: device)
        precondition(downOnClone.isEmpty)
        if byte() % 2 == 1 { crash() }
    }

    private mutating func crash() {
        _ = takeEffects()
        var state = disk.state
        for index in state.work.indices { state.work[index].run = EarlierRun(instance: "old", wallOffset: nil) }
        (disk, running, isStateUnread) = ((state, 0, nil), [], byte() % 3 == 1)
        engine = Engine(
            pick(EngineFuzz.configurations), mode: .live, saved: isStateUnread ? nil : state, lastSeq: highestSeq,
            now: engine.now)
    }

    private mutating func readState() {
        if isStateUnread { engine.restore(disk.state, lastSeq: highestSeq) }
        isStateUnread = false
    }

    private mutating func answerSave(isSynced: Bool) {
        guard let save = disk.awaited.take() else { return }
        let answer = Save.Answer(save: save, isSynced: isSynced && disk.written >= save, written: disk.written)
        engine.requests.stateWasSaved(answer)
    }

    private mutating func frame() -> Frame {
        let events = (0..<byte() % 8).map { _ in
            let (type, code) =
                byte() < 250 ? pick(EngineFuzz.codes) : (UInt16(byte() % 8), UInt16(byte()) << (byte() % 9))
            return InputEvent(type, code, pick([0, 0, 1, 1, 2, -1, Int32(byte()), .max, .min]))
        }
        return Frame(
            time: engine.now, kind: pick([.report, .report, .report, .report, .kernelMade, .resync]), events: events)
    }

    private mutating func request(_ kind: UInt8) throws(Refusal) {
        let scope: Scope = pick([.button("a"), .button("b"), .button("c"), .group("g")])
        switch kind % 16 {
        case 0: engine.reconfigure(pick(EngineFuzz.configurations))
        case 1: try engine.requests.setEnabled(pick([true, false]), scope)
        case 2: try engine.requests.reset(scope)
        case 3: try engine.requests.lock(scope, for: pick([nil, .seconds(1)]), client: 1)
        case 4: try engine.requests.unlock(scope)
        case 5: engine.requests.clientLeft(1)
        case 6: try engine.requests.subscribe(1, to: nil, acknowledges: true)
        case 7:
            _ = try engine.requests.trigger(
                pick(["a", "b", "c"]), action: pick([nil, "r"]), force: pick([true, false]), isPrivileged: true)
        case 8:
            _ = engine.requests.acknowledge(
                pick(engine.requests.unacknowledged.map(\.acceptance.seq) + [0]), succeeded: true)
        case 10: try engine.requests.place("a", .hidden, client: 1)
        case 9: engine.machineWasSuspended()
        case 11, 12: answerSave(isSynced: byte() % 4 != 1)
        case 13: readState()
        default:
            guard !running.isEmpty else { return }
            let job = running.remove(at: Int(byte()) % running.count)
            engine.requests.commandEnded(job, exit: pick([0, 1, nil]), timedOut: pick([false, true]))
        }
    }

    /// True while a command runs.
    private mutating func takeEffects() -> Bool {
        engine.endMoment()
        for effect in engine.takeEffects() {
            if case .start(let job) = effect {
                precondition(
                    !job.isDurable || job.purpose != .work || disk.state.work.contains { $0.acceptance.seq == job.seq })
                running.append(job.id)
            }
            if case .save(let save) = effect { write(save) }
            guard case .publish(let event) = effect else { continue }
            precondition(event.seq > lastEvent?.seq ?? 0 && event.time >= lastEvent?.time ?? .zero)
            lastEvent = event
            highestSeq = max(highestSeq, event.seq)
        }
        return !running.isEmpty
    }

    private mutating func write(_ save: Save) {
        if save.needs.contains(.answer) { disk.awaited = save.number }
        precondition((save.state == nil) == isStateUnread)
        guard let state = save.state else { return }
        (disk.state, disk.written) = (state, save.number)
        highestSeq = save.promised.reduce(highestSeq) { max($0, $1.seq) }
    }

    private mutating func readClone(of device: Device) {
        device.takeForwarded { events in
            precondition(events.last?.event == InputEvent(0, 0, 0))
            for event in events.map(\.event) where event.type == 1 {
                precondition(downOnClone.contains(event.code) == (event.value != 1))
                if event.value == 0 { downOnClone.remove(event.code) } else { downOnClone.insert(event.code) }
            }
        }
    }

    private mutating func byte() -> UInt8 { rest.popFirst() ?? 0 }

    private mutating func pick<Value>(_ values: [Value]) -> Value { values[Int(byte()) % values.count] }
}
