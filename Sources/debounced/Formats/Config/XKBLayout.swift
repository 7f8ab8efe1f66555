import CXKB
import GuardModel
import Support

/// A layout that libxkbcommon has compiled. It is loaded only for a scanner, and only its spellers use it afterwards.
final class XKBLayout: Layout, @unchecked Sendable {
    let name: String
    fileprivate let keymap: OpaquePointer
    /// It is for dead keys. It is nil where the system has no such table.
    fileprivate let compositions: OpaquePointer?

    /// Takes `de`, or `de(nodeadkeys)`.
    init(named name: String) throws(Failure) {
        let context = xkb_context_new(XKB_CONTEXT_NO_ENVIRONMENT_NAMES)
        defer { xkb_context_unref(context) }
        guard let context else { throw Failure("no keyboard layouts are installed; install xkb-data") }
        xkb_context_set_log_level(context, XKB_LOG_LEVEL_CRITICAL)
        let isName =
            !name.isEmpty && name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "_-()".contains($0)) }
        let keymap = name.withCString { layout in
            var names = xkb_rule_names(rules: nil, model: nil, layout: layout, variant: nil, options: nil)
            return isName ? xkb_keymap_new_from_names(context, &names, XKB_KEYMAP_COMPILE_NO_FLAGS) : nil
        }
        guard let keymap else {
            throw Failure("\(name.quoted) is not an XKB layout, such as us, gb, fr or de(nodeadkeys)")
        }
        self.name = name
        self.keymap = keymap
        compositions = xkb_compose_table_new_from_locale(context, "en_US.UTF-8", XKB_COMPOSE_COMPILE_NO_FLAGS)
    }

    deinit {
        xkb_keymap_unref(keymap)
        xkb_compose_table_unref(compositions)
    }

    func makeSpeller() -> any Speller { XKBSpeller(self) }
}

private final class XKBSpeller: Speller {
    /// XKB's key numbers are evdev's plus this.
    private static let offset: UInt32 = 8
    private static let numLock: UInt16 = 69
    private static let capsLock: UInt16 = 58
    private static let leftAlt: UInt16 = 56
    private static let rightBrace: UInt16 = 27
    /// They are listed by their digits.
    private static let keypad: [UInt16] = [82, 79, 80, 81, 75, 76, 77, 71, 72, 73]

    /// It must outlive the states.
    private let layout: XKBLayout
    private let state: OpaquePointer?
    private let composing: OpaquePointer?
    private var deadKey: UInt32 = 0
    /// These were typed on the keypad since Alt went down. It is nil while Alt is up.
    private var altDigits: String?

    init(_ layout: XKBLayout) {
        self.layout = layout
        state = xkb_state_new(layout.keymap)
        composing = layout.compositions.flatMap { xkb_compose_state_new($0, XKB_COMPOSE_STATE_NO_FLAGS) }
        // A scanner that uses the keypad means its digits, so Num Lock stays on.
        toggle(XKBSpeller.numLock)
    }

    deinit {
        xkb_state_unref(state)
        xkb_compose_state_unref(composing)
    }

    func keyWentDown(_ code: UInt16) -> String {
        guard let state, code != XKBSpeller.numLock else { return "" }
        let key = UInt32(code) + XKBSpeller.offset
        defer { xkb_state_update_key(state, key, XKB_KEY_DOWN) }
        if code == XKBSpeller.leftAlt { altDigits = "" }
        if let digits = altDigits, let digit = XKBSpeller.keypad.firstIndex(of: code) {
            altDigits = String((digits + String(digit)).prefix(8))
            return ""
        }
        // GS1's separator is Ctrl+] on a US keyboard, and scanners press that key whatever the layout is.
        if code == XKBSpeller.rightBrace && isActive(XKB_MOD_NAME_CTRL, XKB_STATE_MODS_EFFECTIVE) { return "\u{1d}" }
        let symbol = xkb_state_key_get_one_sym(state, key)
        let plain = XKBSpeller.text { xkb_state_key_get_utf8(state, key, $0, $1) }
        guard let composing, xkb_compose_state_feed(composing, symbol) == XKB_COMPOSE_FEED_ACCEPTED else {
            return plain
        }
        switch xkb_compose_state_get_status(composing) {
        case XKB_COMPOSE_COMPOSING:
            deadKey = symbol
            return ""
        case XKB_COMPOSE_COMPOSED: return XKBSpeller.text { xkb_compose_state_get_utf8(composing, $0, $1) }
        case XKB_COMPOSE_CANCELLED:
            // The accent fits no letter, so it stands by itself, as it does before a space.
            for symbol in [deadKey, UInt32(XKB_KEY_space)] { xkb_compose_state_feed(composing, symbol) }
            return XKBSpeller.text { xkb_compose_state_get_utf8(composing, $0, $1) } + plain
        default: return plain
        }
    }

    func codeEnded() { composing.map(xkb_compose_state_reset) }

    func keyCameUp(_ code: UInt16) -> String {
        guard let state, code != XKBSpeller.numLock else { return "" }
        xkb_state_update_key(state, UInt32(code) + XKBSpeller.offset, XKB_KEY_UP)
        return code == XKBSpeller.leftAlt ? XKBSpeller.character(ofAltCode: altDigits.take() ?? "") : ""
    }

    func setCapsLock(_ isOn: Bool) {
        if isOn != isActive(XKB_MOD_NAME_CAPS, XKB_STATE_MODS_LOCKED) { toggle(XKBSpeller.capsLock) }
    }

    private func isActive(_ modifier: String, _ part: xkb_state_component) -> Bool {
        state != nil && xkb_state_mod_name_is_active(state, modifier, part) > 0
    }

    private func toggle(_ lock: UInt16) {
        for direction in [XKB_KEY_DOWN, XKB_KEY_UP] where state != nil {
            xkb_state_update_key(state, UInt32(lock) + XKBSpeller.offset, direction)
        }
    }

    /// Windows reads a number with a leading zero in its own code page, and any other in that of DOS.
    private static func character(ofAltCode digits: String) -> String {
        guard let number = UInt32(digits), number > 0, let scalar = Unicode.Scalar(number) else { return "" }
        guard let byte = UInt8(exactly: number), byte > 127 else { return number == 13 ? "\n" : String(scalar) }
        return String(byte: byte, in: digits.hasPrefix("0") ? "CP1252" : "CP437") ?? String(scalar)
    }

    private static func text(_ write: (UnsafeMutablePointer<CChar>, Int) -> Int32) -> String {
        var bytes = [CChar](repeating: 0, count: 32)
        _ = write(&bytes, 32)
        let text = String(decoding: bytes.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) }, as: UTF8.self)
        return text == "\r" ? "\n" : text
    }
}
