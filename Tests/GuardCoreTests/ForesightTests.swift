import GuardCore
import Testing

extension Bench {
    /// Sends the frame, and says whether it was foreseen. What was foreseen must be what the clone gets first.
    fileprivate func foresees(_ time: Double, _ events: [InputEvent], kind: Frame.Kind = .report) -> Bool {
        let frame = Frame(time: .zero + ms(time), kind: kind, events: events)
        let isForeseen = engine.willForwardUnchanged(frame, from: device)
        engine.receive(frame, from: device)
        var forwarded: [InputEvent] = []
        device.takeForwarded { forwarded = $0.map(\.event) }
        if isForeseen { #expect(forwarded.starts(with: events + [InputEvent(EventType.sync, SyncCode.report, 0)])) }
        return isForeseen
    }

    /// As the daemon does whenever it has been woken.
    fileprivate func rest(until time: Double) {
        at(time).endMoment()
        device.takeForwarded { _ in }
    }
}

struct ForesightTests {
    let scan = InputEvent(EventType.misc, 4, 7)
    let motion = InputEvent(EventType.relative, 0, 3)

    @Test(arguments: [(499.999, false), (500, true)])
    func aPressIsForeseenOnceTheCooldownIsOver(time: Double, isForeseen: Bool) {
        let bench = Bench([button("a")], entry: .filtered)
        bench.rest(until: 0)
        #expect(bench.foresees(0, [scan, key(keyA, 1)]))
        #expect(!bench.foresees(40, [scan, key(keyA, 0)]))
        bench.rest(until: time)
        #expect(bench.foresees(time, [key(keyA, 1)]) == isForeseen)
    }

    @Test func motionAndUnmappedKeysAreForeseen() {
        let bench = Bench([button("a")], entry: .filtered)
        bench.rest(until: 0)
        #expect(bench.foresees(0, [motion]))
        #expect(bench.foresees(1, [key(keyB, 1), motion]))
    }

    @Test func aLockIsHeededBeforeItsButtonIsReviewed() throws {
        let bench = Bench([button("a")], entry: .filtered)
        bench.rest(until: 0)
        try bench.engine.lock(.all, for: nil, client: 1)
        #expect(!bench.foresees(0, [key(keyA, 1)]))
    }

    func randomButtons(_ random: inout Seeded) -> [ButtonSettings] {
        let sources: [Binding.Source] = [
            .anyKey, .key(.key(keyA)), .key(.key(keyB)), .key(.key(42)), .chord([.key(42), .key(keyA)]),
        ]
        let wheel: [Binding.Source] = random.chance(15) ? [.key(.step(0, .plus))] : []
        return (sources + wheel).enumerated().compactMap { index, source in
            guard random.chance(75) else { return nil }
            let actions = (0..<random.pick([1, 1, 1, 2])).map { number in
                action("\(number)") {
                    $0.gesture = random.pick([.press, .press, .press, .press, .tap, .hold])
                    $0.run = random.chance(40) ? Command(arguments: ["job"]) : nil
                    $0.ack = random.chance(10) ? .within(ms(300)) : nil
                    $0.cooldown = ms(random.pick([0, 200]))
                    $0.quiet = ms(random.pick([0, 0, 0, 150]))
                    $0.settle = ms(random.pick([0, 0, 0, 60]))
                    $0.once = random.chance(10)
                    $0.whileBusy = random.pick([.reject, .gather, .parallel, .queue, .restart])
                    $0.setScene = random.pick([nil, nil, nil, "default", "other"])
                }
            }
            return button("\(index)", source, actions: actions) {
                $0.chatter = ms(random.pick([0, 30]))
                $0.minPress = ms(random.pick([0, 0, 0, 15]))
                $0.consumes = random.chance(10)
                $0.group = random.pick([nil, "group"])
                $0.scenes = random.pick([nil, nil, nil, ["other"]])
            }
        }
    }

    func meddle(with bench: Bench, _ random: inout Seeded) {
        let engine = bench.engine
        let scope = random.pick([Scope.all, .group("group"), .button("1")])
        switch Int.random(in: 0..<12, using: &random) {
        case 0: try? engine.setEnabled(random.chance(70), scope)
        case 1: try? engine.lock(scope, for: random.pick([nil, ms(100)]), client: 1)
        case 2: engine.clientLeft(1)
        case 3: try? engine.reset(scope)
        case 4: try? engine.subscribe(1, to: nil, acknowledges: true)
        case 5: _ = try? engine.trigger("2", action: nil, force: random.chance(50), isPrivileged: true)
        case 6: engine.isCongested = random.chance(20)
        case 7: engine.reconfigure(Configuration(devices: [bench.device.entry], buttons: randomButtons(&random)))
        case 8: try? engine.setAsleep(true, device: nil)
        default: for job in bench.started.suffix(20) { engine.commandEnded(job.id, exit: 0, timedOut: false) }
        }
    }

    @Test(arguments: 1...20 as ClosedRange<UInt64>)
    func whatIsForeseenIsForwarded(seed: UInt64) {
        var random = Seeded(state: seed)
        var foreseenPresses = 0
        for _ in 0..<15 {
            var entry = DeviceEntry.filtered
            if random.chance(10) { entry.wake = DeviceEntry.Wake() }
            let bench = Bench(randomButtons(&random), entry: entry)
            var hands = Hands(.keyboard, seed: random.next())
            var time = 0.0
            for _ in 0..<300 {
                time += random.pick([0, 1, 8, 30, 100, 400])
                if random.chance(60) { bench.rest(until: time) }
                if random.chance(15) { meddle(with: bench, &random) }
                if random.chance(50) { bench.collect() }
                let events = !hands.held.isEmpty && random.chance(70) ? hands.release() : hands.frame()
                let isForeseen = bench.foresees(time, events, kind: random.chance(2) ? .kernelMade : .report)
                if isForeseen && events.contains(key(keyA, 1)) { foreseenPresses += 1 }
            }
        }
        #expect(foreseenPresses > 0)
    }
}
