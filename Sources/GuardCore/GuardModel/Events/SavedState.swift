/// What outlives the daemon. Buttons that have left the configuration stay here, in case they return.
package struct SavedState: Equatable, Sendable {
    /// What requests have set, by button.
    package var enabled: [String: Bool] = [:]
    /// What `once` and a windowless `limit` have used, by button and action.
    package var uses: [String: [String: Int]] = [:]

    /// Nil until something has set one.
    package var scene: String?

    package init() {}
}
