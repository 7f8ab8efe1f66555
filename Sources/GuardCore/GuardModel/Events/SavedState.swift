/// What outlives the daemon. Buttons that have left the configuration stay here, in case they return.
public struct SavedState: Equatable, Sendable {
    /// What requests have set, by button.
    public var enabled: [String: Bool] = [:]
    /// What `once` and a windowless `limit` have used, by button and action.
    public var uses: [String: [String: Int]] = [:]

    /// Nil until something has set one.
    public var scene: String?

    public init() {}
}
