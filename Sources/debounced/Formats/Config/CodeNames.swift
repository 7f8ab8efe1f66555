import CEvdev
import GuardInput
import Support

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
