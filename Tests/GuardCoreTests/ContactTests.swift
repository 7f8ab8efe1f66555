import GuardInput
import GuardModel
import Testing

struct ContactTests {
    let screen = [button("all", region(0, 0, 100, 100), actions: [action { $0.cooldown = .zero }])]

    @Test func aContactThatIsDownAtTheStartIsIgnored() {
        let bench = Bench(screen, on: .slotted, state: finger(0, id: 5, 100, 100))
        bench.send(10, [abs(AxisCode.contactX, 120)])
        bench.send(20, lift(0))
        bench.send(100, finger(0, id: 6, 100, 100))
        #expect(bench.log() == ["100 all accepted"])
    }

    @Test func aListedContactThatIsDownAtTheStartIsIgnored() {
        let bench = Bench(screen, on: .listed, state: [key(KeyCode.touch, 1)])
        bench.send(10, listed(100, 100))
        bench.send(20, listed(100, 100) + listed(800, 800))
        #expect(bench.log() == ["20 all accepted"])
    }

    @Test func aClickWithinOneFrameIsAPress() {
        let bench = Bench(screen, on: .absoluteMouse)
        bench.send(0, [abs(AxisCode.x, 10), key(KeyCode.left, 1), key(KeyCode.left, 0)])
        #expect(bench.log() == ["0 all accepted"])
    }

    @Test func aPanelThatReportsTwoWaysGivesOneContact() {
        let bench = Bench(screen, on: DeviceDescription(keys: [KeyCode.touch, KeyCode.left], axes: [0, 1]))
        bench.key(0, 1, KeyCode.touch)
        bench.key(100, 1, KeyCode.left)
        #expect(bench.log() == ["0 all accepted"])
    }

    @Test func aSlotThatTheDeviceDoesNotHaveIsIgnored() {
        let bench = Bench(screen, on: .slotted)
        for slot: Int32 in [4, -1, .max, .min] { bench.send(0, finger(slot, id: 1, 100, 100)) }
        bench.send(10, finger(3, id: 1, .max, .min))
        #expect(bench.log() == ["10 all accepted"])
    }

    @Test func aFingerCountsAgainAfterASuspendLeftItsSlotAlive() {
        let bench = Bench(screen, on: .slotted)
        bench.send(0, finger(0, id: 1, 100, 100) + [key(KeyCode.touch, 1)])
        bench.send(50, [key(KeyCode.touch, 0)], kind: .kernelMade)
        bench.send(500, [abs(AxisCode.contactX, 700), key(KeyCode.touch, 1)])
        #expect(bench.log() == ["0 all accepted", "500 all accepted"])
    }

    @Test(arguments: 1...20 as ClosedRange<UInt64>)
    func theFirstRectangleThatHoldsAPointWins(seed: UInt64) {
        var random = Seeded(state: seed)
        let boxes = (0..<200).map { _ in (0..<4).map { Int32.random(in: $0 < 2 ? 0...80 : 1...20, using: &random) } }
        let buttons = boxes.enumerated().map { index, box in
            let sides = box.map(Double.init)
            return button("\(index)", region(sides[0], sides[1], sides[2], sides[3]), actions: screen[0].actions)
        }
        let bench = Bench(buttons, on: .slotted)
        for tap in 0..<200 {
            // Every other tap lies on an edge.
            let (x, y) = (Int32.random(in: 0..<200, using: &random) * 5, Int32.random(in: 0..<200, using: &random) * 5)
            bench.send(Double(tap * 100), finger(0, id: Int32(tap), x, y))
            bench.send(Double(tap * 100 + 10), lift(0))
            let first = boxes.firstIndex {
                ($0[0] * 10..<($0[0] + $0[2]) * 10).contains(x) && ($0[1] * 10..<($0[1] + $0[3]) * 10).contains(y)
            }
            #expect(bench.log() == (first.map { ["\(tap * 100) \($0) accepted"] } ?? []))
        }
    }
}
