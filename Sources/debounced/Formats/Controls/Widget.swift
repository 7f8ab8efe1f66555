import GuardModel
import Support

/// Something on the screen, with its label. It never leaves the helper, but for the output of `debounced controls`.
package struct Widget: Codable, Equatable, Sendable {
    /// These only show something. A page may still handle a tap on one.
    private static let passiveRoles: Set<String> = ["text", "heading", "image", "dialog"]
    private static let namedKeys: Set<String> = ["space", "spacebar", "space bar", "backspace", "back space", "bksp"]

    package let role: String
    package let label: String
    package var id: String?
    package let area: Rectangle
    /// It is nil unless the app has greyed it out.
    package var disabled: Bool?

    package init(role: String, label: String, id: String?, area: Rectangle) {
        self.role = role
        self.label = label.tidied
        self.id = id
        self.area = area
    }

    package var isControl: Bool { !Widget.passiveRoles.contains(role) }
    package var isDialog: Bool { role == "dialog" }

    /// People press it twice on purpose. A picture, such as an emoji or a cross that closes, is no sign.
    package var isKey: Bool {
        if role == "spin button" || Widget.namedKeys.contains(label.lowercased()) { return true }
        // A telephone's keypad has letters under each digit.
        let letters = label.dropFirst().filter { !$0.isWhitespace }
        if label.first?.isNumber == true
            && ["ABC", "DEF", "GHI", "JKL", "MNO", "PQRS", "TUV", "WXYZ"].contains(letters)
        {
            return true
        }
        guard label.count == 1, let sign = label.first else { return label == "00" || label == "000" }
        return sign.isLetter || sign.isNumber || sign.isASCII || sign.isCurrencySymbol || "−–⌫␣␠⎵".contains(sign)
    }

    package func matches(_ pattern: ControlPattern) -> Bool {
        // The accessibility bus and its tools call a button so.
        let role = pattern.role.map { $0.lowercased() == "push button" ? "button" : $0 }
        return [(pattern.label, label), (role, self.role), (pattern.id, id ?? "")].allSatisfy { glob, text in
            glob.map(text.fits) ?? true
        }
    }

    /// It is all that the daemon may know. Swift's hashes have another key in each process.
    package func control(matching patterns: [ControlPattern]) -> Control {
        // Some apps make up new ids each time that they draw.
        let identity = [role, label.isEmpty ? id ?? "" : label].hashValue
        return Control(
            identity: UInt32(truncatingIfNeeded: identity), area: area, isKey: isKey, matches: patterns.filter(matches))
    }
}
