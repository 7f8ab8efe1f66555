import GuardInput
import GuardModel
import Testing

struct FilterTests {
    /// The clone's frames so far, each without its `SYN_REPORT`.
    func frames(_ bench: Bench) -> [[InputEvent]] {
        var events: [InputEvent] = []
        bench.device.takeForwarded { events = $0.map(\.event) }
        return events.split { $0 == InputEvent(EventType.sync, SyncCode.report, 0) }.map(Array.init)
    }

    @Test func aPressThatSettlesAfterItsReleaseIsAWholeClickInTwoFrames() {
        let bench = Bench([button("a", actions: [action { $0.settle = ms(300) }])], entry: .filtered)
        bench.click(0)
        bench.at(300)
        #expect(frames(bench) == [[key(keyA, 1)], [key(keyA, 0)]])
    }

    @Test func aSampleThatIsBelievedLateStillGetsItsFrame() {
        let bench = Bench([button("a", .anywhere)], on: .slotted, entry: .filtered)
        bench.send(0, finger(0, id: 1, 500, 200))
        for (time, y) in [(10.0, 300 as Int32), (20, 400)] {
            bench.send(time, [abs(AxisCode.contactY, y)])
        }
        #expect(frames(bench).map { $0.first { $0.code == AxisCode.contactY }?.value } == [200, 300, 400])
    }

    @Test func aWithheldKeyTakesItsScanCodeAndRepeatsWithIt() {
        let bench = Bench([button("a") { $0.consumes = true }], entry: .filtered)
        let scan = InputEvent(EventType.misc, 4, 7)
        for code in [keyA, keyB] {
            for value: Int32 in [1, 2, 0] { bench.send(0, [scan, key(code, value)]) }
        }
        #expect(frames(bench) == [1, 2, 0].map { [scan, key(keyB, $0)] })
    }

    @Test func aKeyThatIsDownAtTheStartNeverReachesTheClone() {
        let bench = Bench([], entry: .filtered, state: [key(keyA, 1)])
        for value: Int32 in [2, 0, 1] { bench.key(10, value) }
        #expect(frames(bench) == [[key(keyA, 1)]])
    }

    @Test func aWithheldPenHoversWithNoPressure() {
        let bench = Bench([button("a", .anywhere) { $0.consumes = true }], on: .pen, entry: .filtered)
        bench.send(0, [abs(AxisCode.x, 5), key(0x140, 1)])
        bench.send(10, [abs(AxisCode.x, 6), abs(0x18, 900), key(KeyCode.touch, 1)])
        #expect(frames(bench) == [[abs(AxisCode.x, 5), key(0x140, 1)], [abs(AxisCode.x, 6), abs(0x18, 0)]])
    }

    @Test func aMouseThatMovesOnIsReleasedWhereItClicked() {
        let bench = Bench([], on: .absoluteMouse, entry: .filtered)
        bench.send(0, [abs(AxisCode.x, 5), abs(AxisCode.y, 5), key(KeyCode.left, 1)])
        bench.send(40, [key(KeyCode.left, 0)])
        bench.send(50, [abs(AxisCode.x, 900)])
        bench.at(70)
        #expect(frames(bench).dropFirst() == [[key(KeyCode.left, 0)], [abs(AxisCode.x, 900)]])
    }

    @Test(arguments: [(999.999, "999.999 a accepted"), (1000.0, "1000 a asleep")])
    func aScreenSleepsAfterExactlyItsIdleTime(time: Double, line: String) {
        let bench = Bench([button("a")], entry: .waking)
        bench.click(time)
        #expect(bench.log() == [line])
    }

    @Test(arguments: [(2499.999, 0), (2500.0, 2)])
    func graceWithholdsUnmappedKeysToo(time: Double, frameCount: Int) {
        let bench = Bench([], entry: .waking)
        bench.click(2000)
        bench.click(time, keyB)
        #expect(frames(bench).count == frameCount)
    }
}
