/// Anything that `key:` can name.
package enum Key: Hashable, Comparable, Sendable {
    package enum Direction: Hashable, Comparable, Sendable {
        case minus, plus

        package var sign: Int32 { self == .plus ? 1 : -1 }
    }

    case key(UInt16)
    /// A switch.
    case toggle(UInt16)
    /// An axis, more than half way from its centre to one end.
    case axis(UInt16, Direction)
    /// One step of a wheel or rotary encoder, which is down and up at one instant.
    case step(UInt16, Direction)

    package var isStep: Bool { if case .step = self { true } else { false } }
    package var isToggle: Bool { if case .toggle = self { true } else { false } }

    /// Switches and axes have a position, which a clone must always follow.
    package var canBeWithheld: Bool {
        switch self {
        case .key, .step: true
        case .toggle, .axis: false
        }
    }
}
