import Support

/// Words for the slips of typing that make text mean something else to YAML.
package enum TypingMistakes {
    package static let typographicQuotes: String = "“”„‘’‚«»"

    static func missingSpace(in text: String) -> String {
        "a space is missing after the colon of \((text.prefix { $0 != ":" } + ":").trimmed.quoted)"
    }

    /// For text that stands where `name: value` belongs.
    static func missingColon(in text: String) -> String {
        if text.hasPrefix("//") || text.hasPrefix(";") { return "a comment starts with #" }
        return switch text.first(where: { ":：=".contains($0) }) {
        case ":": missingSpace(in: text)
        case "：": "\(text.quoted) has a full-width colon; write a plain colon and a space"
        case "=": "\(text.quoted) has = where a colon and a space belong"
        default: "a colon is missing in \(text.quoted); a setting is written as name: value"
        }
    }

    /// For a word between braces that has no colon, and the pair before it.
    static func comma(between first: Node.Pair, and second: Node.Pair) -> String? {
        guard second.isLoneWord, first.value.unquoted != nil, let name = first.key.text, let head = first.value.text,
            let tail = second.key.text
        else { return nil }
        let whole = head + (first.value.touches(second.key) ? "," : ", ") + tail
        if Double(head) != nil, let cause = commaInNumber(whole) { return "\(name): \(cause)" }
        let list = ["key", "code", "scenes", "until"].contains(name) ? "a list in [ ], or " : ""
        return "between braces, the comma ends \(name) before \(tail.quoted); put \(list)the whole value in quotes"
    }

    /// What lies behind the refusal of a value, to be added to its message.
    static func note(on node: Node) -> String {
        guard let unquoted = node.unquoted else { return "" }
        guard let text = node.text else {
            return unquoted.meetsHash ? "; # starts a comment, unless it is in quotes" : ""
        }
        if text.first.map(typographicQuotes.contains) == true { return "; its quotes are typographic, and not plain" }
        if unquoted.end.line > node.place.line { return "; the line below is indented further, and so continues it" }
        if text.contains(" //") || text.contains(" ;") { return "; a comment starts with #" }
        if let last = text.last, text.count > 1, ",;".contains(last) { return "; remove the \(last) at its end" }
        return ""
    }
}
