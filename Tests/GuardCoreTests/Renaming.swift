import GuardModel

/// Works out from the manual's rule which names an edit has changed.
struct Renaming {
    private var buttons: [String: String] = [:]
    private var actions: [[String]: String] = [:]
    private var groups: [String: String] = [:]

    /// `absent` has the last settings of the buttons that left earlier.
    init(from old: ChangingConfiguration, to new: ChangingConfiguration, absent: [ButtonSettings]) {
        var come = new.buttons.filter { old[$0.name] == nil }
        for withScenes in [true, false] {
            for gone in old.buttons where new[gone.name] == nil && buttons[gone.name] == nil {
                let index = come.firstIndex { $0.inputs == gone.inputs && (!withScenes || $0.scenes == gone.scenes) }
                buttons[gone.name] = index.map { come.remove(at: $0).name }
            }
        }
        for before in old.buttons + absent {
            guard let after = new[button(before.name)] else { continue }
            var come = after.actions.filter { action in !before.actions.contains { $0.name == action.name } }
            for (byRation, isExact) in [(true, true), (true, false), (false, true), (false, false)] {
                for gone in before.actions
                where new[after.name, gone.name] == nil && actions[[before.name, gone.name]] == nil {
                    let index = come.firstIndex {
                        (!byRation || isRationed($0) == isRationed(gone))
                            && (isExact
                                ? $0.gesture == gone.gesture : ($0.gesture == .release) == (gone.gesture == .release))
                    }
                    actions[[before.name, gone.name]] = index.map { come.remove(at: $0).name }
                }
            }
            guard old[before.name] != nil, let from = before.group, let to = after.group, groups[from] == nil else {
                continue
            }
            if !new.buttons.contains(where: { $0.group == from }) && !old.buttons.contains(where: { $0.group == to }) {
                groups[from] = to
            }
        }
    }

    private func isRationed(_ action: ActionSettings) -> Bool {
        action.once || action.limit != nil || action.ack != nil || action.isDurable
    }

    func button(_ old: String) -> String { buttons[old] ?? old }
    func action(_ old: String, of button: String) -> String { actions[[button, old]] ?? old }
    func group(_ old: String) -> String { groups[old] ?? old }
}
