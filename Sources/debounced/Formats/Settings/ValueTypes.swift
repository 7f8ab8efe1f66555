import GuardInput
import GuardModel
import Support

/// The types that the table of settings names.
enum Types {
    static let text: ValueType<String?> = plain("text", { $0 }) { try $0.string() }
    static let name: ValueType<String> = plain("name", { $0 }) { try $0.name() }
    static let scenes: ValueType<Set<String>?> = plain(
        "names", { $0.map { "[\($0.sorted().joined(separator: ", "))]" } }
    ) {
        try $0.names()
    }
    static let texts: ValueType<[String]> = plain("texts") { try ($0.items ?? [$0]).map { try $0.name() } }
    static let boolean: ValueType<Bool> = plain("boolean", { String($0) }) { try $0.boolean() }
    static let count: ValueType<Int> = plain("count", { String($0) }) { try $0.count() }
    static let duration: ValueType<Interval> = plain("duration", { $0.text }) { try $0.duration() }
    static let bounce: ValueType<Interval> = ValueType(name: "duration", spell: { $0.text }) { node, problems in
        let length = try node.duration()
        guard length > .seconds(5) else { return length }
        guard problems.takesSafestReading else {
            throw Failure("\(length.text) is longer than the limit of 5s; the unit of milliseconds is ms")
        }
        return ButtonSettings.defaultChatter
    }
    static let span: ValueType<Interval> = plain("span", { $0.text }) { try $0.positiveDuration() }
    static let spanOrOff: ValueType<Interval?> = plain("duration", { $0?.text ?? "off" }) {
        try $0.duration() == .zero ? nil : $0.duration()
    }
    static let radius: ValueType<Radius> = plain("radius", spell) { try $0.radius() }
    static let command: ValueType<Command?> = plain("command", { $0.map { _ in "..." } }) {
        Command(arguments: try $0.commandLine())
    }
    static let limit: ValueType<ActionSettings.Limit?> = plain("limit", spell) { try $0.limit() }
    static let ack: ValueType<ActionSettings.Ack?> = plain("ack", spell) { try $0.ack() }
    static let id: ValueType<(UInt16, UInt16)?> = plain("id") { try $0.deviceID() }
    static let rotation: ValueType<Calibration?> = plain("rotation") { try $0.rotation() }
    static let calibration: ValueType<Calibration?> = plain("calibration") { try $0.calibration() }
    static let screenSize: ValueType<ScreenSize?> = plain("pixels") { try $0.screenSize() }
    static let keep: ValueType<Interval> = ValueType(name: "span", spell: { $0.text }) {
        try HistorySettings.keep($0.string(), problems: $1)
    }
    static let bytes: ValueType<Int64> = plain("bytes", { "\($0 / 1_000_000)MB" }) {
        try HistorySettings.size($0.string())
    }
    static let layout: ValueType<any Layout> = plain("name") {
        // A variant's name may have capitals, as in de(T3).
        let name = try $0.name().trimmed
        let layout = name.prefix { $0 != "(" }
        return try (try? XKBLayout(named: layout.lowercased() + name.dropFirst(layout.count)))
            ?? XKBLayout(named: name.lowercased())
    }
    static let triggering: ValueType<(isAllowed: Bool, mayForce: Bool)> = plain("trigger", { String($0.isAllowed) }) {
        if $0.word == "guarded" { return (true, false) }
        guard let isAllowed = try? $0.boolean() else { throw Failure("expected true or false, or guarded") }
        return (isAllowed, true)
    }

    static let terminators: ValueType<Set<UInt16>> = ValueType(name: "keys", read: Mappings.terminators)
    static let ledTarget: ValueType<LED.Target> = ValueType(name: "name", read: Mappings.ledTarget)
    static let environment: ValueType<[String: String]> = ValueType(name: "variables", read: Mappings.environment)
    static let led: ValueType<LED?> = ValueType(name: "led", read: Mappings.led)
    static let repeats: ValueType<ActionSettings.Repeat?> = ValueType(name: "repeat", read: Mappings.repeats)
    static let confirm: ValueType<ActionSettings.Confirm?> = ValueType(
        name: "confirm", spell: { $0.map { "{after: \($0.after.text), within: \($0.within.text)}" } },
        read: Mappings.confirm)
    static let axes: ValueType<DeviceEntry.Axes?> = ValueType(name: "axes", read: Mappings.axes)
    static let wake: ValueType<DeviceEntry.Wake?> = ValueType(name: "wake", read: Mappings.wake)
    static let stuck: ValueType<DeviceEntry.Stuck?> = ValueType(name: "stuck", read: Mappings.stuck)
    static let scanner: ValueType<ScannerSettings?> = ValueType(name: "scanner", read: Mappings.scanner)
    static let keypad: ValueType<ScannerSettings?> = ValueType(name: "scanner", read: Mappings.keypad)

    static func choice<Choice: CaseIterable & RawRepresentable<String> & Sendable>() -> ValueType<Choice> {
        ValueType(name: "choice", words: Choice.allCases.map(\.rawValue), spell: { $0.rawValue }) { node, _ in
            try node.choice()
        }
    }

    /// It is for a field that is nil while nothing has set it.
    static func optional<Value>(_ type: ValueType<Value>) -> ValueType<Value?> {
        ValueType(name: type.name, words: type.words, spell: { $0.flatMap(type.spell) }) { try type.read($0, $1) }
    }

    private static func plain<Value>(
        _ name: String, _ spell: @escaping @Sendable (Value) -> String? = { _ in nil },
        read: @escaping @Sendable (Node) throws -> Value
    ) -> ValueType<Value> {
        ValueType(name: name, spell: spell) { node, _ in try read(node) }
    }

    @Sendable private static func spell(_ radius: Radius) -> String? {
        if case .fraction(let share) = radius { decimal(share * 100, places: 2) + "%" } else { nil }
    }

    @Sendable private static func spell(_ limit: ActionSettings.Limit?) -> String? {
        limit.map { "\($0.count)" + ($0.window.map { "/" + $0.text } ?? "") }
    }

    @Sendable private static func spell(_ ack: ActionSettings.Ack?) -> String? {
        ack.map { if case .within(let limit) = $0 { limit.text } else { "forever" } }
    }
}

extension ButtonSettings {
    var triggering: (isAllowed: Bool, mayForce: Bool) {
        get { (allowsTrigger, allowsForce) }
        set { (allowsTrigger, allowsForce) = newValue }
    }
}

extension DeviceEntry.Conditions {
    var id: (UInt16, UInt16)? {
        get { vendor.flatMap { vendor in product.map { (vendor, $0) } } }
        set {
            vendor = newValue?.0
            product = newValue?.1
        }
    }
}

extension DeviceEntry {
    /// `keypad: false` must not undo a `scanner`.
    var keypad: ScannerSettings? {
        get { scanner?.isTyped == true ? scanner : nil }
        set { scanner = newValue ?? scanner }
    }
}
