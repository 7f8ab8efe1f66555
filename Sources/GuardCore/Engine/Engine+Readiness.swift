/// Whether buttons are ready. Only those that something has touched are looked at, once a moment.
extension Engine {
    package func status() -> [ButtonStatus] {
        buttons.map { button in
            let actions = button.actions.map { action in
                ActionStatus(
                    name: action.settings.name, block: self.block(on: action, in: button.blockingLane),
                    usesLeft: action.usesLeft(at: now), work: action.work.compactMap(\.seq))
            }
            let block = block(on: button)
            return ButtonStatus(
                name: button.settings.name, group: button.settings.group, block: block,
                announcedReason: announceable(block, of: button), isDown: !button.presses.isEmpty,
                enabledByRequest: button.enabledByRequest, counts: button.counts,
                actions: actions)
        }
    }

    func review(_ button: Button) {
        guard !button.needsReview, !button.isRemoved else { return }
        button.needsReview = true
        underReview.append(button)
    }

    func reviewWithSiblings(_ button: Button) {
        review(button)
        button.group?.members.forEach(review)
    }

    func announceReadiness() {
        guard !underReview.isEmpty else { return }
        for button in underReview where button.needsReview {
            button.needsReview = false
            let reason = announceable(block(on: button), of: button)
            if (reason == nil) != (button.announcedReason == nil) {
                publish(.state(button: button.settings.name, reason: reason))
            }
            button.announcedReason = reason
            reviewLight(of: button)
            reviewForesight(of: button)
            scheduleReview(of: button)
        }
        underReview.removeAll(keepingCapacity: true)
    }

    /// A secret button tells only of the blocks that no key caused.
    func announceable(_ block: Block?, of button: Button) -> Reason? {
        let reason = block?.reason
        return mode == .live && button.isSecret && ![.disabled, .locked, .hidden].contains(reason) ? nil : reason
    }

    /// Nil while any action is free. Otherwise what blocks the first.
    func block(on button: Button) -> Block? {
        guard button.isInScene else { return Block(.hidden) }
        var first: Block?
        for action in button.actions where !action.isRelease {
            guard let block = block(on: action, in: button.blockingLane) else { return nil }
            first = first ?? block
        }
        return first
    }

    /// Looks again when the soonest of the button's timers runs out.
    private func scheduleReview(of button: Button) {
        var soonest: Moment?
        func consider(_ end: Moment?) {
            if let end, end > now { soonest = min(end, soonest ?? end) }
        }
        consider(button.lock.end)
        for action in button.actions {
            consider(button.blockingLane?.paces[action.index].cooldownEnd)
            consider(button.blockingLane?.paces[action.index].quietEnd)
            consider(action.entryCooldownEnd)
            consider(action.recent.fullUntil(limit: action.settings.limit))
            if button.group != nil { consider(action.siblingCooldownEnd) }
        }
        guard soonest != button.nextReview?.pendingMoment else { return }
        deadlines.cancel(button.nextReview)
        button.nextReview = soonest.map { deadlines.set(at: $0) { $0.reviewWithSiblings(button) } }
    }
}
