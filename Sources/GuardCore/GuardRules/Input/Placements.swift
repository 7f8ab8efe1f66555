import GuardModel

/// Where clients have put the rectangles of `movable` buttons. The newest placement of a connected client holds.
public final class Placements {
    private let buttons: Buttons
    /// By button, oldest first.
    private var placed: [String: [(client: ClientID, placement: Placement)]] = [:]

    init(buttons: Buttons) { self.buttons = buttons }

    /// It returns nil where the configuration's rectangle holds.
    public func placement(of button: ButtonID) -> Placement? {
        buttons[button].settings.isMovable ? placed[buttons[button].settings.name]?.last?.placement : nil
    }

    func isAnyHeld(by client: ClientID) -> Bool { placed.values.joined().contains { $0.client == client } }

    func place(_ button: ButtonID, _ placement: Placement, client: ClientID) {
        let name = buttons[button].settings.name
        placed[name] = (placed[name] ?? []).filter { $0.client != client } + [(client, placement)]
        buttons.regionsMoved()
    }

    func adopt(_ succession: Succession) {
        placed = Dictionary(placed.map { (succession.button($0), $1) }, uniquingKeysWith: +)
    }

    func clientLeft(_ client: ClientID) {
        guard isAnyHeld(by: client) else { return }
        placed = placed.mapValues { $0.filter { $0.client != client } }.filter { !$0.value.isEmpty }
        buttons.regionsMoved()
    }
}
