import Support

/// A name that its mapping may not hold.
struct UnknownSetting {
    /// What other programs call our settings.
    private static let synonyms: [String: String] = [
        "command": "run", "cmd": "run", "exec": "run", "script": "run", "shell": "run", "environment": "env",
        "cwd": "directory", "left": "x", "top": "y", "type": "kind", "rotation": "rotate", "resolution": "size",
        "interval": "every", "area": "region", "keycode": "key",
    ]

    /// What people look for in a button, and is done in another way.
    private static let detours: [String: String] = [
        "hold": "write gesture: hold, and the time as after",
        "gpio": "a gpio-key overlay makes a key of a pin, as raspberry-pi.md shows",
    ]

    let pair: Node.Pair
    let previous: Node.Pair?
    /// Completes "a setting of ...".
    let owner: String
    let allowed: [String]

    /// Also returns the setting that the slip concerns, where that is clear.
    func explain(withHints: Bool) -> (cause: String, meant: String?) {
        let name = pair.key.word ?? ""
        let head = String(name.prefix { $0.isLetter || $0 == "_" })
        if allowed.contains(head), pair.isLoneWord || name.dropFirst(head.count).hasPrefix(":") {
            return (TypingMistakes.missingColon(in: pair.key.text ?? ""), head)
        }
        if let previous, let cause = TypingMistakes.comma(between: previous, and: pair) {
            return (cause, previous.key.word)
        }
        if name == "debounce" || name == "throttle" {
            let cause = """
                \(name) is not a setting, because it means several things: chatter ignores a switch's bounce, \
                cooldown takes the first press and then none for a while, quiet takes the first and then none until \
                the presses stop, and settle takes the last once they stop
                """
            return (cause, nil)
        }
        if allowed.contains("gesture"), let advice = UnknownSetting.detours[name] {
            return ("\(name) is not a setting; \(advice)", nil)
        }
        let synonym = UnknownSetting.synonyms[name].flatMap { allowed.contains($0) ? $0 : nil }
        let isSearched = withHints && Section.home(of: name) == nil
        let meant = synonym ?? (isSearched ? Spelling.nearest(to: name, among: allowed) : nil)
        let help =
            meant.map { "; did you mean \($0.quoted)?" } ?? indentation ?? "; it may hold \(alternatives(allowed))"
        let home = Section.home(of: name).map { ". It belongs to \($0)" } ?? ""
        return ("\(name.quoted) is not a setting of \(owner)\(help)\(home)\(TypingMistakes.note(on: pair.key))", meant)
    }

    private var indentation: String? {
        if let previous, previous.value.isNull, previous.key.place.line < pair.key.place.line {
            return "; if it belongs under \((previous.key.text ?? "").quoted), indent it further"
        }
        let isButton = pair.value.pairs?.contains { ["key", "region", "code"].contains($0.key.word) } == true
        return isButton ? "; if it is a button, indent it by one level under buttons" : nil
    }
}
