import GuardCore
import GuardInput
import GuardModel
import Testing

struct RestartTests {
    @Test(arguments: [(2000, false, "accepted"), (2000.001, false, "cooldown"), (100, true, "cooldown")])
    func onlyLongOrDurableTimersSurvive(length: Double, isDurable: Bool, verdict: String) {
        let buttons = [button("a", actions: [action { ($0.cooldown, $0.isDurable) = (ms(length), isDurable) }])]
        let before = Bench(buttons)
        before.key(0, 1)
        before.sync(at: 0)
        let after = before.restarted(as: buttons)
        after.click(50)
        #expect(after.log() == ["50 a \(verdict)"])
    }

    @Test(arguments: [(9999.999, "cooldown", "sibling"), (10000, "accepted", "accepted")])
    func aTimerEndsWhenItWouldHave(time: Double, own: String, sibling: String) {
        let buttons = [
            button("a", actions: [action { $0.cooldown = ms(10000) }]) { $0.group = "g" },
            button("b", .key(.key(keyB))) { $0.group = "g" },
        ]
        let before = Bench(buttons)
        before.click(0)
        for (key, verdict) in [(keyA, own), (keyB, sibling)] {
            let after = before.restarted(as: buttons)
            after.click(time, key)
            #expect(after.log().first?.hasSuffix(verdict) == true)
        }
    }

    @Test func noStoredTimerIsLongerThanItsSetting() {
        var stored = SavedState()
        stored.timers = [
            SavedTimer(button: "a", action: "press", kind: .cooldown, place: .whole, end: .never, length: ms(5000))
        ]
        let bench = Bench([button("a", actions: [action { $0.cooldown = ms(5000) }])], saved: stored)
        bench.click(4900)
        bench.click(5000)
        #expect(bench.log() == ["4900 a cooldown", "5000 a accepted"])
    }

    @Test func eachKeyOfAnyKeepsItsOwnTimer() {
        let buttons = [button("a", .anyKey, actions: [action { $0.cooldown = ms(5000) }]) { $0.reveals = true }]
        let before = Bench(buttons)
        before.click(0)
        let after = before.restarted(as: buttons)
        after.click(100)
        after.click(200, keyB)
        #expect(after.log() == ["100 a cooldown", "200 a accepted"])
    }

    @Test(arguments: [true, false])
    func timersSurviveAnEdit(isReload: Bool) {
        func buttons(cooldown: Double, limit: Int) -> [ButtonSettings] {
            let limited = action {
                ($0.cooldown, $0.limit) = (.zero, ActionSettings.Limit(count: limit, window: ms(600_000)))
            }
            return [
                button("a", actions: [action { $0.cooldown = ms(60000) }]) { $0.allowsTrigger = limit == 2 },
                button("b", .key(.key(keyB)), actions: [action { $0.cooldown = ms(cooldown) }]),
                button("c", .key(.key(keyC)), actions: [limited]),
            ]
        }
        var bench = Bench(buttons(cooldown: 60000, limit: 3))
        for (index, key) in [keyA, keyB, keyC, keyC, keyC].enumerated() { bench.click(Double(index * 100), key) }
        _ = bench.log()
        let changed = buttons(cooldown: 50000, limit: 2)
        if isReload {
            bench.at(900).reconfigure(Configuration(buttons: changed))
        } else {
            bench = Bench(changed, saved: bench.saved ?? SavedState(), now: .zero + ms(900))
        }
        for (time, key) in [(1000, keyA), (1100, keyB), (600_250, keyC), (600_350, keyC)] {
            bench.click(Double(time), key)
        }
        #expect(bench.log() == ["1000 a cooldown", "1100 b cooldown", "600250 c limit", "600350 c accepted"])
    }

    @Test func aReleaseIsOwedUntilItsCommandHasEnded() {
        let buttons = [button("a", actions: [job(), job("stop") { ($0.gesture, $0.whileBusy) = (.release, nil) }])]
        let before = Bench(buttons)
        before.key(0, 1)
        #expect(before.restarted(as: buttons).verdicts.map(\.verdict.isInterrupted) == [true])
        before.key(100, 0)
        before.at(200)
        let after = before.restarted(as: buttons)
        after.collect()
        let started = after.started.filter { $0.purpose == .work }
        #expect(started.map(\.action) == ["stop"] && started.map(\.device) == ["device"])
        before.endCommand(1, at: 300)
        #expect(before.restarted(as: buttons).log() == [])
    }

    @Test func aPlainCommandBlocksForAsLongAsItLivesAndItsQueueIsCancelled() throws {
        let before = Bench([button("a", actions: [job { $0.whileBusy = .queue }])])
        before.click(0)
        before.click(100)
        let after = before.restarted(as: [button("a", actions: [job()])])
        after.click(200)
        after.endCommand(0, at: 300, exit: nil)
        #expect(after.log() == ["0 a finished cancelled", "200 a busy", "300 a finished interrupted"])
        #expect(after.started.map(\.purpose) == [.survivor])
    }

    @Test(arguments: [(4999.999, "busy"), (5000, "accepted")])
    func aPlainAckWaitsForWhatIsLeftOfItsTime(time: Double, verdict: String) throws {
        let buttons = [button("a", actions: [job { $0.ack = .within(ms(5000)) }])]
        let before = Bench(buttons)
        try before.engine.requests.subscribe(1, to: nil, acknowledges: true)
        before.click(0)
        before.collect()
        before.engine.shutDown()
        let after = before.restarted(as: buttons, at: 1000)
        try after.engine.requests.subscribe(1, to: nil, acknowledges: true)
        after.endCommand(0, at: 1000, exit: nil)
        after.at(time)
        #expect(try after.press("a") == verdict)
    }

    @Test func aFilteredScreenStaysAliveWhileTheDaemonWaitsToStop() {
        let buttons = [button("pay", region(0, 0, 50, 50), actions: [job()]), button("taps", .anywhere)]
        let bench = Bench(buttons, on: .slotted, entry: .filtered)
        bench.engine.shutdown.begin()
        bench.send(0, finger(0, id: 1, 100, 100))
        bench.send(40, lift(0))
        bench.send(100, finger(0, id: 2, 800, 800))
        #expect(bench.log() == ["0 pay busy", "100 taps accepted"])
    }
}

struct UnknownStateTests {
    private let buttons = [
        button("once", actions: [action { $0.once = true }]),
        button("limit", actions: [action { $0.limit = .init(count: 9, window: nil) }]),
        button("ack", actions: [action { $0.ack = .forever }]),
        button("durable", actions: [action { $0.isDurable = true }]),
        button("plain", actions: [action { $0.cooldown = .zero }]),
    ]

    private func stored() throws -> SavedState {
        let before = Bench(buttons)
        try before.engine.requests.subscribe(1, to: nil, acknowledges: true)
        #expect(try ["once", "ack"].map { try before.press($0) } == ["accepted", "accepted"])
        try before.engine.requests.setEnabled(false, .button("plain"))
        try before.engine.requests.lock(.button("limit"), for: ms(60000), client: 1)
        before.collect()
        return try #require(before.saved).ofEarlierRun("old")
    }

    @Test func whatDependsOnItIsRejectedAndNothingIsWritten() throws {
        let bench = Bench(buttons, saved: nil)
        try bench.engine.requests.subscribe(1, to: nil, acknowledges: true)
        #expect(
            try buttons.map { try bench.press($0.name) } == ["unsaved", "unsaved", "unsaved", "unsaved", "accepted"])
        try bench.engine.requests.setEnabled(false, .button("durable"))
        bench.collect()
        #expect(bench.saved == nil)
        bench.engine.restore(try stored(), lastSeq: 5000)
        #expect(try buttons.map { try bench.press($0.name) } == ["once", "locked", "busy", "disabled", "disabled"])
        #expect(bench.engine.seq > 5000)
    }

    @Test func whatAPersonUndidMeanwhileStaysUndone() throws {
        let (bench, state) = (Bench(buttons, saved: nil), try stored())
        let requests = bench.engine.requests
        try requests.subscribe(1, to: nil, acknowledges: true)
        try requests.reset(.button("once"))
        try requests.unlock(.all)
        try requests.setEnabled(true, .button("plain"))
        #expect(requests.acknowledge(state.work[0].acceptance.seq, of: "old", succeeded: true))
        bench.engine.restore(state, lastSeq: 5000)
        #expect(try ["once", "limit", "ack", "plain"].allSatisfy { try bench.press($0) == "accepted" })
        #expect(bench.engine.status().allSatisfy { $0.enabledByRequest == nil })
    }
}
