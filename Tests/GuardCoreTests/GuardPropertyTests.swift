import GuardCore
import GuardModel
import Testing

/// Random guards under random mashing.
struct GuardPropertyTests {
    static let seeds: ClosedRange<UInt64> = 1...150
    /// They are buttons, since a keyboard's keys at this pace would be a machine's.
    static let keys: [UInt16] = [0x100, 0x101, 0x102]

    func mash(seed: UInt64) -> (bench: Bench, buttons: [ButtonSettings], presses: Int) {
        var random = Seeded(state: seed)
        let buttons = Self.keys.map { code in
            let settings = job {
                $0.cooldown = ms(random.pick([0, 100, 500]))
                $0.quiet = ms(random.pick([0, 0, 150]))
                $0.settle = ms(random.pick([0, 0, 80]))
                $0.limit = random.pick([nil, .init(count: 3, window: ms(2000)), .init(count: 5, window: nil)])
                $0.whileBusy = random.pick(ActionSettings.WhileBusy.allCases)
            }
            return button("\(code)", .key(.key(code)), actions: [settings]) {
                $0.chatter = ms(random.pick([0, 30]))
                $0.minPress = ms(random.pick([0, 0, 20]))
                $0.group = random.pick([nil, "g"])
            }
        }
        let bench = Bench(buttons, mode: .replay(workTakes: ms(random.pick([0, 50, 700]))))
        var time = 0.0
        for _ in 0..<200 {
            let length = random.pick([1.0, 20, 50])
            bench.click(time, random.pick(Self.keys), for: length)
            time += length + random.pick([0, 10, 30, 50, 100, 400])
        }
        bench.at(time + 100_000)
        bench.collect()
        return (bench, buttons, 200)
    }

    @Test(arguments: seeds)
    func everyPressGetsExactlyOneVerdict(seed: UInt64) {
        let (bench, _, presses) = mash(seed: seed)
        #expect(bench.verdicts.count == presses)
        #expect(bench.events.map(\.seq) == Array(1...UInt64(bench.events.count)))
        #expect(bench.events.map(\.time) == bench.events.map(\.time).sorted())
        #expect(bench.engine.nextDeadline == nil)
    }

    @Test(arguments: seeds)
    func acceptancesKeepTheirCooldownAndLimit(seed: UInt64) {
        let (bench, buttons, _) = mash(seed: seed)
        for button in buttons {
            let settings = button.actions[0]
            let times = bench.verdicts.filter { $0.verdict.button == button.name && $0.verdict.block == nil }.map(
                \.time)
            #expect(zip(times, times.dropFirst()).allSatisfy { $1 - $0 >= settings.cooldown })
            guard let limit = settings.limit else { continue }
            let tooSoon = zip(times, times.dropFirst(limit.count)).filter { $1 - $0 < limit.window ?? ms(1e9) }
            #expect(tooSoon.isEmpty)
        }
    }

    @Test(arguments: seeds)
    func workFinishesOnceAndSiblingsNeverOverlap(seed: UInt64) {
        let (bench, buttons, _) = mash(seed: seed)
        let grouped = Set(buttons.filter { $0.group != nil }.map(\.name))
        var open: [UInt64: String] = [:]
        for event in bench.events {
            if case .verdict(let verdict) = event.body, verdict.block == nil {
                let siblings = grouped.contains(verdict.button) ? grouped.subtracting([verdict.button]) : []
                #expect(siblings.isDisjoint(with: open.values))
                if buttons.first(where: { $0.name == verdict.button })?.actions[0].whileBusy == .reject {
                    #expect(!open.values.contains(verdict.button))
                }
                open[event.seq] = verdict.button
            } else if case .finished(let work) = event.body {
                #expect(open.removeValue(forKey: work.of) == work.button)
            }
        }
        #expect(open.isEmpty)
    }

    @Test(arguments: seeds)
    func stateEventsAlternateAndEndAtTheTruth(seed: UInt64) {
        let (bench, _, _) = mash(seed: seed)
        var ready: [String: Bool] = [:]
        for case .state(let button, let reason, _) in bench.events.map(\.body) {
            #expect(ready[button, default: true] != (reason == nil))
            ready[button] = reason == nil
        }
        for status in bench.engine.status() { #expect(ready[status.name, default: true] == (status.block == nil)) }
    }
}
