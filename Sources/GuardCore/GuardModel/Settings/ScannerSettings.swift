/// Turns one device's keys into text.
public protocol Speller: AnyObject {
    /// It returns empty for a key that spells nothing, such as Shift.
    func keyWentDown(_ code: UInt16) -> String
    func keyCameUp(_ code: UInt16)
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

    public init(layout: any Layout) { self.layout = layout }

    public static func == (left: ScannerSettings, right: ScannerSettings) -> Bool {
        (left.terminators, left.gap, left.layout.name) == (right.terminators, right.gap, right.layout.name)
    }
}
