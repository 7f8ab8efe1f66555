import GuardCore
import GuardInput
import GuardModel
import Testing

struct FrameOrderTests {
    @Test(arguments: [false, true])
    func theCloneIsWrittenBeforeAnyEventOrChangeOfScene(isTouch: Bool) {
        let next = job { ($0.setScene, $0.once) = ("next", true) }
        let device: DeviceDescription = isTouch ? .slotted : .keyboard
        let buttons = [button("a", isTouch ? .anywhere : .key(.key(keyA)), actions: [next])]
        let bench = Bench(buttons, on: device, entry: .filtered)
        bench.collect()
        let (engine, seq) = (bench.engine, bench.engine.seq)
        let press = isTouch ? finger(0, id: 1, 100, 100) + [key(KeyCode.touch, 1)] : [key(keyA, 1)]
        var clone = CloneReader(device)
        engine.receive(Frame(time: .zero, kind: .report, events: press), from: bench.device) {
            bench.device.takeForwarded { clone.read($0) }
            #expect(engine.seq == seq && engine.effectCount == 0 && engine.scene == "default")
        }
        #expect(clone.state.keys == [isTouch ? KeyCode.touch : keyA] && !clone.isMidFrame)
        #expect(bench.log() == ["0 a accepted"])
        #expect(engine.scene == "next")
    }
}
