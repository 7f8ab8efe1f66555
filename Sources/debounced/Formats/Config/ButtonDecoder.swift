import GuardInput
import GuardModel
import Support

/// Where a button and its settings were written.
package struct ButtonOrigins {
    package let place: Place
    /// It is in the order of the button's inputs.
    package var inputs: [Place] = []
    /// They are listed by setting.
    package var own: [String: Place] = [:]
    /// By action, then by setting. An inherited setting has the place that it came from.
    package var actions: [String: [String: Place]] = [:]
    /// What the button sets for its actions.
    package var inheritable: [(name: String, place: Place)] = []
}

struct ButtonDecoder {
    private static let ofMendedKey: Set<String> = ["key", "device", "inputs", "chatter"]

    let inputs: InputDecoder
    let defaults: Layer?
    let groups: [String: (settings: GroupSettings, fields: Fields)]
    /// The configuration names a control or a `desktop_user`.
    let knowsControls: Bool
    let problems: Problems

    func button(named name: String, _ node: Node, at place: Place) -> (ButtonSettings, ButtonOrigins) {
        let fields = Fields(node, of: .button, problems: problems)
        let layer = Layer(fields)
        let placed = inputs.inputs(of: fields, at: place)
        var button = fields.applying(
            Settings.button, to: ButtonSettings(name: name, inputs: placed.map(\.binding), actions: []))
        var origins = ButtonOrigins(place: place, inputs: placed.map(\.place))
        let isGuarded = fields.value("guard") { try $0.boolean() } ?? true
        if case .pixels = button.radius, !inputs.hasSize(forAll: button.inputs) {
            fields.refuse(["radius"], Node.needsSize)
        }

        var inherited = Inheritance(layer, defaults)
        if isGuarded {
            inherited.apply(["chatter"], from: \.button, to: &button)
            let others = Settings.presses.names().filter { $0 != "chatter" }
            inherited.apply(others, from: \.button, to: &button, depth: button.takesAnyKey ? 1 : 2)
        } else {
            let guards = Settings.guards.names() + Settings.presses.names() + ["group", "entry_wait"]
            fields.refuse(guards, ActionDecoder.unguarded)
            button.chatter = .zero
        }
        origins.own = inherited.origins.merging(fields.places(of: Settings.button.names())) { $1 }

        let isMended =
            fields.has("chatter") && button.inputs.allSatisfy { $0.source.keys.count == 1 && inputs.mayBeFiltered($0) }
            && Section.button.settings.allSatisfy { !fields.has($0) || ButtonDecoder.ofMendedKey.contains($0) }
        let isWheel = button.inputs.allSatisfy { $0.source.keys.contains(where: \.isStep) && !inputs.mayBeFiltered($0) }
        let group = button.group.flatMap { groups[$0] }
        button.groupWhileBusy = group?.settings.whileBusy ?? .reject
        let decoder = ActionDecoder(
            button: fields.has("actions") ? layer : nil, defaults: button.takesAnyKey ? nil : defaults,
            isGuarded: isGuarded, hasQuickInputs: button.inputs.allSatisfy(\.source.isPressedQuickly),
            isMended: isMended, isUnfilteredWheel: isWheel, group: group)
        let actions = actions(of: layer, by: decoder)
        if fields.has("actions") { origins.inheritable = fields.places(of: Section.action.settings) }
        button.actions = actions.map(\.settings)
        button.tapWindow = actions.compactMap(\.within).first ?? button.tapWindow
        for action in actions { origins.actions[action.settings.name] = action.origins }
        Contradictions(button: button, fields: fields, actions: actions, knowsControls: knowsControls).report()
        return (button, origins)
    }

    private func actions(of button: Layer, by decoder: ActionDecoder) -> [DecodedAction] {
        guard let list = button.fields["actions"] else { return [decoder.action(named: nil, button)] }
        button.fields.refuse(
            Settings.gesture.names() + ["within"], "cannot stand beside actions; move it into one of them")
        if list.isNull || list.pairs?.isEmpty == true { problems.error(list.place, "actions is empty") }
        return list.named("action", holding: Section.button.settings, problems: problems).map { name, _, node in
            let fields = Fields(node, of: .action, problems: problems)
            return decoder.action(named: name, Layer(fields))
        }
    }
}

extension Binding.Source {
    /// Wheels, switches and typing, where quick repeats are the point.
    fileprivate var isPressedQuickly: Bool {
        if case .key(let key) = self {
            key.isStep || key.isToggle
        } else {
            self == .anyKey || keys.contains(where: \.isStep)
        }
    }
}
