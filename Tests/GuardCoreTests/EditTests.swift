import GuardCore
import GuardModel
import Testing

/// Each edit is tried with a reload and with a restart.
struct EditTests {
    private func plain(_ name: String, _ key: UInt16 = keyA, group: String? = nil, isEnabled: Bool = true)
        -> ButtonSettings
    {
        button(name, .key(.key(key)), actions: [action { ($0.cooldown, $0.isEnabled) = (.zero, isEnabled) }]) {
            $0.group = group
        }
    }

    @Test(arguments: ["disabled", "locked", "once", "busy", "cooldown", "limit"], [false, true])
    func aRenamedButtonKeepsWhatBlocksIt(reason: String, byRestart: Bool) throws {
        let guarded = action {
            $0.cooldown = ms(reason == "cooldown" ? 60000 : 0)
            $0.once = reason == "once"
            $0.limit = reason == "limit" ? .init(count: 1, window: ms(60000)) : nil
            $0.run = reason == "busy" ? Command(arguments: ["job"]) : nil
        }
        let before = Bench([button("pay", actions: [guarded])])
        #expect(try before.press("pay") == "accepted")
        if reason == "disabled" { try before.engine.requests.setEnabled(false, .button("pay")) }
        if reason == "locked" { try before.engine.requests.lock(.button("pay"), for: ms(60000), client: 1) }
        let new = [button("fresh", .key(.key(keyB)), actions: [guarded]), button("buy", actions: [guarded])]
        let after = before.edited(to: new, at: 100, byRestart: byRestart)
        #expect(try [after.press("buy"), after.press("fresh")] == [reason, "accepted"])
    }

    @Test func aRenamedButtonKeepsItsQueue() {
        let queue = [job { $0.whileBusy = .queue }]
        let bench = Bench([button("pay", actions: queue)])
        for time in [0.0, 100] { bench.click(time) }
        _ = bench.edited(to: [button("buy", actions: queue)], at: 200, byRestart: false)
        bench.endCommand(0, at: 300)
        #expect(bench.log() == ["300 buy finished ok"] && bench.started.map(\.button) == ["pay", "buy"])
    }

    @Test(arguments: [false, true])
    func buttonsThatShareAKeyAreToldApartByTheirScenes(byRestart: Bool) throws {
        func pair(_ first: String, _ second: String) -> [ButtonSettings] {
            [button(first) { $0.scenes = ["other"] }, button(second) { $0.scenes = ["default"] }]
        }
        let before = Bench(pair("back", "pay"))
        try before.engine.requests.setEnabled(false, .button("pay"))
        let after = before.edited(to: pair("return", "buy").reversed(), at: 0, byRestart: byRestart)
        #expect(after.engine.status().map(\.enabledByRequest) == [false, nil])
    }

    @Test(arguments: [false, true])
    func aButtonThatWasThereAlreadyInheritsNothing(byRestart: Bool) throws {
        let before = Bench([plain("pay"), plain("back")])
        try before.engine.requests.setEnabled(false, .button("pay"))
        #expect(try before.edited(to: [plain("back")], at: 0, byRestart: byRestart).press("back") == "accepted")
    }

    @Test(arguments: [["tap"], ["print", "wipe"]], [false, true])
    func editingAGestureRefillsNoOnce(names: [String], byRestart: Bool) throws {
        let before = Bench([button("prize", actions: [action { $0.once = true }])])
        #expect(try before.press("prize") == "accepted")
        let actions = zip(names, [GestureKind.tap, .hold]).map { name, gesture in
            action(name) { ($0.gesture, $0.once) = (gesture, true) }
        }
        let after = before.edited(to: [button("renamed", actions: actions)], at: 1000, byRestart: byRestart)
        #expect(try after.press("renamed") == "once")
    }

    @Test(arguments: [5000.0, 20000], [false, true])
    func aChangedCooldownEndsAtItsAcceptancePlusTheNewLength(length: Double, byRestart: Bool) throws {
        func ration(_ length: Double) -> [ButtonSettings] {
            [
                button("a", actions: [action { $0.cooldown = ms(length) }]) { $0.group = "g" },
                plain("b", keyB, group: "g"),
            ]
        }
        let before = Bench(ration(10000))
        before.click(1000)
        let after = before.edited(to: ration(length), at: 3000, byRestart: byRestart)
        after.at(1000 + length - 0.001)
        #expect(try [after.press("a"), after.press("b")] == ["cooldown", "sibling"])
        after.at(1000 + length)
        #expect(try [after.press("b"), after.press("a")] == ["accepted", "accepted"])
    }

    @Test(arguments: [false, true])
    func aButtonThatLeavesAndReturnsKeepsItsTimers(byRestart: Bool) throws {
        let ration = [button("a", actions: [action { $0.cooldown = ms(60000) }])]
        let before = Bench(ration)
        before.click(0)
        let after = before.edited(to: [], at: 100, byRestart: byRestart).edited(
            to: ration, at: 200, byRestart: byRestart)
        #expect(try after.press("a") == "cooldown")
    }

    @Test(
        arguments: [
            ("disable enable", "disabled"), ("enable", "accepted"), ("disable enable enable", "accepted"),
            ("enable disable", "disabled"), ("enable disable enable", "accepted"),
        ], [false, true])
    func enableAfterDisableOnlyUndoesIt(case: (requests: String, verdict: String), byRestart: Bool) throws {
        let off = [plain("a", isEnabled: false)]
        var bench = Bench(off)
        for request in `case`.requests.split(separator: " ") {
            try bench.engine.requests.setEnabled(request == "enable", .button("a"))
            bench = bench.edited(to: off, at: 0, byRestart: byRestart)
        }
        #expect(try bench.press("a") == `case`.verdict)
    }

    @Test(arguments: [false, true])
    func aChangeOfEnabledInTheFileEndsAnEnableAndNeverADisable(byRestart: Bool) throws {
        let before = Bench([plain("a"), plain("b", keyB, isEnabled: false)])
        try before.engine.requests.setEnabled(true, .button("a"))
        try before.engine.requests.setEnabled(false, .button("b"))
        let after = before.edited(to: [plain("a", isEnabled: false), plain("b", keyB)], at: 0, byRestart: byRestart)
        #expect(try [after.press("a"), after.press("b")] == ["disabled", "disabled"])
    }

    @Test(arguments: ["till", "renamed"], [false, true])
    func aButtonThatJoinsADisabledGroupIsDisabledAndOneThatLeavesStaysSo(group: String, byRestart: Bool) throws {
        let before = Bench([
            plain("a", group: "till"), plain("b", keyB, group: "till"), plain("free", 1, group: "till"),
        ])
        try before.engine.requests.setEnabled(false, .group("till"))
        try before.engine.requests.setEnabled(true, .button("free"))
        let new = [
            plain("a", group: group), plain("b", keyB), plain("c", keyC, group: group), plain("free", 1, group: group),
        ]
        let after = before.edited(to: new, at: 0, byRestart: byRestart)
        #expect(try new.map { try after.press($0.name) } == ["disabled", "disabled", "disabled", "accepted"])
        try after.engine.requests.setEnabled(true, .group(group))
        let last = after.edited(to: new + [plain("d", 2, group: group)], at: 0, byRestart: byRestart)
        #expect(try ["b", "c", "d"].map { try last.press($0) } == ["disabled", "accepted", "accepted"])
    }
}
