import GuardModel

/// Buttons that block each other.
///
///     a          x
///     a's work   [------)
///     cooldown   [---------)
///     b              x   x   x      rejected as sibling twice, then accepted
final class Groups {
    enum Blocker {
        case button(ButtonID)
        /// Work whose action has left the group since it was accepted.
        case stray(WorkID)
    }

    private let timers: Timers
    private let buttons: Buttons
    private let reviews: Reviews
    private let memory: Memory
    private let work: WorkTable
    /// By group, the actions that may be blocking. An idle member costs a press nothing.
    private var engaged: Buffer<[ActionID]> = Buffer()
    /// By action. It is one for all of a button's keys and spots.
    private var cooldownEnds: Buffer<Moment?> = Buffer()

    init(_ basics: Basics, memory: Memory, work: WorkTable) {
        (timers, buttons, reviews) = (basics.timers, basics.buttons, basics.reviews)
        (self.memory, self.work) = (memory, work)
    }

    /// An obstacle with no end in sight comes before the longest cooldown.
    func obstacle(to action: ActionID, gesture: Gesture.ID) -> Obstacle? {
        let button = buttons[action].button
        guard let group = buttons[button].group else { return nil }
        if let stray = work.stray(in: group, besides: action) { return Obstacle(.sibling, blocker: .stray(stray)) }
        guard !engaged[group].isEmpty else { return nil }
        engaged[group].removeAll { !work.isBusy($0) && !hasUsedOnce($0) && remainingCooldown(of: $0) == nil }
        var longest: Obstacle?
        for other in engaged[group] where other != action {
            let sibling = buttons[other].button
            if work.isBusy(other, besides: gesture) { return Obstacle(.sibling, blocker: .button(sibling)) }
            guard sibling != button else { continue }
            if hasUsedOnce(other) { return Obstacle(.sibling, blocker: .button(sibling)) }
            if let remaining = remainingCooldown(of: other), remaining > longest?.remaining ?? .zero {
                longest = Obstacle(.sibling, remaining: remaining, blocker: .button(sibling))
            }
        }
        return longest
    }

    func name(of blocker: Blocker) -> String? {
        switch blocker {
        case .button(let button): buttons[button].settings.name
        case .stray(let id): work.button(of: id)
        }
    }

    /// Nil outside a group.
    func cooldownEnd(of action: ActionID) -> Moment? { cooldownEnds[action] }

    func startCooldown(of action: ActionID) {
        guard buttons[buttons[action].button].group != nil else { return }
        cooldownEnds[action] = timers.now + buttons[action].settings.cooldown
    }

    func clearCooldown(of action: ActionID) { cooldownEnds[action] = nil }

    func actionWasAccepted(_ action: ActionID) {
        let button = buttons[action].button
        guard let group = buttons[button].group else { return reviews.add(button) }
        if !engaged[group].contains(action) { engaged[group].append(action) }
        let hasWork = buttons[action].hasCommand || buttons[action].settings.ack != nil
        reviews.addWithSiblings(
            button, areAffected: hasWork || hasUsedOnce(action) || remainingCooldown(of: action) != nil)
    }

    func adopt(_ changes: Buttons.Changes) {
        for action in changes.newActions + changes.changedActions.map(\.action) {
            cooldownEnds.put(nil, at: action.value)
        }
        engaged.removeAll()
        for group in 0..<buttons.groupCount {
            engaged.append(buttons.members(of: GroupID(group)).flatMap { buttons[$0].actions })
        }
    }

    private func hasUsedOnce(_ action: ActionID) -> Bool {
        buttons[action].settings.once && memory.uses(of: action) > 0
    }

    private func remainingCooldown(of action: ActionID) -> Interval? {
        timers.now.remaining(until: cooldownEnds[action])
    }
}
