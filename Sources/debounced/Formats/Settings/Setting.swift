import GuardModel

/// A kind of mapping in the configuration.
package enum Section: String, CaseIterable, Encodable, Sendable {
    case top, device, defaults, group, button, action, input
    case region, control, `repeat`, confirm, led, axes, wake, stuck, scanner, idle, history

    private static let names: [Section: [String]] = Settings.all.reduce(into: [:]) { names, setting in
        for place in setting.places { names[place, default: []].append(setting.name) }
    }

    /// It may hold these.
    package var settings: [String] { Section.names[self] ?? [] }

    /// It completes "a setting of ...".
    var owner: String {
        switch self {
        case .top: "the file"
        case .device, .button, .region, .control, .group: "a " + rawValue
        case .action, .input: "an " + rawValue
        case .led: "an LED"
        default: rawValue
        }
    }

    static func home(of setting: String) -> String? {
        [Section.button, .device, .top].first { $0.settings.contains(setting) }
            .map { $0 == .top ? "the top level" : $0.owner }
    }
}

/// What the manual and the schema say of a setting.
package struct SettingFacts: Encodable, Sendable {
    let name: String
    /// The schema has a definition of this name.
    let type: String
    /// These are the fixed words that it takes.
    var words: [String]?
    var places: [Section]
    /// Writing this value is the same as leaving the setting out.
    var `default`: String?
    /// It says in words what leaving it out means, where no value does.
    let unset: String?
    let link: String
    let meaning: String

    init(
        _ name: String, type: String, in places: [Section] = [], default: String? = nil, unset: String? = nil,
        see link: String, _ meaning: String
    ) {
        self.name = name
        self.type = type
        self.places = places
        self.default = `default`
        self.unset = unset
        self.link = link
        self.meaning = meaning
    }
}

/// How one kind of value is read and written.
struct ValueType<Value>: Sendable {
    let name: String
    var words: [String]?
    var spell: @Sendable (Value) -> String? = { _ in nil }
    let read: @Sendable (Node, Problems) throws -> Value
}

/// One row of the table of settings, which fills one field of a `Target`.
struct Setting<Target>: Sendable {
    typealias Change = (inout Target) -> Void

    var facts: SettingFacts
    /// `why` names the setting as the cause of these.
    let reasons: [Reason]
    let read: @Sendable (Node, Problems) throws -> Change
    let spell: @Sendable (Target) -> String?
    let isCause: @Sendable (Target) -> Bool

    var name: String { facts.name }

    init<Value>(
        _ name: String, _ type: ValueType<Value>, _ field: WritableKeyPath<Target, Value> & Sendable,
        in places: [Section] = [], default: String? = nil, unset: String? = nil, gives reasons: [Reason] = [],
        if isCause: @escaping @Sendable (Target) -> Bool = { _ in true }, see link: String, _ meaning: String
    ) {
        facts = SettingFacts(name, type: type.name, in: places, default: `default`, unset: unset, see: link, meaning)
        facts.words = type.words
        self.reasons = reasons
        self.isCause = isCause
        spell = { type.spell($0[keyPath: field]) }
        read = { node, problems in
            let value = try type.read(node, problems)
            return { $0[keyPath: field] = value }
        }
    }
}

extension Array {
    /// Puts there each row that names no places of its own.
    func placed<Target>(in places: Section...) -> Self where Element == Setting<Target> {
        map { row in
            var row = row
            if row.facts.places.isEmpty { row.facts.places = places }
            return row
        }
    }

    /// Each row's default is what its field holds in a value that nothing has set.
    func facts<Target>(of blank: Target?) -> [SettingFacts] where Element == Setting<Target> {
        map { row in
            var facts = row.facts
            if facts.unset == nil { facts.default = facts.default ?? blank.flatMap(row.spell) }
            return facts
        }
    }

    func names<Target>() -> [String] where Element == Setting<Target> { map(\.name) }
}
