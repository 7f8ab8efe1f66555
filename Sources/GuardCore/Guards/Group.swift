/// Buttons that block each other.
final class Group {
    private(set) var members: [Button] = []
    /// The actions that may be blocking. An idle member costs a press nothing.
    private var engaged: [Action] = []

    func add(_ button: Button) {
        members.append(button)
        engaged += button.actions
    }

    /// Members point back at their group, so it has to let go of them.
    func dissolve() { (members, engaged) = ([], []) }

    func wasAccepted(_ action: Action) {
        if !engaged.contains(where: { $0 === action }) { engaged.append(action) }
    }

    /// A block with no end in sight comes before the longest cooldown.
    func block(on action: Action, gesture: Gesture.ID?, at now: Moment) -> Block? {
        engaged.removeAll { !$0.isBusy && !$0.hasUsedOnce && now.remaining(until: $0.siblingCooldownEnd) == nil }
        var longest: Block?
        for other in engaged where other !== action {
            let name = other.button.settings.name
            if other.work.contains(where: { $0.gesture != gesture }) { return Block(.sibling, blocker: name) }
            guard other.button !== action.button else { continue }
            if other.hasUsedOnce { return Block(.sibling, blocker: name) }
            if let remaining = now.remaining(until: other.siblingCooldownEnd), remaining > longest?.remaining ?? .zero {
                longest = Block(.sibling, remaining: remaining, blocker: name)
            }
        }
        return longest
    }
}
