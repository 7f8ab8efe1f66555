import GuardModel

/// Says which buttons, actions and groups go on after an edit, and under what names. A reload and a restart both ask it.
///
/// A name that stays is the same thing. Beyond that, what has gone goes on as what has come: a button with the same
/// inputs, an action of the same button, a group with one of the same members.
struct Succession {
    /// The buttons, by their new names, in which the file has changed what `enabled` turns off.
    private(set) var switched: Set<String> = []
    /// The group of each button that was not in it before.
    private(set) var joined: [String: String] = [:]
    // These three go from old names to new ones, and hold only what was renamed.
    private var buttons: [String: String] = [:]
    private var actions: [String: [String: String]] = [:]
    private var groups: [String: String] = [:]

    init(from old: [ButtonOutline], to new: [ButtonOutline]) {
        let present = old.filter { $0.inputs != nil }
        let successors = Dictionary(new.map { ($0.name, $0) }) { first, _ in first }
        let oldNames = Set(present.map { $0.name })
        buttons = Succession.pair(
            present.filter { successors[$0.name] == nil }, new.filter { !oldNames.contains($0.name) },
            name: { $0.name }, likenesses: [{ [$0.inputs ?? ""] + $0.scenes }, { [$0.inputs ?? ""] }])
        for before in old {
            if let after = successors[button(before.name)] { followActions(from: before, to: after) }
        }
        followGroups(from: present, to: successors)
    }

    func button(_ old: String) -> String { buttons[old] ?? old }
    /// Both names are the old ones.
    func action(_ old: String, of button: String) -> String { actions[button]?[old] ?? old }
    func group(_ old: String) -> String { groups[old] ?? old }

    func scope(_ old: Scope) -> Scope {
        switch old {
        case .button(let name): .button(button(name))
        case .group(let name): .group(group(name))
        case .all: .all
        }
    }

    /// The state under the new names, with what the edit does to `enable` and `disable`.
    func follow(_ old: SavedState) -> SavedState {
        var state = old
        state.disabledGroups = Set(old.disabledGroups.map(group))
        state.disabled = Set(old.disabled.map(button)).union(joined.filter { state.disabledGroups.contains($1) }.keys)
        state.enabled = Set(old.enabled.map(button)).subtracting(switched)
        state.uses = [:]
        for (name, uses) in old.uses {
            state.uses[button(name), default: [:]].merge(uses.map { (action($0, of: name), $1) }, uniquingKeysWith: max)
        }
        for (index, timer) in old.timers.enumerated() {
            state.timers[index].button = button(timer.button)
            state.timers[index].action = action(timer.action, of: timer.button)
        }
        for (index, acceptance) in old.acceptances.enumerated() {
            state.acceptances[index].button = button(acceptance.button)
            state.acceptances[index].action = action(acceptance.action, of: acceptance.button)
        }
        for (index, work) in old.work.enumerated() {
            guard let name = work.acceptance.verdict?.button else { continue }
            state.work[index].acceptance = work.acceptance.naming(button(name))
            state.work[index].action = action(work.action, of: name)
            state.work[index].group = work.group.map(group)
        }
        state.locks = old.locks.map {
            SavedLock(scope: scope($0.scope), end: $0.end, exempt: Set($0.exempt.map(button)))
        }
        state.releases = Set(
            old.releases.map {
                OwedRelease(button: button($0.button), action: action($0.action, of: $0.button), device: $0.device)
            })
        return state
    }

    private mutating func followActions(from before: ButtonOutline, to after: ButtonOutline) {
        guard before.actions != after.actions else { return }
        let oldNames = Set(before.actions.map { $0.name })
        let newNames = Set(after.actions.map { $0.name })
        actions[before.name] = Succession.pair(
            before.actions.filter { !newNames.contains($0.name) }, after.actions.filter { !oldNames.contains($0.name) },
            name: { $0.name },
            likenesses: [
                { [$0.gesture.rawValue, "\($0.isRationed)"] },
                { $0.gesture == .release ? ["release"] : ["\($0.isRationed)"] },
                { [$0.gesture.rawValue] }, { $0.gesture == .release ? ["release"] : [] },
            ])
        let wereOff = before.actions.filter { !$0.isEnabled }.map { action($0.name, of: before.name) }
        if Set(wereOff) != Set(after.actions.filter { !$0.isEnabled }.map { $0.name }) { switched.insert(after.name) }
    }

    private mutating func followGroups(from present: [ButtonOutline], to successors: [String: ButtonOutline]) {
        let oldGroups = Set(present.compactMap { $0.group })
        let newGroups = Set(successors.values.compactMap { $0.group })
        joined = successors.compactMapValues { $0.group }
        for before in present {
            guard let old = before.group, let new = successors[button(before.name)]?.group else { continue }
            if !newGroups.contains(old) && !oldGroups.contains(new) { groups[old] = groups[old] ?? new }
            if group(old) == new { joined[button(before.name)] = nil }
        }
    }

    /// Pairs those that are alike, in file order, and by the closest likeness first.
    private static func pair<Thing>(
        _ gone: [Thing], _ come: [Thing], name: (Thing) -> String, likenesses: [(Thing) -> [String]]
    ) -> [String: String] {
        guard !gone.isEmpty else { return [:] }
        var pairs: [String: String] = [:]
        for likeness in likenesses {
            let taken = Set(pairs.values)
            var free = Dictionary(grouping: come.reversed().filter { !taken.contains(name($0)) }, by: likeness)
            for one in gone where pairs[name(one)] == nil {
                pairs[name(one)] = free[likeness(one)]?.popLast().map(name)
            }
        }
        return pairs
    }
}
