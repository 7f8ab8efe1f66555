import GuardCore
import GuardInput
import GuardModel
import Testing

struct LifetimeTests {
    @Test func anUnpluggedDeviceIsFreedAlthoughItsSpotStillRuns() {
        let bench = Bench([button("a", .anywhere)], on: .slotted)
        weak var unplugged: Device?
        do {
            let device = bench.engine.attach(.slotted, entry: DeviceEntry(name: "other"))
            bench.engine.receive(Frame(events: finger(0, id: 1, 5, 5)), from: device)
            bench.engine.detach(device)
            unplugged = device
            #expect(unplugged != nil)
        }
        #expect(unplugged == nil)
    }

    @Test func anEngineIsFreedWithTimersAndWorkPending() {
        weak var engine: Engine?
        weak var device: Device?
        do {
            let bench = Bench([button("a", actions: [job { $0.cooldown = ms(500) }]) { $0.group = "g" }])
            bench.key(0, 1)
            bench.collect()
            (engine, device) = (bench.engine, bench.device)
            #expect(engine != nil && device != nil)
        }
        #expect(engine == nil && device == nil)
    }
}
