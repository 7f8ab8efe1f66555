/// Anything that `key:` can name.
public enum Key: Hashable, Comparable, Sendable {
    public enum Direction: Hashable, Comparable, Sendable {
        case minus, plus

        public var sign: Int32 { self == .plus ? 1 : -1 }
    }

    case key(UInt16)
    /// It is a switch.
    case toggle(UInt16)
    /// An axis, more than half way from its centre to one end.
    case axis(UInt16, Direction)
    /// One step of a wheel or rotary encoder, which is down and up at one instant.
    case step(UInt16, Direction)
    /// A scanned code, by its place among the recent ones. It too is down and up at one instant.
    case code(UInt16)

    /// The synthesised one is too long to be inlined.
    @inline(__always)
    public static func == (left: Key, right: Key) -> Bool { left.bits == right.bits }

    @inline(__always)
    var bits: UInt32 {
        switch self {
        case .key(let code): UInt32(code)
        case .code(let place): UInt32(place) | 6 << 16
        case .toggle(let code): UInt32(code) | 1 << 16
        case .axis(let code, let direction): UInt32(code) | (direction == .plus ? 2 : 3) << 16
        case .step(let code, let direction): UInt32(code) | (direction == .plus ? 4 : 5) << 16
        }
    }

    public var isStep: Bool { if case .step = self { true } else { false } }
    /// A clone passes switches and axes on as they come.
    public var isAlwaysForwarded: Bool { if case .axis = self { true } else { isToggle } }
    public var isToggle: Bool { if case .toggle = self { true } else { false } }

    /// Switches and axes have a position, which a clone must always follow.
    public var canBeWithheld: Bool {
        switch self {
        case .key, .step, .code: true
        case .toggle, .axis: false
        }
    }
}
