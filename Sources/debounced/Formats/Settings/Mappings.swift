import GuardInput
import GuardModel
import Support

/// Reads the values that hold settings of their own, or whose errors need hints.
enum Mappings {
    /// Faster repeats would do nothing but keep the daemon busy.
    private static let shortestBeat: Interval = .milliseconds(1)

    @Sendable static func repeats(_ node: Node, problems: Problems) -> ActionSettings.Repeat? {
        let fields = Fields(node, of: .repeat, problems: problems)
        if node.text != nil || fields.lacks("every") {
            problems.error(node.place, "repeat needs every, as in {after: 400ms, every: 100ms}")
        }
        var repeats = fields.applying(Settings.repeats, to: ActionSettings.Repeat(after: .zero, every: shortestBeat))
        if repeats.every < shortestBeat { fields.refuse(["every"], "is shorter than the limit of 1ms") }
        if repeats.after == .zero { repeats.after = repeats.every }
        return repeats
    }

    @Sendable static func confirm(_ node: Node, problems: Problems) throws -> ActionSettings.Confirm? {
        guard node.pairs != nil else {
            return try node.isOn(orElse: "times such as {after: 700ms, within: 5s}") ? ActionSettings.Confirm() : nil
        }
        let confirm = Fields(node, of: .confirm, problems: problems).applying(Settings.confirm, to: .init())
        guard confirm.after < confirm.within else {
            throw Failure(
                "nothing could confirm: after (\(confirm.after.text)) must be less than within (\(confirm.within.text))"
            )
        }
        return confirm
    }

    @Sendable static func led(_ node: Node, problems: Problems) throws -> LED? {
        guard node.text == nil else { return LED(target: try ledTarget(node, problems: problems)) }
        let fields = Fields(node, of: .led, problems: problems)
        if fields.lacks("name") { problems.error(node.place, "led needs a name, as in {name: LED_SCROLLL}") }
        return fields.applying(Settings.led, to: LED(target: .system("")))
    }

    @Sendable static func ledTarget(_ node: Node, problems: Problems) throws -> LED.Target {
        let text = try node.name()
        if let code = CodeNames.code(EventType.led, named: text.uppercased()) { return .onDevice(code) }
        if text.hasPrefix("LED_") {
            throw Failure(
                "\(text.quoted) is not an LED\(problems.hint(for: text, among: CodeNames.names(of: EventType.led)))")
        }
        let name = Files.name(of: text)
        guard [name, LED.folder + "/" + name].contains(text), !name.hasPrefix("."), !name.contains("/") else {
            throw Failure("expected a device's LED, such as LED_SCROLLL, or a name under \(LED.folder)")
        }
        return .system(name)
    }

    @Sendable static func environment(_ node: Node, problems: Problems) -> [String: String] {
        var environment: [String: String] = [:]
        for (name, place, value) in node.named("variable", problems: problems) {
            if name.utf8.contains(UInt8(ascii: "=")) {
                problems.error(place, "write a variable as NAME: value, with no =")
            }
            if Command.factNames.contains(name) { problems.error(place, "\(name) is set by the daemon") }
            environment[name] = value.isNull ? "" : problems.checking(value) { try $0.string() }
        }
        return environment
    }

    @Sendable static func wake(_ node: Node, problems: Problems) -> DeviceEntry.Wake? {
        let fields = Fields(node, of: .wake, problems: problems)
        var wake = fields.applying(Settings.wake, to: DeviceEntry.Wake())
        fields.completeOwn(&wake.run)
        return wake
    }

    @Sendable static func stuck(_ node: Node, problems: Problems) throws -> DeviceEntry.Stuck? {
        guard node.text == nil else { return try Types.spanOrOff.read(node, problems).map { .init(after: $0) } }
        let fields = Fields(node, of: .stuck, problems: problems)
        if !fields.has("after") { problems.error(node.place, "stuck needs after, as in {after: 30s}") }
        var stuck = fields.applying(Settings.stuck, to: DeviceEntry.Stuck(after: .zero))
        fields.completeOwn(&stuck.run)
        return stuck
    }

    static func idle(_ node: Node, problems: Problems) -> IdleSettings {
        let fields = Fields(node, of: .idle, problems: problems)
        if node.text == nil && !fields.has("after") {
            problems.error(node.place, "idle needs after, as in {after: 60s, set_scene: home}")
        }
        var idle = fields.applying(Settings.idle, to: IdleSettings(after: .zero))
        fields.completeOwn(&idle.run)
        return idle
    }

    @Sendable static func axes(_ node: Node, problems: Problems) -> DeviceEntry.Axes? {
        let fields = Fields(node, of: .axes, problems: problems)
        if !fields.has("x") || !fields.has("y") { problems.error(node.place, "axes needs both x and y") }
        let codes = Section.axes.settings.compactMap { fields.value($0) { try CodeNames.axis(named: $0.string()) } }
        guard codes.count == 2 else { return nil }
        if codes[0] == codes[1] { problems.error(node.place, "axes: x and y must differ") }
        return DeviceEntry.Axes(x: codes[0], y: codes[1])
    }

    @Sendable static func scanner(_ node: Node, problems: Problems) throws -> ScannerSettings? {
        try reader(node, problems: problems) { _ in }
    }

    @Sendable static func keypad(_ node: Node, problems: Problems) throws -> ScannerSettings? {
        try reader(node, problems: problems) {
            $0.isTyped = true
            $0.gap = .seconds(5)
            $0.terminators = [28, 96]
        }
    }

    private static func reader(_ node: Node, problems: Problems, prepare: (inout ScannerSettings) -> Void) throws
        -> ScannerSettings?
    {
        guard try node.text == nil || node.isOn(orElse: "settings such as {layout: de}") else { return nil }
        var plain = ScannerSettings(layout: try XKBLayout(named: "us"))
        prepare(&plain)
        return node.text == nil
            ? Fields(node, of: .scanner, problems: problems).applying(Settings.scanner, to: plain) : plain
    }

    @Sendable static func terminators(_ node: Node, problems: Problems) throws -> Set<UInt16> {
        guard node.word != "gap" else { return [] }
        return Set(
            try node.names().map { name in
                guard case .key(let code) = try Key(named: name.trimmed.uppercased(), problems: problems),
                    code < KeyCode.firstButton
                else { throw Failure("expected a keyboard's key, such as KEY_ENTER, or gap") }
                return code
            })
    }
}

extension LED {
    package static let folder: String = "/sys/class/leds"
}

extension Command {
    /// The daemon sets these variables.
    package static let factNames: [String] = [
        "BUTTON", "ACTION", "DEVICE", "INSTANCE", "SEQ", "COUNT", "REASON", "CODE", "STATE",
    ].map { "DEBOUNCED_" + $0 }
}
