import Support

/// A mapping of settings. Making one reports those that are unknown or repeated.
struct Fields {
    let problems: Problems
    private var pairs: [String: Node.Pair] = [:]

    /// `owner` completes "a setting of ...".
    init(_ node: Node, of owner: String, allowed: [String], problems: Problems) {
        self.problems = problems
        guard node.pairs != nil || node.isNull else {
            problems.error(node.place, "expected the settings of \(owner), written as name: value")
            return
        }
        for pair in node.pairs ?? [] {
            let name = pair.key.text?.trimmed.lowercased() ?? ""
            if !allowed.contains(name) {
                problems.error(pair.key.place, complaint(about: name, of: owner, allowed: allowed))
            } else if let first = pairs[name] {
                problems.error(pair.key.place, "\(name) is set twice; it is also at \(first.key.place)")
            } else {
                pairs[name] = pair
            }
        }
    }

    subscript(name: String) -> Node? { pairs[name]?.value }

    func has(_ name: String) -> Bool { pairs[name] != nil }

    func place(of name: String) -> Place? { pairs[name]?.key.place }

    /// Of those that are present.
    func places(of names: [String]) -> [(name: String, place: Place)] {
        names.compactMap { name in place(of: name).map { (name, $0) } }
    }

    /// Nil if the setting is absent, or wrong and reported.
    func value<Value>(_ name: String, _ convert: (Node) throws -> Value) -> Value? {
        guard let node = self[name] else { return nil }
        return problems.checking(node) { node in
            do { return try convert(node) } catch let failure as Failure {
                throw Failure("\(name): \(failure.message)")
            }
        }
    }

    /// Reports each of these settings that is present, as "NAME reason".
    func refuse(_ names: [String], _ reason: @autoclosure () -> String) {
        for (name, place) in places(of: names) { problems.error(place, "\(name) \(reason())") }
    }

    private func complaint(about name: String, of owner: String, allowed: [String]) -> String {
        if name == "debounce" || name == "throttle" {
            return """
                \(name) is not a setting, because it means several things: chatter ignores a switch's bounce, \
                cooldown takes the first press and then none for a while, quiet takes the first and then none until \
                the presses stop, and settle takes the last once they stop
                """
        }
        let hint = Vocabulary.all.contains(name) ? "" : problems.hint(for: name, among: allowed)
        let help = hint.isEmpty ? "; it may hold \(alternatives(allowed))" : hint
        let home = Vocabulary.home(of: name).map { ". It belongs to \($0)" } ?? ""
        return "\(name.quoted) is not a setting of \(owner)\(help)\(home)"
    }
}

extension Node {
    /// The pairs of a mapping whose keys the user chose. Repeated and empty names are reported.
    func named(_ noun: String, problems: Problems) -> [(name: String, place: Place, value: Node)] {
        if pairs == nil && !isNull { problems.error(place, "expected each \(noun) by name, written as name: ...") }
        var places: [String: Place] = [:]
        return (pairs ?? []).compactMap { pair in
            guard let name = problems.checking(pair.key, { try $0.name() }) else { return nil }
            if let first = places[name] {
                problems.error(pair.key.place, "the \(noun) \(name.quoted) is set twice; it is also at \(first)")
                return nil
            }
            places[name] = pair.key.place
            return (name, pair.key.place, pair.value)
        }
    }
}
