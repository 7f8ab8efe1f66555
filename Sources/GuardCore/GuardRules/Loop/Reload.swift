import GuardModel

/// Takes the owners from one configuration to the next.
///
/// A button that is unchanged or only renamed notices nothing. A changed one has its presses interrupted, and what
/// waits is cancelled. It keeps its running work, timers, locks, uses and what requests have set.
public struct Reload {
    private let rules: Rules

    public init(_ rules: Rules) { self.rules = rules }

    /// The first configuration comes with what the last run has stored.
    public func apply(_ configuration: Configuration, restoring stored: SavedState?) {
        let outlines = configuration.buttons.map(ButtonOutline.init)
        let succession = Succession(from: rules.lasting.saved.outlines, to: outlines)
        let outdated = rules.buttons.outdated(by: configuration, succession)
        for (button, _) in outdated { retire(button) }
        let timers = Snapshots(rules).timers
        let removed = Set(outdated.filter { $0.isRemoved }.map { $0.button })
        removed.forEach(rules.readiness.forget)
        removed.forEach(rules.scopes.clear)
        removed.forEach(rules.mashes.clear)
        // Groups get new ids, so what waits for a review is spelt out first.
        var unreviewed: [ButtonID] = []
        rules.staleButtons.takeEach { if !removed.contains($0) { unreviewed.append($0) } }

        let changes = rules.buttons.adopt(configuration, succession)
        rules.staleButtons.adopt(changes)
        rules.reporter.adopt(changes)
        rules.lasting.adopt(succession, outlines: outlines, timers: timers, busy: rules.work.all.map { $0.button })
        rules.locks.adopt(succession)
        rules.placements.adopt(succession)
        rules.gate.adopt(changes)
        rules.work.adopt(changes)
        rules.scopes.adopt(changes)
        rules.guards.adopt(changes)
        rules.verdicts.adopt(changes)
        rules.switches.adopt(changes)
        rules.mashes.adopt()
        rules.screen.review()
        Snapshots(rules).restoreReturnedTimers()
        stored.map(Snapshots(rules).restore)
        if !outdated.isEmpty { rules.saves.request() }
        unreviewed.forEach(rules.staleButtons.add)
        rules.scenes.adopt(configuration)
        rules.readiness.adopt(changes)
        rules.staleButtons.addAll()
        rules.sleep.adopt(configuration.devices ?? [])
        rules.idle.adopt(configuration.idle)
        if !outdated.isEmpty { rules.contacts.forgetRestarts() }
        rules.finishSteps()
    }

    /// Takes in a stored state that could not be read at the start.
    public func restoreLate(_ stored: SavedState, lastSeq: UInt64) {
        rules.reporter.numbering.skip(past: lastSeq)
        Snapshots(rules).restore(stored)
        rules.scenes.resume()
        rules.staleButtons.addAll()
        rules.finishSteps()
    }

    private func retire(_ button: ButtonID) {
        for held in rules.presses.all where held.press.button == button {
            rules.decide { $0.end(held.press.id, interrupted: true) }
        }
        rules.dropWaiting(Selection(button: button))
        rules.switches.drop(button)
        rules.work.cancel(of: button, runningToo: false)
        rules.finishSteps()
        rules.lifts.clear(button)
    }
}
