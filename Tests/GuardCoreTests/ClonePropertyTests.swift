import GuardInput
import GuardModel
import Testing

struct ClonePropertyTests {
    static let devices: [DeviceDescription] = [.keyboard, .slotted, .listed, .resistive, .absoluteMouse, .pen]
    static let seeds: ClosedRange<UInt64> = 1...120

    func randomButtons(_ random: inout Seeded) -> [ButtonSettings] {
        let sources: [Binding.Source] = [.anywhere, .anyKey, region(0, 0, 50, 50), .key(.key(keyA)), .key(.key(42))]
        return sources.enumerated().compactMap { index, source in
            guard random.chance(65) else { return nil }
            let actions = (0..<random.pick([1, 1, 2])).map { number in
                job("\(number)") {
                    $0.cooldown = ms(random.pick([0, 200]))
                    $0.settle = ms(random.pick([0, 0, 0, 60]))
                    $0.whileBusy = random.pick([.reject, .gather, .parallel])
                }
            }
            return button("\(index)", source, actions: actions) {
                $0.chatter = ms(random.pick([0, 30, 30]))
                $0.minPress = ms(random.pick([0, 0, 15]))
                $0.consumes = random.chance(10)
            }
        }
    }

    @Test(arguments: seeds)
    func theCloneIsWellFormedAndEndsWithNothingDown(seed: UInt64) {
        var forwarded = 0
        for device in Self.devices {
            var hands = Hands(device, seed: seed)
            var random = Seeded(state: ~seed)
            let bench = Bench(randomButtons(&random), on: device, entry: .filtered, mode: .replay(workTakes: ms(40)))
            var clone = CloneReader(device)
            var time = 0.0
            for _ in 0..<300 {
                time += random.pick([0, 1, 8, 8, 30, 100])
                if random.chance(3) {
                    for _ in 0..<5 { _ = hands.frame() }
                    bench.send(time, random.chance(70) ? hands.state : [], kind: .resync)
                } else if random.chance(3) {
                    bench.at(time).reconfigure(Configuration(buttons: randomButtons(&random)))
                } else {
                    bench.send(time, hands.frame(), kind: random.chance(2) ? .kernelMade : .report)
                }
                bench.device.takeForwarded { clone.read($0) }
                #expect(!clone.isMidFrame)
            }
            // Everything comes up by itself, so that no clean-up at the end can hide a stuck key.
            while !hands.held.isEmpty || !hands.fingers.isEmpty {
                time += 1
                bench.send(time, hands.release())
            }
            bench.at(time + 10_000)
            bench.device.takeForwarded { clone.read($0) }
            #expect(clone.faults == [])
            #expect(clone.state.keys == [] && clone.state.contacts == [])
            forwarded += clone.keyPresses.count
        }
        #expect(forwarded > 0)
    }

    @Test(arguments: seeds)
    func withNoButtonsTheCloneEqualsItsSource(seed: UInt64) {
        for device in Self.devices {
            var hands = Hands(device, seed: seed)
            let bench = Bench([], on: device, entry: .filtered)
            var (source, clone) = (CloneReader(device), CloneReader(device))
            // Frames come slower than the bridging window, and are compared once it has run out.
            for step in 0..<200 {
                let frame = hands.frame()
                for event in frame + [InputEvent(EventType.sync, SyncCode.report, 0)] { source.read(event) }
                bench.send(Double(step * 40), frame)
                bench.at(Double(step * 40 + 30))
                bench.device.takeForwarded { clone.read($0) }
                #expect(clone.state == source.state)
            }
            #expect(clone.faults == [] && source.faults == [])
            #expect(clone.keyPresses == source.keyPresses && clone.contactsBegun == source.contactsBegun)
        }
    }
}
