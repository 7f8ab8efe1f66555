import GuardModel

/// A random configuration that changes a little at a time. An action's name begins with its gesture.
struct ChangingConfiguration {
    enum Change: CaseIterable {
        case addButton, removeButton, renameButton, regroup, moveInput, addAction, removeAction, renameAction, retune
    }

    static let buttonNames = ["a", "b", "c", "d", "e", "f"]
    static let groups = ["g", "h"]
    static let scenes = ["default", "other"]
    static let topLeft = region(0, 0, 50, 50)
    static let keys = entry("keys", like: .filtered)
    static let screen = entry("screen", like: .waking)

    private(set) var buttons: [ButtonSettings] = []
    private var random: Seeded

    init(seed: UInt64) {
        random = Seeded(state: seed)
        for _ in 0..<5 { apply(.addButton) }
    }

    var configuration: Configuration { Configuration(devices: [Self.keys, Self.screen], buttons: buttons) }

    subscript(name: String) -> ButtonSettings? { buttons.first { $0.name == name } }
    subscript(name: String, action: String) -> ActionSettings? { self[name]?.actions.first { $0.name == action } }

    /// False if it changed nothing.
    @discardableResult
    mutating func apply(_ change: Change) -> Bool {
        let before = buttons
        let unused = Self.buttonNames.filter { self[$0] == nil }
        let index = random.pick(buttons.isEmpty ? [0] : Array(buttons.indices))
        switch change {
        case .addButton where !unused.isEmpty: addButton(named: random.pick(unused))
        case .removeButton where buttons.count > 2: buttons.remove(at: index)
        case .renameButton where !unused.isEmpty: buttons[index].name = random.pick(unused)
        case .regroup: buttons[index].group = random.pick(Self.groups + [nil])
        case .moveInput: buttons[index].inputs = [input()]
        case .addAction where buttons[index].actions.count < 3: addAction(to: index)
        case .removeAction where buttons[index].actions.count > 1:
            buttons[index].actions.remove(at: random.pick(Array(buttons[index].actions.indices)))
        case .renameAction: buttons[index].actions[0].name = freeName(buttons[index].actions[0].gesture, in: index)
        case .retune: retune(index)
        default: break
        }
        for index in buttons.indices { mend(index) }
        return buttons != before
    }

    private static func entry(_ name: String, like model: DeviceEntry) -> DeviceEntry {
        var entry = DeviceEntry(name: name)
        (entry.access, entry.wake) = (model.access, model.wake)
        return entry
    }

    private mutating func input() -> Binding {
        let source = random.pick(
            [keyA, keyB, keyC].map { Binding.Source.key(.key($0)) } + [Self.topLeft, .anywhere, .anywhere])
        return Binding(source, device: source.isPlace ? "screen" : "keys")
    }

    private mutating func addButton(named name: String) {
        buttons.append(ButtonSettings(name: name, inputs: [input()], actions: []))
        buttons[buttons.count - 1].group = random.pick(Self.groups + [nil])
        for _ in 0..<random.pick([1, 2, 2]) { addAction(to: buttons.count - 1) }
        retune(buttons.count - 1)
    }

    private mutating func addAction(to index: Int) {
        let gesture: GestureKind =
            buttons[index].actions.isEmpty ? .press : random.pick([.press, .press, .release, .tap, .hold])
        buttons[index].actions.append(settings(freeName(gesture, in: index), gesture))
    }

    private mutating func freeName(_ gesture: GestureKind, in index: Int) -> String {
        let taken = buttons[index].actions.map(\.name)
        let free = (1...4).map { "\(gesture.rawValue)\($0)" }.filter { !taken.contains($0) }
        return free[0]
    }

    private mutating func retune(_ index: Int) {
        buttons[index].chatter = ms(random.pick([0, 30, 30, 60]))
        buttons[index].minPress = ms(random.pick([0, 0, 0, 15]))
        buttons[index].consumes = random.chance(10)
        buttons[index].scenes = random.chance(15) ? [random.pick(Self.scenes)] : nil
        buttons[index].actions = buttons[index].actions.map { settings($0.name, $0.gesture) }
    }

    private mutating func settings(_ name: String, _ gesture: GestureKind) -> ActionSettings {
        job(name) {
            $0.gesture = gesture
            guard gesture != .release else { return $0.whileBusy = nil }
            $0.whileBusy = random.pick(ActionSettings.WhileBusy.allCases)
            $0.cooldown = ms(random.pick([0, 0, 100]))
            $0.quiet = ms(random.pick([0, 0, 0, 50]))
            $0.settle = ms(random.pick([0, 0, 0, 80]))
            ($0.taps, $0.holdTime) = (gesture == .tap ? random.pick([1, 2]) : 1, ms(random.pick([50, 150])))
            $0.once = random.chance(10)
            if random.chance(10) { $0.limit = .init(count: 3, window: random.pick([nil, ms(500)])) }
            if random.chance(20) { $0.ack = random.pick([.forever, .within(ms(200))]) }
            if random.chance(15) { $0.run = nil }
            $0.isDurable = random.chance(25)
            if $0.isDurable && $0.run != nil && random.chance(50) { $0.recover = Command(arguments: ["look"]) }
            if random.chance(10) { $0.onReject = Command(arguments: ["beep"]) }
            if random.chance(10) { $0.setScene = random.pick(Self.scenes) }
            if gesture == .press && random.chance(10) { $0.repeats = .init(after: ms(100), every: ms(60)) }
        }
    }

    /// A `release` needs a `press` beside it, and one that neither queues nor gathers.
    private mutating func mend(_ index: Int) {
        let actions = buttons[index].actions
        let presses = actions.filter { $0.gesture == .press }
        guard presses.isEmpty || presses.contains(where: { $0.whileBusy == .queue || $0.whileBusy == .gather }) else {
            return
        }
        buttons[index].actions.removeAll { $0.gesture == .release }
        if buttons[index].actions.isEmpty { addAction(to: index) }
    }
}
