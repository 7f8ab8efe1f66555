import GuardInput
import GuardModel

/// Makes a keyboard's keys of a keypad's, and hides their bounces. A rejection would give the PIN's rhythm away.
struct KeypadKeys {
    /// A matrix keypad has codes of its own, from `KEY_NUMERIC_0` to `KEY_NUMERIC_POUND`. These keys stand for them.
    private static let twins: [UInt16] = [82, 79, 80, 81, 75, 76, 77, 71, 72, 73, 55, 96]
    private static let firstNumeric: UInt16 = 0x200

    private var lastUp: [UInt16: Moment] = [:]

    static func isNumeric(_ code: UInt16) -> Bool { twins.indices.contains(Int(code) - Int(firstNumeric)) }

    static func keyboardCode(of code: UInt16) -> UInt16 { isNumeric(code) ? twins[Int(code - firstNumeric)] : code }

    mutating func isBounce(_ event: InputEvent, at now: Moment) -> Bool {
        if event.value == 0 { lastUp[event.code] = now }
        return event.value == 1 && !KeyCode.isModifier(event.code)
            && now < (lastUp[event.code] ?? .longAgo) + ButtonSettings.defaultChatter
    }
}
