public enum Mode: Equatable, Sendable {
    case live
    /// Nothing is run or saved, someone always listens, and nothing is secret.
    case replay(workTakes: Interval)

    public var isLive: Bool { if case .live = self { true } else { false } }
}
