import Support

/// Warns of values that are valid, and that were probably not read as they were meant.
struct Misreadings {
    private static let commands: Set<String> = ["run", "on_reject", "recover"]
    /// The settings that take any text, so that no error would show a slip.
    private static let texts: Set<String> = [
        "name", "phys", "uniq", "path", "code", "control", "label", "or_shown", "directory", "group", "scenes",
        "set_scene", "initial_scene",
    ]
    /// Units so small that nobody means thousandths of them.
    private static let smallUnits: [String] = ["ms", "milli", "us", "micro", "px", "kb", "mb"]

    let problems: Problems

    func check(setting name: String, _ node: Node) {
        if Misreadings.commands.contains(name) {
            checkCommand(node)
        } else if Misreadings.texts.contains(name) {
            (node.items ?? [node]).forEach(checkText)
            if name == "scenes" || name == "code", node.unquoted != nil, let text = node.text, text.contains(", ") {
                problems.warn(node.place, "\(text.quoted) is one value, commas and all; put a list in [ ]")
            }
        } else if name == "env" {
            checkVariables(node.pairs ?? [])
        } else {
            checkThousands(node)
        }
    }

    private func checkCommand(_ node: Node) {
        if let end = node.unquoted?.end, end.line > node.place.line {
            let advice = "start with | for a command on each line, or with > if they are one"
            problems.warn(node.place, "these lines are joined into one command; \(advice)")
        }
        guard let items = node.items else { return checkHash(node) }
        items.forEach(checkText)
        let neighbours = Array(zip(items, items.dropFirst()))
        let tight = neighbours.filter { $0.touches($1) }
        // Whoever puts a space after no comma means each as a separator.
        guard tight.count < neighbours.count(where: { $0.unquoted != nil && $1.unquoted != nil }),
            let (first, second) = tight.first
        else { return }
        let whole = "\(first.text ?? ""),\(second.text ?? "")"
        problems.warn(first.place, "the comma makes two arguments of \(whole.quoted); if it is one, put it in quotes")
    }

    private func checkVariables(_ pairs: [Node.Pair]) {
        for (index, pair) in pairs.enumerated() {
            guard let name = pair.key.text else { continue }
            checkText(pair.value)
            if pair.isLoneWord && name.contains(":") {
                problems.warn(pair.key.place, TypingMistakes.missingSpace(in: name))
            } else if index > 0, let cause = TypingMistakes.comma(between: pairs[index - 1], and: pair) {
                problems.warn(pair.key.place, cause)
            } else if Section.action.settings.contains(name) {
                problems.warn(pair.key.place, "\(name) is a variable here, and no setting, because it stands under env")
            }
        }
    }

    private func checkText(_ node: Node) {
        checkHash(node)
        guard node.unquoted != nil, let text = node.text,
            text.first.map(TypingMistakes.typographicQuotes.contains) == true
        else { return }
        problems.warn(node.place, "the typographic quotes of \(text.quoted) are part of the text; use plain \" or '")
    }

    private func checkHash(_ node: Node) {
        guard let unquoted = node.unquoted, unquoted.meetsHash else { return }
        problems.warn(
            unquoted.end,
            "# starts a comment, so the value is only \((node.text ?? "").quoted); put the text in quotes, or a space after the # of a comment"
        )
    }

    /// It is the node, unless the safest reading of `1.000ms` is wanted. A longer guard is the safer one.
    func reading(of node: Node, as name: String) -> Node {
        guard problems.takesSafestReading, !Settings.presses.names().contains(name),
            !Misreadings.commands.contains(name), !Misreadings.texts.contains(name),
            thousands(in: node)?.isLikely == true,
            let text = node.text, !text.lowercased().hasSuffix("px")
        else { return node }
        return Node(content: .scalar(text.filter { $0 != "." }), place: node.place)
    }

    private func checkThousands(_ node: Node) {
        guard let (cause, isLikely) = thousands(in: node) else { return }
        if isLikely { problems.slip(node.place, cause) } else { problems.warn(node.place, cause) }
    }

    /// Nobody ends decimals in a zero or splits a pixel so finely, but `16.667ms` may be meant.
    private func thousands(in node: Node) -> (cause: String, isLikely: Bool)? {
        guard let text = node.text, text.utf8.contains(UInt8(ascii: ".")),
            let amount = text.split(separator: "/").last?.trimmed, let (number, unit) = quantity(amount),
            Misreadings.smallUnits.contains(where: unit.hasPrefix)
        else { return nil }
        let groups = amount.prefix { $0.isNumber || $0 == "." }.split(separator: ".")
        guard groups.count == 2, (1..<1000).contains(number), groups[1].count == 3 else { return nil }
        let read = decimal(number, places: 3) + unit
        let other = groups.joined() + unit
        guard groups[1].hasSuffix("0") || (unit == "px" && number < 10) else {
            return ("\(amount.quoted) is \(read); if the point is a thousands separator, write \(other)", false)
        }
        return ("\(amount.quoted) has a decimal point or a thousands separator; write \(other) or \(read)", true)
    }
}
