import GuardCore
import GuardModel
import Testing

struct ReloadTests {
    @Test func aRenamedActionKeepsItsWork() {
        let bench = Bench([button("a", actions: [job("press")])])
        bench.click(0)
        bench.at(100).reconfigure(Configuration(buttons: [button("a", actions: [job("pay")])]))
        bench.click(200)
        bench.endCommand(0, at: 300)
        bench.click(400)
        #expect(bench.log() == ["0 a accepted", "200 a busy", "300 a finished ok", "400 a accepted"])
        #expect(
            bench.events.contains { if case .finished(let work) = $0.body { work.action == "press" } else { false } })
    }

    @Test func aRenamedActionKeepsItsUse() {
        let bench = Bench([button("a", actions: [action("press") { $0.once = true }])])
        bench.click(0)
        bench.at(100).reconfigure(Configuration(buttons: [button("a", actions: [action("pay") { $0.once = true }])]))
        bench.click(1000)
        #expect(bench.log() == ["0 a accepted", "1000 a once"])
        #expect(bench.saved?.uses == ["a": ["pay": 1]])
    }

    @Test func aGroupsLockFollowsItsMembers() throws {
        func members(_ inGroup: String) -> [ButtonSettings] {
            [("a", keyA), ("b", keyB)].map { name, code in
                button(name, .key(.key(code))) { $0.group = name == inGroup ? "g" : nil }
            }
        }
        let bench = Bench(members("a"))
        try bench.engine.requests.lock(.group("g"), for: nil, client: 1)
        bench.engine.reconfigure(Configuration(buttons: members("b")))
        bench.click(0, keyA)
        bench.click(100, keyB)
        #expect(bench.log() == ["0 a accepted", "100 b locked"])
    }

    @Test func aSceneThatComesBackIsNotEnteredUnasked() throws {
        let buttons = [button("a") { $0.scenes = ["paying"] }]
        let bench = Bench(buttons)
        try bench.engine.requests.requestScene("paying")
        bench.engine.reconfigure(Configuration())
        bench.engine.reconfigure(Configuration(buttons: buttons))
        #expect(bench.engine.scene == "default")
    }
}
