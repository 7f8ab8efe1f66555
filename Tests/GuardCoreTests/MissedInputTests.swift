import GuardCore
import GuardInput
import GuardModel
import Testing

/// Presses that came while no daemon ran are judged at their own times.
struct MissedInputTests {
    @Test(arguments: [(10_000.0, nil), (10_000.001, Reason.stale)])
    func aPressOverTenSecondsOldIsStale(age: Double, reason: Reason?) {
        let bench = Bench([button("coin")])
        bench.engine.setPresent(.zero + ms(100 + age))
        bench.click(100)
        #expect(bench.verdicts.map(\.verdict.block?.reason) == [reason])
    }

    @Test func oldAndFreshPressesEachGetTheirOwnVerdict() {
        var random = Seeded(state: 1)
        for _ in 0..<200 {
            let bench = Bench([button("coin", actions: [action { $0.cooldown = .zero }])])
            var time = 0.0
            let times = (0..<16).map { _ in
                time += Double.random(in: 100...3000, using: &random).rounded()
                return time
            }
            bench.engine.setPresent(.zero + ms(time))
            for time in times { bench.click(time) }
            #expect(bench.verdicts.map(\.verdict.block?.reason) == times.map { time - $0 > 10_000 ? .stale : nil })
        }
    }

    @Test(arguments: [(499.999, Reason.cooldown), (500, nil)])
    func aStopBetweenTheHalvesOfADoublePressDoesNotFreeTheSecond(time: Double, reason: Reason?) {
        let buttons = [button("pay")]
        let before = Bench(buttons)
        before.click(0)
        before.at(100).shutDown()
        before.collect()
        let after = before.restarted(as: buttons, at: 200)
        after.click(time)
        #expect(after.verdicts.map(\.verdict.block?.reason) == [reason])
    }

    @Test func whatStillWaitsWhenTheMissedInputEndsIsNotCancelled() {
        let coin = button("coin", actions: [job { ($0.isDurable, $0.whileBusy) = (true, .queue) }])
        let like = button("like", .key(.key(keyB)), actions: [action { $0.settle = ms(1000) }])
        let bench = Bench([coin, like])
        let standIn = bench.engine.attach(.keyboard, entry: DeviceEntry(name: "device"), isStandIn: true)
        for (time, key) in [(100.0, keyA), (600, keyA), (1100, keyA), (1200, keyB)] {
            for (offset, value) in [(0.0, Int32(1)), (40, 0)] {
                let events = [InputEvent(EventType.key, key, value)]
                bench.engine.receive(
                    Frame(time: .zero + ms(time + offset), kind: .report, events: events), from: standIn)
            }
        }
        bench.at(1250).retire(standIn: standIn)
        for time in [1300.0, 1400, 1500] { bench.sync(at: time) }
        bench.at(2200)
        #expect(bench.verdicts.map(\.verdict.button) == ["coin", "coin", "coin", "like"])
        #expect(bench.verdicts.allSatisfy { $0.verdict.block == nil && $0.verdict.device == "device" })
        #expect(bench.engine.devices.count == 1)
    }

    @Test func aStopThatWaitsForOneCommandStillCountsCoins() {
        let coin = button("coin", .key(.key(keyB)), actions: [job { $0.whileBusy = .parallel }])
        let bench = Bench([button("game", actions: [job()]), coin, button("other", .key(.key(keyC)), actions: [job()])])
        bench.click(0)
        bench.at(100).shutdown.begin()
        bench.click(200, keyB)
        bench.click(300, keyC)
        #expect(bench.verdicts.map(\.verdict.block?.reason) == [nil, nil, .busy])
        #expect(bench.started.map(\.button) == ["game", "coin"])
    }
}
