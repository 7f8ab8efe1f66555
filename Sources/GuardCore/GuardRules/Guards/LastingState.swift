import GuardModel

/// What no timer ends: what requests have enabled or disabled, the uses of `once` and `limit`, and the scene.
final class LastingState {
    /// What `saved` says of one action, kept at hand so that a press need not look up names.
    private struct Digest {
        var isEnabled: Bool
        var uses: Int
    }

    private let buttons: Buttons
    private let saves: Saves
    /// Its timers are those of the actions that have left the configuration.
    private(set) var saved: SavedState = SavedState()
    /// They are listed by action.
    private var digests: Buffer<Digest> = Buffer()

    init(_ shared: SharedOwners) {
        buttons = shared.buttons
        saves = shared.saves
    }

    /// It is nil until something has set one.
    var scene: String? { saved.scene }

    var disabledAndAbsent: [String] { saved.disabled.filter { buttons.button(named: $0) == nil }.sorted() }

    func isEnabled(_ action: ActionID) -> Bool { digests[action].isEnabled }
    func uses(of action: ActionID) -> Int { digests[action].uses }

    func enabledByRequest(_ button: ButtonID) -> Bool? {
        let name = buttons[button].settings.name
        return saved.disabled.contains(name) ? false : saved.enabled.contains(name) ? true : nil
    }

    /// Where there is a `disable` to undo, enabling does only that. Nil gives the buttons back to their file.
    func setEnabled(_ isEnabled: Bool?, _ chosen: [ButtonID], in scope: Scope) {
        let names = Set(chosen.map { buttons[$0].settings.name })
        if isEnabled == nil { saved.enabled.subtract(names) }
        if isEnabled == true && saved.disabled.isDisjoint(with: names) { saved.enabled.formUnion(names) }
        if isEnabled == false {
            saved.disabled.formUnion(names)
            if case .group(let group) = scope { saved.disabledGroups.insert(group) }
        } else {
            saved.disabled.subtract(names)
            forgetFreeGroups()
        }
        chosen.forEach(digest)
        saves.noteLastingChange(.sync)
    }

    /// It returns true if a request had disabled a button or group of that name, and the configuration has none now.
    func forgetAbsent(_ scope: Scope) -> Bool {
        guard buttons.buttons(in: scope) == nil else { return false }
        let forgotten: String? =
            switch scope {
            case .button(let name): saved.disabled.remove(name)
            case .group(let name): saved.disabledGroups.remove(name)
            case .all: nil
            }
        if forgotten != nil { saves.noteLastingChange(.sync) }
        return forgotten != nil
    }

    func use(_ action: ActionID) {
        guard digests[action].uses < buttons[action].settings.countedUses else { return }
        changeUses(of: action, by: 1)
    }

    func giveBackUse(of action: ActionID) { if digests[action].uses > 0 { changeUses(of: action, by: -1) } }

    private func changeUses(of action: ActionID, by step: Int) {
        digests[action].uses += step
        saved.uses[buttons[buttons[action].button].settings.name, default: [:]][buttons[action].settings.name] =
            digests[action].uses
        saves.noteLastingChange(buttons[action].settings.isDurable ? [] : .syncFirst)
    }

    func forgetUses(of chosen: [ButtonID]) {
        let forgotten = chosen.filter { saved.uses.removeValue(forKey: buttons[$0].settings.name) != nil }
        forgotten.forEach(digest)
        saves.noteLastingChange(.sync)
    }

    func setScene(_ name: String?) {
        guard saved.scene != name else { return }
        saved.scene = name
        saves.noteLastingChange([])
    }

    /// Gives back the timers whose actions have returned.
    func takeReturnedTimers() -> [SavedTimer] {
        defer { saved.timers.removeAll { !isAbsent($0) } }
        return saved.timers.filter { !isAbsent($0) }
    }

    /// `timers` are all that ran before the edit, and `busy` the buttons that had work.
    func adopt(_ succession: Succession, outlines: [ButtonOutline], timers: [SavedTimer], busy: [String]) {
        var running = SavedState()
        running.timers = timers
        let former = saved.outlines
        saved = succession.follow(saved)
        saved.timers += succession.follow(running).timers.filter(isAbsent)
        saved.outlines = outlines
        keepAbsent(among: former, busy: busy.map(succession.button))
        if saved.outlines != former { saves.request() }
        buttons.all.forEach(digest)
    }

    /// What was set before the stored state could be read is newer than that.
    func merge(_ stored: SavedState, undone: Set<String>) {
        saved.enabled.subtract(undone)
        saved.disabled.formUnion(stored.disabled)
        saved.disabledGroups.formUnion(stored.disabledGroups)
        saved.enabled.formUnion(stored.enabled)
        saved.uses.merge(stored.uses) { $0.merging($1, uniquingKeysWith: max) }
        saved.scene = saved.scene ?? stored.scene
        saved.timers += stored.timers
        keepAbsent(among: stored.outlines, busy: stored.work.compactMap { $0.acceptance.verdict?.button })
        buttons.all.forEach(digest)
    }

    /// A request that enables the last of its members enables the group.
    private func forgetFreeGroups() {
        let isDisabled = { (button: ButtonID) in self.enabledByRequest(button) == false }
        let groups = saved.disabledGroups.filter {
            buttons.buttons(in: .group($0))?.contains(where: isDisabled) ?? true
        }
        saved.disabledGroups = groups
    }

    private func isAbsent(_ timer: SavedTimer) -> Bool {
        buttons.action(named: timer.action, ofButtonNamed: timer.button) == nil
    }

    /// An absent button's outline says which of its actions each use, timer and piece of work belongs to.
    private func keepAbsent(among former: [ButtonOutline], busy: [String]) {
        let wanted = saved.enabled.union(saved.uses.keys).union(saved.timers.map { $0.button } + busy)
            .subtracting(saved.outlines.map { $0.name })
        for var outline in former where wanted.contains(outline.name) {
            outline.inputs = nil
            saved.outlines.append(outline)
        }
    }

    private func digest(_ button: ButtonID) {
        let uses = saved.uses[buttons[button].settings.name]
        for action in buttons[button].actions {
            let isEnabled = enabledByRequest(button) ?? buttons[action].settings.isEnabled
            digests.put(Digest(isEnabled: isEnabled, uses: uses?[buttons[action].settings.name] ?? 0), at: action.value)
        }
    }
}
