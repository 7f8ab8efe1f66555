import GuardInput
import GuardModel
import Support

extension Key {
    /// It is as the configuration spells it.
    package var name: String {
        func name(_ type: UInt16, _ code: UInt16, _ direction: Direction? = nil) -> String {
            (CodeNames.name(type, code) ?? "0x" + String(code, radix: 16))
                + (direction.map { $0 == .plus ? "+" : "-" } ?? "")
        }
        return switch self {
        case .key(let code): name(EventType.key, code)
        case .code: "a code"
        case .toggle(let code): name(EventType.toggle, code)
        case .axis(let code, let direction): name(EventType.absolute, code, direction)
        case .step(let code, let direction): name(EventType.relative, code, direction)
        }
    }

    /// Takes a name in capitals.
    init(named name: String, problems: Problems) throws(Failure) {
        func code(_ type: UInt16, _ name: String, noun: String) throws(Failure) -> UInt16 {
            if let code = CodeNames.code(type, named: name) { return code }
            let hint = problems.hint(for: name, among: CodeNames.names(of: type))
            throw Failure("\(name.quoted) is not \(noun)\(hint)")
        }
        if Key.needsDirection(name) {
            guard let direction: Direction = name.hasSuffix("+") ? .plus : name.hasSuffix("-") ? .minus : nil else {
                throw Failure("\(name.quoted) needs a direction: + or - after it")
            }
            let axis = name.dropLast().trimmed
            self =
                name.hasPrefix("ABS_")
                ? .axis(try code(EventType.absolute, axis, noun: "an axis"), direction)
                : .step(try code(EventType.relative, axis, noun: "a wheel or dial"), direction)
        } else if name.hasPrefix("SW_") {
            self = .toggle(try code(EventType.toggle, name, noun: "a switch"))
        } else if let number = try Key.number(in: name) {
            self = .key(number)
        } else {
            guard let code = KeyWords.code(for: name) else {
                throw Failure("\(name.quoted) is not a key\(problems.givesHints ? KeyWords.hint(for: name) : "")")
            }
            self = .key(code)
        }
    }

    fileprivate static func needsDirection(_ name: String) -> Bool { name.hasPrefix("ABS_") || name.hasPrefix("REL_") }

    private static func number(in name: String) throws(Failure) -> UInt16? {
        let isHex = name.hasPrefix("0X")
        guard name.first?.isNumber == true, let number = UInt64(name.dropFirst(isHex ? 2 : 0), radix: isHex ? 16 : 10)
        else { return nil }
        guard number >= 10 || isHex else {
            throw Failure("\(number) is ambiguous, being a digit and a code; write KEY_\(number) for the digit")
        }
        guard (1...UInt64(KeyCode.last)).contains(number) else {
            throw Failure("\(name.quoted) is not a key code, which go up to \(KeyCode.last)")
        }
        return UInt16(number)
    }
}

extension Binding {
    /// Reads a key or a chord, as one binding for each choice of sides.
    /// The first `+` after an axis is its direction: `ABS_X++BTN_A`.
    static func all(parsing text: String, device: String?, problems: Problems) throws(Failure) -> [Binding] {
        var names = [""]
        for character in text.uppercased() where !character.isWhitespace || character == " " {
            let name = names[names.count - 1]
            let awaitsDirection =
                character == "+" && Key.needsDirection(name.trimmed) && !name.contains { "+-".contains($0) }
            if character == "+" && !awaitsDirection {
                names.append("")
            } else {
                names[names.count - 1].append(character)
            }
            guard names.count <= 16 else { throw Failure("a chord may have no more than the limit of 16 keys") }
        }
        names = names.flatMap { KeyWords.partsOfHyphenatedChord($0.trimmed) }
        let twins = names.compactMap { KeyWords.eitherSide[$0.trimmed] }.flatMap { $0 }.map(Key.key)
        guard Set(twins).count == twins.count else { throw Failure("the chord \(text.quoted) names a key twice") }
        var chords: [[Key]] = [[]]
        for name in names.map(\.trimmed) {
            let choices =
                if let sides = KeyWords.eitherSide[name] { sides.map(Key.key) } else {
                    [try Key(named: name, problems: problems)]
                }
            chords = chords.flatMap { chord in choices.map { chord + [$0] } }
        }
        return try chords.map { keys throws(Failure) in
            guard Set(keys).count == keys.count else { throw Failure("the chord \(text.quoted) names a key twice") }
            guard keys.count(where: \.isStep) <= 1 else {
                throw Failure("two steps of a wheel are never down together")
            }
            var binding = Binding(keys.count == 1 ? .key(keys[0]) : .chord(keys.sorted()), device: device)
            binding.twins = twins
            return binding
        }
    }
}
