import Support

/// Joins a device entry that several files repeat, so that none of those files needs another.
enum RepeatedEntries {
    private static let conditions: Set<String> = ["name", "phys", "uniq", "path", "id", "kind"]

    /// Entries of one name are one if their conditions are the same. What else differs then shows as set twice.
    static func join(in section: Node) -> Node {
        guard let pairs = section.pairs else { return section }
        var joined: [Node.Pair] = []
        var places: [String?: Int] = [:]
        for pair in pairs {
            guard let index = places[pair.key.text], case let first = joined[index],
                first.key.place.file != pair.key.place.file,
                let old = first.value.pairs, let new = pair.value.pairs, conditions(of: old) == conditions(of: new)
            else {
                places[pair.key.text] = places[pair.key.text] ?? joined.count
                joined.append(pair)
                continue
            }
            let known = Set(old.map(\.flowText))
            let settings = old + new.filter { !known.contains($0.flowText) }
            joined[index] = Node.Pair(
                key: first.key, value: Node(content: .mapping(settings), place: first.value.place))
        }
        return Node(content: .mapping(joined), place: section.place)
    }

    private static func conditions(of settings: [Node.Pair]) -> Set<String> {
        Set(settings.filter { conditions.contains($0.key.word ?? "") }.map(\.flowText))
    }
}

extension Node {
    /// It is the same value on one line.
    var flowText: String {
        switch content {
        case .null: "null"
        case .scalar(let text): text.jsonText
        case .sequence(let items): "[" + items.map(\.flowText).joined(separator: ", ") + "]"
        case .mapping(let pairs): "{" + pairs.map(\.flowText).joined(separator: ", ") + "}"
        }
    }
}

extension Node.Pair {
    fileprivate var flowText: String {
        let name = key.text.flatMap { $0.allSatisfy { $0.isLetter || $0 == "_" } ? $0 : nil }
        return "\(name ?? key.flowText): \(value.flowText)"
    }
}
