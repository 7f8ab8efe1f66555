import GuardCore
import GuardModel
import Testing

private func ticket(_ change: (inout ActionSettings) -> Void = { _ in }) -> ActionSettings {
    job {
        $0.isDurable = true
        change(&$0)
    }
}

private let other = button("other", .key(.key(keyB)), actions: [action { $0.cooldown = .zero }]) { $0.chatter = .zero }

struct DurableTests {
    @Test func nothingShowsBeforeTheSync() throws {
        let bench = Bench([button("a", actions: [ticket()])])
        bench.click(0)
        #expect(bench.log() == [] && bench.started.isEmpty)
        let stored = try #require(bench.saved)
        bench.sync(at: 300)
        #expect(bench.log() == ["300 a accepted"])
        #expect(bench.started.map(\.seq) == stored.work.map(\.acceptance.seq))
    }

    @Test(arguments: ["once", "cooldown", "limit"])
    func anAcceptanceThatACrashLeftOnTheDiskUsesUpWhatAnyDoes(reason: String) throws {
        let guarded = action {
            $0.isDurable = true
            $0.once = reason == "once"
            $0.cooldown = ms(reason == "cooldown" ? 1000 : 0)
            $0.limit = reason == "limit" ? .init(count: 1, window: ms(1000)) : nil
        }
        let before = Bench([button("a", actions: [guarded])])
        before.click(0)
        let after = before.restarted(as: [button("a", actions: [guarded])], at: 999.999)
        #expect(try after.press("a") == reason)
        after.at(1000)
        #expect(try after.press("a") == (reason == "once" ? "once" : "none"))
    }

    @Test func aDiskThatDoesNotAnswerGivesNoVerdictAndKeepsTheButtonBlocked() {
        let bench = Bench([button("a", actions: [ticket()])])
        bench.click(0)
        bench.click(60000)
        #expect(bench.log() == ["60000 a busy"] && bench.engine.status()[0].block?.reason == .busy)
        bench.sync(at: 90000)
        #expect(bench.log() == ["90000 a accepted"] && bench.started.count == 1)
    }

    @Test func aFailedSaveUsesNothingUp() {
        let bench = Bench([button("a", actions: [ticket { ($0.once, $0.whileBusy) = (true, .queue) }])])
        bench.click(0)
        bench.click(100)
        for _ in 0..<2 { bench.sync(at: 200, succeeded: false) }
        bench.click(300)
        bench.sync(at: 400)
        bench.click(500)
        #expect(bench.log() == ["200 a unsaved", "200 a unsaved", "400 a accepted", "500 a once"])
    }

    @Test func aPressIsNotRejectedWhileTheFileStillHoldsIt() throws {
        let bench = Bench([button("a", actions: [ticket()])])
        bench.click(0)
        bench.collect()
        let holding = try #require(bench.takeAwaited())
        bench.engine.requests.stateWasSaved(.init(save: holding.number, isSynced: false, written: holding.number))
        bench.collect()
        let without = try #require(bench.takeAwaited())
        bench.engine.requests.stateWasSaved(.init(save: without.number, isSynced: false, written: holding.number))
        #expect(bench.log() == [] && without.state?.work == [] && without.promised.isEmpty)
        bench.at(5000).requests.stateWasSaved(.init(save: without.number, isSynced: false, written: without.number))
        #expect(bench.log() == ["5000 a unsaved"])
    }

    @Test(arguments: ["locked", "cancelled"])
    func aPressThatWaitsIsNotAcceptedAfterALockOrADisable(reason: String) throws {
        let bench = Bench([button("a", actions: [ticket()])])
        bench.click(0)
        bench.collect()
        let holding = try #require(bench.takeAwaited())
        if reason == "locked" {
            try bench.engine.requests.lock(.all, for: ms(10), client: 1)
        } else {
            try bench.engine.requests.setEnabled(false, .button("a"))
        }
        bench.at(100).requests.stateWasSaved(holding.synced)
        #expect(bench.log() == [])
        bench.sync(at: 200)
        #expect(bench.log() == ["200 a \(reason)"] && bench.started.isEmpty)
    }

    @Test func aSecondPressAndASiblingAreRejectedAtOnce() {
        let sibling = button("b", .key(.key(keyB))) { $0.group = "g" }
        let bench = Bench([button("a", actions: [ticket()]) { $0.group = "g" }, sibling])
        bench.click(0)
        bench.click(100)
        bench.collect()
        bench.sync(at: 200)
        #expect(bench.log() == ["100 a busy", "200 a accepted"])
        bench.endCommand(0, at: 250)
        #expect(bench.log() == [] && bench.awaited?.promised.count == 1)
        bench.sync(at: 300)
        bench.click(400)
        bench.click(500, keyB)
        #expect(bench.log() == ["300 a finished ok", "500 b sibling"])
    }

    @Test(arguments: [(0, "accepted"), (1, "accepted"), (100_000, "accepted"), (100_001, "unsaved")])
    func oneSyncIsEnoughWhateverHappensMeanwhile(events: Int, verdict: String) throws {
        let bench = Bench([button("a", actions: [ticket()])])
        bench.collect()
        bench.key(0, 1)
        bench.collect()
        let save = try #require(bench.takeAwaited())
        for _ in 0..<events { bench.engine.publish(.wake(device: "other")) }
        bench.engine.requests.stateWasSaved(save.synced)
        if verdict == "unsaved" { bench.sync(at: 0) }
        #expect(bench.log() == ["0 a \(verdict)"])
        #expect(bench.started.map(\.seq) == (verdict == "accepted" ? save.promised.map(\.seq) : []))
        #expect(zip(bench.events, bench.events.dropFirst()).allSatisfy { $0.seq < $1.seq })
    }

    @Test func anEndThatTheDiskKeepsWaitingDoesNotOvertakeAnAcceptance() {
        let bench = Bench([button("a", actions: [ticket()]), button("b", .key(.key(keyB)), actions: [ticket()])])
        bench.click(0)
        bench.sync(at: 50)
        bench.click(100, keyB)
        bench.endCommand(0, at: 200)
        bench.at(2199.999)
        #expect(bench.log() == ["50 a accepted"])
        bench.sync(at: 3000)
        #expect(bench.log() == ["2200 a finished ok", "3000 b accepted"])
    }

    /// Whatever else happens during the syncs, a command starts only under a number that a finished sync holds.
    @Test(arguments: 0..<200 as Range<UInt64>)
    func aCommandStartsOnlyOnceTheDiskSaysThatItMayHave(seed: UInt64) {
        var random = Seeded(state: seed)
        let mode = random.pick([ActionSettings.WhileBusy.reject, .queue, .parallel, .restart])
        let bench = Bench([button("a", actions: [ticket { $0.whileBusy = mode }]), other])
        var (time, checked, ended) = (0.0, 0, 0)
        var (syncing, onDisk): (Save?, SavedState?) = (nil, nil)
        for _ in 0..<200 {
            time += random.pick([35, 50, 120])
            switch random.pick([0, 1, 2, 2, 3]) {
            case 0: bench.click(time, for: 1)
            case 1: bench.click(time, keyB, for: 1)
            case 2:
                if let save = syncing.take() {
                    onDisk = save.state
                    bench.at(time).requests.stateWasSaved(save.synced)
                }
            case _ where ended < bench.started.count:
                bench.endCommand(ended, at: time)
                ended += 1
            default: break
            }
            bench.collect()
            syncing = syncing ?? bench.takeAwaited()
            for job in bench.started[checked...] {
                #expect(onDisk?.work.contains { $0.acceptance.seq == job.seq && $0.started != nil } == true)
            }
            checked = bench.started.count
        }
        #expect(checked > 0)
        #expect(zip(bench.events, bench.events.dropFirst()).allSatisfy { $0.seq < $1.seq })
    }

    @Test(arguments: [(nil, "interrupted"), (0, "ok"), (3, "failed")] as [(Int?, String)])
    func aCommandThatMayHaveStartedIsRecoveredAndWhatWasQueuedIsCancelled(exit: Int?, outcome: String) throws {
        let recover = exit.map { _ in Command(arguments: ["look"]) }
        let buttons = [button("a", actions: [ticket { ($0.whileBusy, $0.recover) = (.queue, recover) }])]
        let before = Bench(buttons)
        for time in [0.0, 100] {
            before.click(time)
            before.sync(at: time + 50)
        }
        let after = before.restarted(as: buttons, at: 200_000)
        after.collect()
        after.sync(at: 200_000)
        #expect(after.log() == ["200000 a finished cancelled"])
        after.endCommand(0, at: 200_010, exit: nil)
        if exit != nil { after.endCommand(1, at: 200_010, exit: exit) }
        after.sync(at: 200_010)
        #expect(after.log() == ["200010 a finished \(outcome)"])
        #expect(after.started.map(\.purpose) == [.survivor] + (exit == nil ? [] : [.recover]))
        #expect(after.started.allSatisfy { $0.seq == before.started[0].seq && $0.instance == "old" })
        #expect(after.saved?.work == [])
    }

    @Test(arguments: [(119_999.999, 2), (120_000, 1)])
    func recoverRunsAfterATimeoutAndIsTriedAgainOnlyWhileTheMachineStarts(failure: Double, runs: Int) {
        let bench = Bench([button("a", actions: [ticket { $0.recover = Command(arguments: ["look"]) }])])
        bench.click(0)
        bench.sync(at: 50)
        bench.endCommand(0, at: 1000, exit: 143, timedOut: true)
        bench.endCommand(1, at: failure, exit: 1)
        bench.sync(at: failure + 1)
        bench.at(failure + 4999.999)
        bench.collect()
        #expect(bench.started.map(\.purpose) == [.work, .recover])
        bench.at(failure + 5000)
        if runs == 2 { bench.endCommand(2, at: 130_000) }
        bench.sync(at: 130_000)
        #expect(bench.started.count == 1 + runs)
        #expect(bench.log().last?.hasSuffix(runs == 2 ? "finished ok" : "finished failed") == true)
    }

    @Test func aResetEndsTheWaitForTheNextRecover() throws {
        let bench = Bench([button("a", actions: [ticket { $0.recover = Command(arguments: ["look"]) }])])
        bench.click(0)
        bench.sync(at: 50)
        bench.endCommand(0, at: 100, exit: 143, timedOut: true)
        bench.endCommand(1, at: 200, exit: 1)
        try bench.at(300).requests.reset(.button("a"))
        bench.sync(at: 300)
        bench.at(60000)
        #expect(bench.log() == ["50 a accepted", "300 a finished cancelled"] && bench.started.count == 2)
    }

    @Test(arguments: [false, true])
    func idleWaitsForAPayment(isDurable: Bool) throws {
        let pay = isDurable ? ticket() : action { $0.ack = .forever }
        let bench = Bench([button("a", actions: [pay])], idle: [IdleSettings(after: ms(1000))])
        try bench.engine.requests.subscribe(1, to: nil, acknowledges: true)
        bench.click(0)
        bench.sync(at: 3000)
        bench.collect()
        let seq = try #require(bench.events.first { $0.verdict != nil }?.seq)
        if isDurable {
            bench.endCommand(0, at: 9000)
        } else {
            _ = bench.at(9000).requests.acknowledge(seq, succeeded: true)
        }
        bench.sync(at: 9000)
        bench.collect()
        bench.at(20000)
        bench.collect()
        #expect(bench.events.filter { $0.body == .idle(scene: "default") }.map(\.time) == [.zero + ms(10000)])
    }
}
