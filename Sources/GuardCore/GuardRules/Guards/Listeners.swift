import GuardModel

/// The clients that acknowledge. An action that has `ack` is blocked while none does so for its button.
final class Listeners {
    private let isLive: Bool
    private let buttons: Buttons
    private let staleButtons: StaleButtons
    /// With the buttons that each does it for. It is nil is all.
    private var clients: [ClientID: Set<String>?] = [:]

    init(_ shared: SharedOwners) {
        isLive = shared.mode.isLive
        buttons = shared.buttons
        staleButtons = shared.staleButtons
    }

    @inline(never)
    func hasOne(for button: ButtonID) -> Bool {
        !isLive || clients.values.contains { $0?.contains(buttons[button].settings.name) ?? true }
    }

    func add(_ client: ClientID, for names: Set<String>?) {
        clients.updateValue(names, forKey: client)
        staleButtons.addAll()
    }

    func remove(_ client: ClientID) {
        if clients.removeValue(forKey: client) != nil { staleButtons.addAll() }
    }
}
