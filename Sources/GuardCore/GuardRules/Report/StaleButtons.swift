import GuardModel

/// The buttons whose readiness may have changed in this moment. Marking a group costs the same whatever its size.
final class StaleButtons {
    private enum Mark {
        case button(ButtonID)
        case group(GroupID, isAffected: Bool)
        case all
    }

    private let buttons: Buttons
    private var marks: Buffer<Mark> = Buffer()
    private var round: UInt64 = 0
    /// The last round in which each button, and each group, was taken.
    private var buttonRounds: Buffer<UInt64> = Buffer()
    private var groupRounds: Buffer<UInt64> = Buffer()

    init(buttons: Buttons) { self.buttons = buttons }

    var isEmpty: Bool { marks.isEmpty }

    func add(_ button: ButtonID) { marks.append(.button(button)) }
    func add(_ group: GroupID) { marks.append(.group(group, isAffected: true)) }
    func addAll() { marks.append(.all) }

    /// Siblings that are not affected only get their place in the order, in case something later affects them.
    func addWithSiblings(_ button: ButtonID, areAffected: Bool = true) {
        add(button)
        if let group = buttons[button].group { marks.append(.group(group, isAffected: areAffected)) }
    }

    /// Each once, in the order in which they were first marked.
    func takeEach(_ review: (ButtonID) -> Void) {
        while case .group(_, isAffected: false)? = marks.last { _ = marks.popLast() }
        round += 1
        func take(_ button: ButtonID) {
            guard buttonRounds[button] != round else { return }
            buttonRounds[button] = round
            review(button)
        }
        for index in marks.indices {
            let mark = marks[index]
            switch mark {
            case .button(let button):
                take(button)
            case .group(let group, _):
                if groupRounds[group] != round { buttons.members(of: group).forEach(take) }
                groupRounds[group] = round
            case .all:
                buttons.all.forEach(take)
                return marks.removeAll()
            }
        }
        marks.removeAll()
    }

    func adopt(_ changes: Buttons.Changes) {
        for button in changes.newButtons { buttonRounds.put(0, at: button.value) }
        groupRounds.put(0, at: buttons.groupCount)
    }
}
