import Support

/// A mapping of settings. Making one reports those that are unknown or repeated.
struct Fields {
    let problems: Problems
    private var pairs: [String: Node.Pair] = [:]
    /// The settings that an error is about already, so that their absence or their value needs no second one.
    private var explained: Set<String> = []

    init(_ node: Node, of section: Section, problems: Problems) {
        let owner = section.owner
        let allowed = section.settings
        self.problems = problems
        guard node.pairs != nil || node.isNull else {
            let plain = "expected the settings of \(owner), written as name: value"
            problems.error(node.place, node.shapeSlip ?? plain)
            explained = Set(allowed)
            return
        }
        var previous: Node.Pair?
        for pair in node.pairs ?? [] {
            defer { previous = pair }
            let name = pair.key.word ?? ""
            if !allowed.contains(name) {
                let (cause, meant) = UnknownSetting(pair: pair, previous: previous, owner: owner, allowed: allowed)
                    .explain(withHints: problems.givesHints)
                problems.error(pair.key.place, cause)
                if let meant { explained.insert(meant) }
            } else if let first = pairs[name] {
                problems.error(pair.key.place, "\(name) is set twice; it is also at \(first.key.place)")
            } else {
                let misreadings = Misreadings(problems: problems)
                misreadings.check(setting: name, pair.value)
                pairs[name] = Node.Pair(key: pair.key, value: misreadings.reading(of: pair.value, as: name))
            }
        }
    }

    subscript(name: String) -> Node? { pairs[name]?.value }

    func has(_ name: String) -> Bool { pairs[name] != nil }

    /// Whether it is absent, and no error has said why.
    func lacks(_ name: String) -> Bool { !has(name) && !explained.contains(name) }

    func place(of name: String) -> Place? { pairs[name]?.key.place }

    /// Of those that are present.
    func places(of names: [String]) -> [(name: String, place: Place)] {
        names.compactMap { name in place(of: name).map { (name, $0) } }
    }

    /// It returns nil if the setting is absent, or wrong and reported.
    func value<Value>(_ name: String, _ convert: (Node) throws -> Value) -> Value? {
        guard let node = self[name], !explained.contains(name) else { return nil }
        return problems.checking(node) { node in
            do { return try convert(node) } catch let failure as Failure {
                throw Failure("\(name): \(failure.message)")
            }
        }
    }

    func changes<Target>(by rows: [Setting<Target>]) -> [String: Setting<Target>.Change] {
        rows.reduce(into: [:]) { changes, row in changes[row.name] = value(row.name) { try row.read($0, problems) } }
    }

    func applying<Target>(_ rows: [Setting<Target>], to blank: Target) -> Target {
        rows.reduce(into: blank) { target, row in value(row.name) { try row.read($0, problems) }?(&target) }
    }

    /// Reports each of these settings that is present, as "NAME reason".
    func refuse(_ names: [String], _ reason: @autoclosure () -> String) {
        for (name, place) in places(of: names) { problems.error(place, "\(name) \(reason())") }
    }
}

extension Node {
    /// Why this may be text or a list, where a mapping belongs.
    fileprivate var shapeSlip: String? {
        if items?.first?.pairs != nil, items?.first?.place.column == place.column + 2 {
            return "a - starts a list, and this is none; remove it, and write name: value"
        }
        guard unquoted != nil, let text, text.first?.isLetter == true, text.contains(where: ":：=".contains) else {
            return nil
        }
        return TypingMistakes.missingColon(in: text)
    }

    /// The pairs of a mapping whose keys the user chose. Repeated and empty names are reported.
    func named(_ noun: String, holding settings: [String] = [], problems: Problems) -> [(
        name: String, place: Place, value: Node
    )] {
        if pairs == nil && !isNull {
            problems.error(place, shapeSlip ?? "expected each \(noun) by name, written as name: ...")
        }
        var places: [String: Place] = [:]
        return (pairs ?? []).compactMap { pair in
            guard let name = problems.checking(pair.key, { try $0.name() }) else { return nil }
            if !settings.isEmpty && pair.value.pairs == nil && !pair.value.isNull {
                if name.contains(":{") {
                    problems.error(pair.key.place, TypingMistakes.missingSpace(in: name))
                    return nil
                } else if settings.contains(name.lowercased()) {
                    let cause = "\(name) is a setting, and stands where a name belongs"
                    problems.error(pair.key.place, "\(cause); indent it under the name of its \(noun)")
                    return nil
                }
            }
            if let first = places[name] {
                problems.error(pair.key.place, "the \(noun) \(name.quoted) is set twice; it is also at \(first)")
                return nil
            }
            places[name] = pair.key.place
            return (name, pair.key.place, pair.value)
        }
    }
}
