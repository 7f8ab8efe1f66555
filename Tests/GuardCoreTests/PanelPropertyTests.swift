import GuardCore
import GuardInput
import GuardModel
import Testing

/// Scanners, switches, confirmation and worn wheels under random input.
struct PanelPropertyTests {
    static let seeds: ClosedRange<UInt64> = 1...100
    static let enter: UInt16 = 28

    /// Spells each key as the letter of its number.
    final class Letters: Layout, Speller {
        let name = "letters"
        func makeSpeller() -> any Speller { self }
        func keyWentDown(_ code: UInt16) -> String { String(UnicodeScalar(UInt8(35 + code))) }
        func keyCameUp(_ code: UInt16) -> String { "" }
        func setCapsLock(_ isOn: Bool) {}
        func codeEnded() {}
    }

    func scanner(_ settings: ActionSettings, workTakes: Double = 0) -> Bench {
        var entry = DeviceEntry.filtered
        entry.scanner = ScannerSettings(layout: Letters())
        let card = button("card", .code(nil), actions: [settings]) { $0.chatter = .zero }
        return Bench([card], entry: entry, mode: .replay(workTakes: ms(workTakes)))
    }

    func type(_ keys: [UInt16], on bench: Bench, from start: Double) {
        for (index, key) in keys.enumerated() { bench.click(start + Double(index), key, for: 0.5) }
    }

    @Test(arguments: seeds)
    func theAppGetsEachAcceptedCodeWholeAndNothingElse(seed: UInt64) {
        var random = Seeded(state: seed)
        let settings = job { ($0.cooldown, $0.quiet) = (ms(random.pick([0, 500])), ms(random.pick([0, 900]))) }
        let bench = scanner(settings, workTakes: random.pick([0, 100]))
        var (time, sent, app) = (0.0, [(keys: [UInt16], isWhole: Bool)](), CloneReader(.keyboard))
        for _ in 0..<60 {
            let keys = (0..<random.pick([1, 2, 2, 40])).map { _ in random.pick([keyA, keyB]) }
            let isWhole = random.chance(80)
            type(keys + (isWhole ? [Self.enter] : []), on: bench, from: time)
            time += Double(keys.count) + (isWhole ? random.pick([1, 50, 600]) : 699)
            sent.append((keys, isWhole))
        }
        bench.at(time + 1000)
        let verdicts = bench.verdicts.map(\.verdict)
        bench.device.takeForwarded { app.read($0) }
        #expect(verdicts.map(\.code) == sent.map { $0.keys.map(Letters().keyWentDown).joined() })
        #expect(verdicts.map { $0.block?.reason != .partial } == sent.map(\.isWhole))
        #expect(app.keyPresses == zip(sent, verdicts).flatMap { $1.block == nil ? $0.keys + [Self.enter] : [] })
        #expect(app.faults == [] && app.state.keys == [])
    }

    @Test(arguments: seeds)
    func theAppGetsEveryLetterOfAMachine(seed: UInt64) {
        var random = Seeded(state: seed)
        let typing = button("typing", .anyKey, actions: [action { $0.cooldown = .zero }])
        let bench = Bench([typing], entry: .filtered)
        var (time, sent, app) = (0.0, [UInt16](), CloneReader(.keyboard))
        for _ in 0..<20 {
            let step = random.pick([2.0, 8, 16, 30, 50])
            for key in (0..<random.pick([1, 4, 30])).map({ _ in random.pick([keyA, keyB]) }) + [Self.enter] {
                bench.click(time, key, for: step / 2)
                sent.append(key)
                time += step
            }
            time += random.pick([150, 1000])
        }
        bench.at(time + 1000)
        bench.device.takeForwarded { app.read($0) }
        #expect(app.keyPresses == sent)
        #expect(app.faults == [] && app.state.keys == [])
    }

    @Test(arguments: [(4096, nil), (4097, Reason.partial)])
    func aCodeHasALongestLength(length: Int, reason: Reason?) {
        let bench = scanner(action())
        type(Array(repeating: keyA, count: length) + [Self.enter], on: bench, from: 0)
        #expect(bench.verdicts.map(\.verdict.block?.reason) == [reason])
    }

    @Test(arguments: [(1023, Reason.cooldown), (1024, nil)])
    func theCodeSeenLongestAgoLosesItsTimersAtTheLimit(others: Int, reason: Reason?) {
        let bench = scanner(action { $0.cooldown = ms(1e6) })
        for (turn, number) in (Array(0...others) + [0]).enumerated() {
            let keys = [number % 8, number / 8 % 8, number / 64].map { UInt16(keyA) + UInt16($0) }
            type(keys + [Self.enter], on: bench, from: Double(turn * 10))
        }
        #expect(bench.verdicts.dropLast().allSatisfy { $0.verdict.block == nil })
        #expect(bench.verdicts.last?.verdict.block?.reason == reason)
    }

    @Test(arguments: seeds)
    func aLoadEndsAsItsSwitchDoesAndItsCommandsNeverOverlap(seed: UInt64) {
        var random = Seeded(state: seed)
        let light = button("light", actions: [job("change") { $0.gesture = .change }]) {
            ($0.chatter, $0.minPress) = (ms(random.pick([0, 30])), ms(random.pick([0, 20])))
        }
        var (time, isOn) = (0.0, random.chance(50))
        let work = random.pick([0.0, 40, 700])
        let bench = Bench([light], mode: .replay(workTakes: ms(work)), state: isOn ? [key(keyA, 1)] : [])
        for _ in 0..<random.pick([1, 2, 7, 100]) {
            time += random.pick([1, 20, 30, 100, 800])
            isOn.toggle()
            bench.send(time, [key(keyA, isOn ? 1 : 0)], kind: random.chance(10) ? .resync : .report)
        }
        bench.at(time + 10_000)
        let fired = bench.verdicts.filter { $0.verdict.block == nil }
        #expect(fired.last?.verdict.state == isOn)
        #expect(zip(fired, fired.dropFirst()).allSatisfy { $1.time - $0.time >= ms(work) })
        #expect(zip(fired, fired.dropFirst()).allSatisfy { $0.verdict.state != $1.verdict.state })
    }

    @Test func aLoadFollowsItsSwitchBackAfterAForcedTrigger() throws {
        let light = button("light", actions: [job("change") { $0.gesture = .change }])
        let bench = Bench([light], mode: .replay(workTakes: ms(500)), state: [key(keyA, 1)])
        bench.key(100, 0)
        _ = try bench.at(200).requests.trigger("light", action: nil, force: true, isPrivileged: true)
        bench.key(300, 1)
        bench.at(5000)
        #expect(bench.verdicts.filter { $0.verdict.block == nil }.map(\.verdict.state) == [true, false, true])
    }

    @Test(arguments: seeds)
    func onlyAPauseAfterAnUnconfirmedPressConfirms(seed: UInt64) {
        var random = Seeded(state: seed)
        let bench = Bench([button("wipe", actions: [action { ($0.confirm, $0.cooldown) = (.init(), .zero) }])])
        var (time, expected) = (0.0, [Bool]())
        for _ in 0..<100 {
            let gap = random.pick([100, 699.999, 700, 2000, 4999.999, 5000])
            time += gap
            expected.append(expected.last == false && (700..<5000).contains(gap))
            bench.click(time)
        }
        #expect(bench.verdicts.map { $0.verdict.block == nil } == expected)
    }

    @Test(arguments: seeds)
    func theAppScrollsOneWayUnderLoneStepsBack(seed: UInt64) {
        var random = Seeded(state: seed)
        var (entry, wheel, app) = (DeviceEntry.filtered, DeviceDescription.keyboard, CloneReader(.keyboard))
        entry.reversal = ms(60)
        wheel.codes[EventType.relative] = [8]
        let bench = Bench([], on: wheel, entry: entry)
        let direction: Int32 = random.pick([1, -1])
        for step in 0..<50 {
            bench.send(Double(step * 70), [InputEvent(EventType.relative, 8, direction)])
            guard random.chance(30) else { continue }
            bench.send(Double(step * 70) + random.pick([1, 59.999]), [InputEvent(EventType.relative, 8, -direction)])
        }
        bench.device.takeForwarded { app.read($0) }
        #expect(app.state.motion == 50 * direction)
    }
}
