import Testing

@testable import GuardCore

struct LifetimeTests {
    @Test func aRemovedButtonIsFreedAlthoughItsSpotOutlivedItsDevice() {
        let bench = Bench([button("a", .anywhere)], on: .slotted)
        weak let removed = bench.engine.buttonsByName["a"]
        let unplugged = { () -> () -> Device? in
            let device = bench.engine.attach(.slotted, entry: DeviceEntry(name: "other"))
            bench.engine.receive(Frame(events: finger(0, id: 1, 5, 5)), from: device)
            bench.engine.detach(device)
            return { [weak device] in device }
        }()
        bench.collect()
        bench.engine.reconfigure(Configuration())
        #expect(removed == nil && unplugged() == nil)
    }

    @Test func anEngineFreesItsButtonsWithDeadlinesAndWorkPending() {
        weak var freed: Button?
        do {
            let bench = Bench([button("a", actions: [job { $0.cooldown = ms(500) }]) { $0.group = "g" }])
            bench.key(0, 1)
            bench.collect()
            freed = bench.engine.buttonsByName["a"]
            #expect(freed != nil)
        }
        #expect(freed == nil)
    }
}
