import GuardCore

/// Which events a client has asked for.
struct Subscription: Equatable {
    /// Nil for all.
    var buttons: Set<String>?
    var kinds: [Event.Kind] = Event.Kind.allCases
    var acknowledges: Bool = false
    var since: UInt64?
    var instance: String?

    /// Events that are about no button pass the `buttons` filter.
    func wants(_ event: Event) -> Bool {
        guard kinds.contains(event.kind) else { return false }
        guard let buttons, let button = event.button else { return true }
        return buttons.contains(button)
    }
}
