import GuardCore
import GuardModel
import Testing

/// Each interval is tried a microsecond before its end, and at it.
struct BoundaryTests {
    @Test(arguments: [(69.999, "chatter"), (70, "accepted")])
    func chatter(time: Double, verdict: String) {
        let bench = Bench([button("a", actions: [action { $0.cooldown = .zero }])])
        bench.click(0)
        bench.click(time)
        #expect(bench.log().last?.hasSuffix(verdict) == true)
    }

    @Test(arguments: [(49.999, "79.999 a too-short"), (50, "50 a accepted")])
    func minPress(length: Double, line: String) {
        let bench = Bench([button("a") { $0.minPress = ms(50) }])
        bench.click(0, for: length)
        bench.at(1000)
        #expect(bench.log() == [line])
    }

    @Test(arguments: [(499.999, "quiet"), (500, "accepted")])
    func quietRunsFromTheLastRejection(time: Double, verdict: String) {
        let bench = Bench([button("a", actions: [action { ($0.cooldown, $0.quiet) = (.zero, ms(300)) }])])
        for start in [0, 200, time] { bench.click(start) }
        #expect(bench.log().last?.hasSuffix(verdict) == true)
    }

    @Test(arguments: [(299.999, "299.999 a superseded"), (300, "300 a accepted")])
    func settle(time: Double, line: String) {
        let bench = Bench([button("a", actions: [action { $0.settle = ms(300) }])])
        for start in [0, time] { bench.click(start) }
        #expect(bench.log() == [line])
    }

    @Test(arguments: [(999.999, "limit"), (1000, "accepted")])
    func limitWindow(time: Double, verdict: String) {
        let limited = action { ($0.cooldown, $0.limit) = (.zero, .init(count: 2, window: ms(1000))) }
        let bench = Bench([button("a", actions: [limited])])
        for start in [0, 100, time] { bench.click(start) }
        #expect(bench.log().last?.hasSuffix(verdict) == true)
    }

    @Test(arguments: [(999.999, "locked"), (1000, "accepted")])
    func timedLock(time: Double, verdict: String) throws {
        let bench = Bench([button("a")])
        try bench.engine.requests.lock(.all, for: ms(1000), client: 1)
        bench.engine.requests.clientLeft(1)
        bench.click(time)
        #expect(bench.log().last?.hasSuffix(verdict) == true)
    }

    @Test(arguments: [
        (999.999, ["999.999 a busy", "1000 a finished abandoned"]),
        (1000.0, ["1000 a finished abandoned", "1000 a accepted"]),
    ])
    func ack(time: Double, lines: [String]) throws {
        let bench = Bench([button("a", actions: [action { $0.ack = .within(ms(1000)) }])])
        try bench.engine.requests.subscribe(1, to: nil, acknowledges: true)
        for start in [0, time] { bench.click(start) }
        #expect(bench.log() == ["0 a accepted"] + lines)
    }

    @Test func aStampFromThePastDoesNotTurnTimeBack() {
        let bench = Bench([button("a")])
        bench.at(100)
        bench.key(50, 1)
        #expect(bench.log() == ["100 a accepted"])
    }

    @Test func aButtonThatIsPressedAsItsCooldownEndsDoesNotFlicker() {
        let bench = Bench([button("a")])
        for start in [0.0, 500] { bench.click(start) }
        bench.at(2000)
        bench.collect()
        let flips = bench.events.filter { if case .state = $0.body { true } else { false } }
        #expect(flips.map(\.time) == [.zero, .zero + ms(1000)])
    }
}
