/// Turns one device's keys into text.
public protocol Speller: AnyObject {
    /// It returns empty for a key that spells nothing, such as Shift.
    func keyWentDown(_ code: UInt16) -> String
    /// An Alt code is spelt as Alt comes up.
    func keyCameUp(_ code: UInt16) -> String
    func setCapsLock(_ isOn: Bool)
    /// Forgets a dead key that waits for its letter.
    func codeEnded()
}

/// A keyboard layout. It is a protocol because loading one reads files, which the engine never does.
public protocol Layout: Sendable {
    var name: String { get }
    func makeSpeller() -> any Speller
}

public struct ScannerSettings: Equatable, Sendable {
    /// Enter, keypad Enter and Tab. It is empty where only `gap` ends a code.
    public var terminators: Set<UInt16> = [28, 96, 15]
    public var gap: Interval = .milliseconds(200)
    public var layout: any Layout
    /// It is a keypad, on which people type.
    public var isTyped: Bool = false

    public init(layout: any Layout) { self.layout = layout }

    /// A key that comes this soon after the scanner was opened may be from the middle of a scan.
    public var openingDoubt: Interval { isTyped ? .zero : min(gap / 3, .seconds(1)) }

    /// Enter and Tab end a code however they are typed. Every line end is spelt as a line feed.
    public func endsCode(_ text: String) -> Bool {
        if isTyped && text == "#" { return true }
        return text == "\n"
            ? terminators.contains(28) || terminators.contains(96) : text == "\t" && terminators.contains(15)
    }

    public static func == (left: ScannerSettings, right: ScannerSettings) -> Bool {
        (left.terminators, left.gap, left.layout.name, left.isTyped) == (
            right.terminators, right.gap, right.layout.name, right.isTyped
        )
    }
}
