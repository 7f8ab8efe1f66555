import GuardCore
import GuardInput
import GuardModel
import Testing

/// Random fingers under every setting for fingers, with lost events and reloads.
struct FingerPropertyTests {
    static let devices: [DeviceDescription] = [.slotted, .slotted, .listed, .resistive, .absoluteMouse, .keyboard]

    private struct Outcome {
        var events: [Event]
        var clone: CloneReader
        var mostContacts = 0
    }

    private func randomEntry(_ random: inout Seeded) -> DeviceEntry {
        var entry = DeviceEntry.filtered
        entry.fingers = random.pick([nil, 1, 2])
        entry.isSteady = random.chance(40)
        entry.stuck = random.chance(60) ? DeviceEntry.Stuck(after: ms(random.pick([90, 300]))) : nil
        return entry
    }

    private func randomConfiguration(_ random: inout Seeded, for entry: DeviceEntry) -> Configuration {
        let sources: [Binding.Source] = [
            region(0, 0, 50, 50), .anywhere, .key(.key(keyA)), .chord([.key(42), .key(keyB)]), .anyKey,
        ]
        let buttons: [ButtonSettings] = sources.enumerated().compactMap { index, source in
            guard random.chance(75) else { return nil }
            let press = action {
                ($0.cooldown, $0.quiet) = (ms(random.pick([0, 200, 500])), ms(random.pick([0, 0, 400])))
                // A tap that settles is forwarded when it is over, beside whatever is down by then.
                $0.settle = ms(entry.fingers == nil ? random.pick([0, 0, 60]) : 0)
            }
            let hold = action("hold") { ($0.gesture, $0.holdTime) = (.hold, ms(50)) }
            let release = action("release") { ($0.gesture, $0.cooldown, $0.whileBusy) = (.release, .zero, nil) }
            return button("\(index)", source, actions: [press, release] + (random.chance(30) ? [hold] : [])) {
                ($0.chatter, $0.minPress) = (ms(random.pick([0, 30, 30])), ms(random.pick([0, 0, 45])))
                $0.maxPress = ms(random.pick([0, 0, 60, 150]))
                $0.radius = random.pick([nil, nil, .fraction(0.01)])
                $0.group = random.pick([nil, "group"])
            }
        }
        var configuration = Configuration(buttons: buttons)
        configuration.idle = [IdleSettings(after: ms(80))]
        return configuration
    }

    private func play(seed: UInt64, on device: DeviceDescription, as entry: DeviceEntry) -> Outcome {
        var (hands, random) = (Hands(device, seed: seed), Seeded(state: seed << 20))
        let bench = Bench([], on: device, entry: entry)
        bench.engine.reconfigure(randomConfiguration(&random, for: entry))
        var outcome = Outcome(events: [], clone: CloneReader(device))
        var time = 0.0
        func readClone() {
            bench.collect()
            bench.device.takeForwarded { events in
                for stamped in events {
                    outcome.clone.read([stamped])
                    outcome.mostContacts = max(outcome.mostContacts, outcome.clone.state.contacts.count)
                }
            }
        }
        for _ in 0..<200 {
            time += random.pick([0, 1, 8, 8, 30, 40, 100])
            if random.chance(2) {
                bench.send(time, hands.state, kind: .resync)
            } else if random.chance(3) {
                bench.at(time).reconfigure(randomConfiguration(&random, for: entry))
            } else {
                bench.send(time, random.chance(25) ? hands.release() : hands.frame())
            }
            readClone()
        }
        while !hands.held.isEmpty || !hands.fingers.isEmpty { bench.send(time, hands.release()) }
        bench.at(time + 10_000)
        readClone()
        #expect(bench.engine.nextDeadline == nil && bench.engine.status().allSatisfy { !$0.isDown && !$0.isStuck })
        outcome.events = bench.events
        return outcome
    }

    @Test func theCloneStaysWellFormedAndATrialJudgesAlike() {
        var met: Set<String> = []
        for seed: UInt64 in 1...90 {
            var random = Seeded(state: ~seed)
            let (device, entry) = (random.pick(Self.devices), randomEntry(&random))
            let outcome = play(seed: seed, on: device, as: entry)
            #expect(outcome.clone.faults == [], "seed \(seed)")
            #expect(outcome.clone.state.keys == [] && outcome.clone.state.contacts == [], "seed \(seed)")
            #expect(outcome.mostContacts <= entry.fingers ?? .max, "seed \(seed)")
            var (stuck, owedReleases) = (0, 0)
            for event in outcome.events {
                switch event.body {
                case .stuck(_, _, let isDown):
                    stuck += isDown ? 1 : -1
                    met.insert("stuck")
                case .verdict(let verdict):
                    met.insert(verdict.block?.reason.rawValue ?? verdict.action ?? "")
                    guard verdict.block == nil, verdict.action != "hold", verdict.button < "4" else { continue }
                    owedReleases += verdict.action == "press" ? 1 : -1
                case .forwarded: met.insert("forwarded")
                case .idle: met.insert("idle")
                default: break
                }
            }
            #expect(stuck == 0 && owedReleases == 0, "seed \(seed)")
            var trial = entry
            trial.access = .trial
            let tried = play(seed: seed, on: device, as: trial).events
            #expect(tried == outcome.events.map(\.delivered), "seed \(seed)")
        }
        #expect(met.isSuperset(of: ["stuck", "forwarded", "idle", "extra-finger", "too-short", "hold", "quiet"]))
    }
}

extension Event {
    /// A trial differs from a filter only in that the desktop gets every press.
    fileprivate var delivered: Event {
        guard var verdict, verdict.isDelivered != nil else { return self }
        verdict.isDelivered = true
        return Event(seq: seq, time: time, body: .verdict(verdict))
    }
}
