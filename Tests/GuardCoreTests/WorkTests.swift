import GuardCore
import GuardModel
import Testing

struct WorkTests {
    @Test func aRestartWaitsForTheCancelledCommandToExit() {
        let bench = Bench([button("a", actions: [job { $0.whileBusy = .restart }])])
        for start in [0.0, 100] { bench.click(start) }
        bench.collect()
        #expect(bench.stopped == [bench.started[0].id] && bench.started.count == 1)
        bench.endCommand(0, at: 150, exit: 143)
        #expect(bench.log() == ["0 a accepted", "100 a accepted", "150 a finished cancelled"])
        #expect(bench.started.count == 2)
    }

    @Test func forcedWorkThatNobodyAcknowledgesIsBounded() throws {
        let bench = Bench([button("a", actions: [action { $0.ack = .forever }])])
        for _ in 0...1024 { _ = try bench.engine.requests.trigger("a", action: nil, force: true, isPrivileged: true) }
        #expect(bench.log().suffix(2) == ["0 a accepted", "0 a busy"])
    }

    @Test func anInterruptedContactDropsWhatItGathered() {
        let bench = Bench([button("a", .anywhere, actions: [job { $0.whileBusy = .gather }])], on: .slotted)
        bench.send(0, finger(0, id: 1, 100, 100))
        bench.send(40, lift(0))
        bench.send(100, finger(0, id: 2, 800, 800))
        bench.at(150).recordingEnded(on: bench.device)
        #expect(bench.log() == ["0 a accepted", "150 a cancelled"])
    }

    @Test func eightRunInParallel() {
        let bench = Bench([button("a", actions: [job { $0.whileBusy = .parallel }])])
        for index in 0..<9 { bench.click(Double(index) * 100) }
        #expect(bench.log().suffix(2) == ["700 a accepted", "800 a busy"])
        #expect(bench.started.count == 8)
    }

    @Test func workLastsUntilBothTheCommandAndTheAckAreOver() throws {
        let bench = Bench([button("a", actions: [job { $0.ack = .forever }])])
        try bench.engine.requests.subscribe(1, to: ["a"], acknowledges: true)
        bench.click(0)
        bench.endCommand(0, at: 100, exit: 1)
        bench.engine.requests.clientLeft(1)
        try bench.engine.requests.subscribe(2, to: nil, acknowledges: true)
        bench.click(200)
        #expect(bench.at(300).requests.acknowledge(try #require(bench.started[0].seq), succeeded: true))
        #expect(bench.log() == ["0 a accepted", "200 a busy", "300 a finished failed"])
    }

    @Test func aTimeoutOutranksTheExitStatus() {
        let bench = Bench([button("a", actions: [job()])])
        bench.click(0)
        bench.endCommand(0, at: 100, exit: 143, timedOut: true)
        #expect(bench.log().last == "100 a finished timeout")
    }

    @Test func disableCancelsWhatWaitsAndLeavesWhatRuns() throws {
        let bench = Bench([button("a", actions: [job { $0.whileBusy = .queue }])])
        for start in [0.0, 100] { bench.click(start) }
        try bench.at(200).requests.setEnabled(false, .button("a"))
        bench.endCommand(0, at: 300)
        #expect(bench.log().suffix(2) == ["200 a finished cancelled", "300 a finished ok"])
        #expect(bench.stopped.isEmpty && bench.started.count == 1)
    }

    @Test func actionsOfOneGestureDoNotBlockEachOther() {
        let bench = Bench([button("a", actions: [job("first"), job("second")]) { $0.group = "g" }])
        bench.click(0)
        bench.endCommand(0, at: 50)
        bench.click(100)
        #expect(bench.log() == ["0 a accepted", "0 a accepted", "50 a finished ok", "100 a sibling", "100 a busy"])
    }

    @Test func congestionRejectsAsBusyUntilItClears() {
        let bench = Bench([button("a")])
        bench.engine.requests.setCongested(true)
        bench.click(0)
        bench.engine.requests.setCongested(false)
        bench.click(100)
        #expect(bench.log() == ["0 a busy", "100 a accepted"])
    }

    @Test func aChangedButtonStaysBusyAndKeepsItsUses() {
        let limited = job { $0.limit = .init(count: 1, window: nil) }
        let bench = Bench([button("a", actions: [limited])])
        bench.click(0)
        bench.engine.reconfigure(Configuration(buttons: [button("a", actions: [limited]) { $0.chatter = ms(5) }]))
        bench.click(100)
        bench.endCommand(0, at: 200)
        bench.click(300)
        #expect(bench.log() == ["0 a accepted", "100 a busy", "200 a finished ok", "300 a limit"])
    }

    @Test func aDisabledButtonThatLeavesAndReturnsIsStillDisabled() throws {
        let bench = Bench([button("a")])
        try bench.engine.requests.setEnabled(false, .button("a"))
        bench.engine.reconfigure(Configuration())
        bench.engine.reconfigure(Configuration(buttons: [button("a")]))
        try bench.engine.requests.reset(.button("a"))
        bench.click(0)
        #expect(bench.log() == ["0 a disabled"])
    }

    @Test func aLockOnEverythingCoversAButtonThatAReloadAdds() throws {
        let bench = Bench([])
        try bench.engine.requests.lock(.all, for: nil, client: 1)
        bench.engine.reconfigure(Configuration(buttons: [button("a")]))
        bench.click(0)
        bench.engine.requests.clientLeft(1)
        bench.click(100)
        #expect(bench.log() == ["0 a locked", "100 a accepted"])
    }
}
