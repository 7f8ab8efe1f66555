/// What follows once a verdict is reached.
extension Engine {
    @discardableResult
    func accept(_ gesture: Gesture, of action: Action) -> Event? {
        let button = action.button
        action.lastAcceptance = now
        action.recent.add(at: now, limit: action.settings.limit)
        if let allowed = action.settings.allowedUses, action.uses < allowed {
            action.uses += 1
            saved.uses[button.settings.name, default: [:]][action.settings.name] = action.uses
            save()
        }
        button.group?.wasAccepted(action)
        reviewWithSiblings(button)
        let event = announce(verdict(on: gesture, of: action), of: button, press: gesture.press)
        let work = beginWork(of: action, for: gesture, seq: event?.seq)
        guard !gesture.isRepeat else { return event }
        action.settings.setScene.map(setScene)
        if let press = gesture.press, action.settings.gesture == .press {
            noteVerdict(on: press, block: nil)
            pressWasAccepted(press, by: action, work: work)
        }
        return event
    }

    @discardableResult
    func reject(_ gesture: Gesture, of action: Action, block: Block) -> Event? {
        var verdict = verdict(on: gesture, of: action)
        verdict.block = block
        verdict.sinceAccepted = action.lastAcceptance.map { now - $0 }
        review(action.button)
        let event = announce(verdict, of: action.button, press: gesture.press)
        runOnReject(of: action, for: gesture, seq: event?.seq, reason: block.reason)
        if let press = gesture.press, action.settings.gesture == .press { noteVerdict(on: press, block: block) }
        return event
    }

    /// Rejects a press before it reaches any action.
    func reject(_ press: Press, as reason: Reason, gap: Interval?) {
        guard let button = press.button else { return }
        var verdict = Verdict(button: button.settings.name, device: press.device.entry.name, block: Block(reason))
        verdict.gap = gap
        verdict.sinceAccepted = button.actions.compactMap(\.lastAcceptance).max().map { now - $0 }
        _ = announce(verdict, of: button, press: press)
    }

    private func verdict(on gesture: Gesture, of action: Action) -> Verdict {
        Verdict(
            button: action.button.settings.name, action: action.settings.name, device: gesture.device?.entry.name,
            count: gesture.count, gap: gesture.gap, isRepeat: gesture.isRepeat, isInterrupted: gesture.isInterrupted)
    }

    /// Nil for an acceptance that is only counted, because even its timing would give typing away.
    private func announce(_ plain: Verdict, of button: Button, press: Press?) -> Event? {
        var verdict = plain
        button.counts.add(verdict)
        if mode != .live || button.settings.reveals {
            (verdict.key, verdict.point) = (press?.key, press?.contact?.start)
        } else if verdict.block == nil && press?.isWildcard == true && press?.key != nil {
            return nil
        }
        return publish(.verdict(verdict))
    }
}
