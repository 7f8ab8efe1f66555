import CEvdev
import GuardCore

/// The names of evdev codes, as libevdev knows them.
enum CodeNames {
    static func name(_ type: UInt16, _ code: UInt16) -> String? {
        libevdev_event_code_get_name(UInt32(type), UInt32(code)).map { String(cString: $0) }
    }

    static func code(_ type: UInt16, named name: String) -> UInt16? {
        guard !name.hasSuffix("_MAX") || name == "KEY_BRIGHTNESS_MAX", name != "KEY_RESERVED" else { return nil }
        return UInt16(exactly: libevdev_event_code_from_name(UInt32(type), name))
    }

    static func names(of type: UInt16) -> [String] {
        (0..<UInt16(clamping: libevdev_event_type_get_max(UInt32(type)))).compactMap { name(type, $0) }
    }

    static func axis(named text: String) throws(Failure) -> UInt16 {
        if let code = code(EventType.absolute, named: text.trimmed.uppercased()) { return code }
        throw Failure("\(text.quoted) is not an axis\(Spelling.hint(for: text, among: names(of: EventType.absolute)))")
    }
}

extension Key {
    /// As the configuration spells it.
    var name: String {
        switch self {
        case .key(let code): CodeNames.name(EventType.key, code) ?? "0x" + String(code, radix: 16)
        }
    }

    init(parsing text: String, problems: Problems) throws(Failure) {
        let name = text.trimmed.uppercased()
        let isHex = name.hasPrefix("0X")
        if name.first?.isNumber == true, let number = UInt64(name.dropFirst(isHex ? 2 : 0), radix: isHex ? 16 : 10) {
            guard number >= 10 || isHex else {
                throw Failure("\(number) is ambiguous, being a digit and a code; write KEY_\(number) for the digit")
            }
            guard (1...UInt64(KeyCode.last)).contains(number) else {
                throw Failure("\(text.quoted) is not a key code, which go up to \(KeyCode.last)")
            }
            self = .key(UInt16(number))
        } else if let code = CodeNames.code(EventType.key, named: name)
            ?? CodeNames.code(EventType.key, named: "KEY_" + name)
        {
            self = .key(code)
        } else {
            let full = name.hasPrefix("KEY_") || name.hasPrefix("BTN_") ? name : "KEY_" + name
            throw Failure(
                "\(text.quoted) is not a key\(problems.hint(for: full, among: CodeNames.names(of: EventType.key)))")
        }
    }
}
