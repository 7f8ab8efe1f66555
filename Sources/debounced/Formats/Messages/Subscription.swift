import GuardModel

/// Which events a client has asked for.
public struct Subscription: Equatable, Sendable {
    /// It is nil for all.
    public var buttons: Set<String>?
    var kinds: [Event.Kind] = Event.Kind.allCases
    public var acknowledges: Bool = false
    public var since: UInt64?
    public var instance: String?

    /// Events that are about no button pass the `buttons` filter.
    package func wants(_ event: Event) -> Bool {
        guard kinds.contains(event.kind) else { return false }
        guard let buttons, let button = event.button else { return true }
        return buttons.contains(button)
    }

    /// The same, for an event in the history.
    package func wants(kind: String, button: String?) -> Bool {
        Event.Kind(rawValue: kind).map(kinds.contains) == true && button.flatMap { buttons?.contains($0) } != false
    }
}

extension Subscription {
    package init(to buttons: Set<String>?) { self.init(buttons: buttons) }
}
