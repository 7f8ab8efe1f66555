import GuardModel

/// The order of each action's work: what runs comes first, and then what waits its turn.
///
/// In a group that has `queue` or `restart`, the members' lines count as one, in the order of their acceptances.
final class WorkLines {
    private let buttons: Buttons
    /// They are listed by action.
    private var lines: Buffer<[WorkID]> = Buffer()

    init(buttons: Buttons) { self.buttons = buttons }

    subscript(action: ActionID) -> [WorkID] { lines[action] }

    var all: [(action: Int, work: WorkID)] { lines.indices.flatMap { action in lines[action].map { (action, $0) } } }

    func add(_ id: WorkID, to action: ActionID) { lines[action].append(id) }

    func remove(_ id: WorkID, from action: ActionID) { lines[action].removeAll { $0 == id } }

    func clear(addingRoomFor actions: [ActionID]) {
        for action in actions { lines.put([], at: action.value) }
        for action in lines.indices { lines[action].removeAll(keepingCapacity: true) }
    }

    /// It is what a gesture does to the work that the action waits behind.
    func rule(of action: ActionID) -> ActionSettings.WhileBusy? {
        switch groupRule(of: action) {
        case .reject: buttons[action].settings.whileBusy
        case .queue: .queue
        case .restart: .restart
        }
    }

    func takesTurns(_ action: ActionID) -> Bool { rule(of: action) == .queue || rule(of: action) == .restart }

    /// It is the line that the action stands in.
    func shared(by action: ActionID) -> [WorkID] {
        guard groupRule(of: action) != .reject, let group = buttons[buttons[action].button].group else {
            return lines[action]
        }
        return buttons.members(of: group).flatMap { buttons[$0].actions }.filter { !buttons[$0].isRelease }
            .flatMap { lines[$0] }.sorted()
    }

    private func groupRule(of action: ActionID) -> GroupSettings.WhileBusy {
        buttons[action].isRelease ? .reject : buttons[buttons[action].button].settings.groupWhileBusy
    }
}
