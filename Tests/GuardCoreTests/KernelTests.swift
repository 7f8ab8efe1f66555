import GuardInput
import GuardModel
import Testing

/// What the kernel's drivers send beyond plain presses.
struct KernelTests {
    let palm = abs(0x37, 2)

    @Test func aPalmPressesNothingAndIsLeftToTheDesktop() {
        let bench = Bench([button("a", .anywhere)], on: .slotted, entry: .filtered)
        var clone = CloneReader(.slotted)
        bench.send(0, finger(0, id: 1, 500, 500) + [palm])
        bench.send(50, lift(0))
        bench.send(60, finger(1, id: 2, 500, 500))
        bench.device.takeForwarded { clone.read($0) }
        #expect(bench.log() == ["60 a accepted"])
        #expect(clone.contactsBegun == 2)
    }

    @Test(arguments: [false, true])
    func aFingerThatBecomesAPalmIsNoTap(becomesPalm: Bool) {
        let bench = Bench([button("a", .anywhere, actions: [action { $0.gesture = .tap }])], on: .slotted)
        bench.send(0, finger(0, id: 1, 500, 500))
        if becomesPalm { bench.send(20, [palm]) }
        bench.send(50, lift(0))
        bench.at(1000)
        #expect(bench.log() == (becomesPalm ? [] : ["80 a accepted"]))
    }

    @Test(arguments: [
        (3, true, Frame.Kind.kernelMade), (4, true, .report), (7, false, .kernelMade), (8, false, .report),
    ])
    func aFullPacketIsNotTheKernelsOwn(keys: UInt16, hasScanCodes: Bool, kind: Frame.Kind) {
        let events = (1...keys).flatMap { (hasScanCodes ? [InputEvent(EventType.misc, 4, 1)] : []) + [key($0, 0)] }
        #expect(Frame.Kind(reportValue: 1, closing: events) == kind)
    }
}
