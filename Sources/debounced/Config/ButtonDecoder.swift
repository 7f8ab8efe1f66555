import GuardCore

/// Where a button and its settings were written.
struct ButtonOrigins {
    let place: Place
    /// In the order of the button's inputs.
    var inputs: [Place] = []
    /// By setting.
    var own: [String: Place] = [:]
    /// By action, then by setting. An inherited setting has the place that it came from.
    var actions: [String: [String: Place]] = [:]
}

struct ButtonDecoder {
    let inputs: InputDecoder
    let defaults: Layer?
    let problems: Problems

    func button(named name: String, _ node: Node, at place: Place) -> (ButtonSettings, ButtonOrigins) {
        let fields = Fields(node, of: "a button", allowed: Vocabulary.button, problems: problems)
        let layer = Layer(fields)
        let placed = inputs.inputs(of: fields, at: place)
        var button = ButtonSettings(name: name, inputs: placed.map(\.binding), actions: [])
        var origins = ButtonOrigins(place: place, inputs: placed.map(\.place))
        let isGuarded = fields.value("guard") { try $0.boolean() } ?? true
        button.group = fields.value("group") { try $0.name() }
        button.allowsTrigger = fields.value("allow_trigger") { try $0.boolean() } ?? false

        button.consumes = fields.value("consume") { try $0.boolean() } ?? false
        button.reveals = fields.value("reveal") { try $0.boolean() } ?? false

        var inherited = Inheritance([layer, defaults].compactMap { $0 })
        if isGuarded {
            button.chatter = inherited.take("chatter", \.chatter) ?? ButtonSettings.defaultChatter
            button.minPress = inherited.take("min_press", \.minPress, depth: button.takesAnyKey ? 1 : 2) ?? .zero
        } else {
            let guards = Vocabulary.guards + ["chatter", "min_press", "group"]
            fields.refuse(guards, "cannot stand beside guard: false, which turns it off")
            button.chatter = .zero
        }
        origins.own = inherited.origins
        origins.own["group"] = fields.place(of: "group")

        let decoder = ActionDecoder(
            button: fields.has("actions") ? layer : nil, defaults: button.takesAnyKey ? nil : defaults,
            isGuarded: isGuarded,
            hasQuickInputs: button.inputs.allSatisfy { $0.source == .anyKey })
        for action in actions(of: layer, by: decoder) {
            button.actions.append(action.settings)
            origins.actions[action.settings.name] = action.origins
            if button.takesAnyKey && !button.reveals && action.settings.ack != nil, let place = action.origins["ack"] {
                problems.error(place, "ack needs reveal: true beside key: any, or no client hears of an acceptance")
            }
        }
        return (button, origins)
    }

    private func actions(of button: Layer, by decoder: ActionDecoder) -> [ActionDecoder.Decoded] {
        guard let list = button.fields["actions"] else { return [decoder.action(named: nil, button)] }
        button.fields.refuse(Vocabulary.actionOnly, "cannot stand beside actions; move it into one of them")
        if list.isNull || list.pairs?.isEmpty == true { problems.error(list.place, "actions is empty") }
        return list.named("action", problems: problems).map { name, _, node in
            decoder.action(
                named: name, Layer(Fields(node, of: "an action", allowed: Vocabulary.action, problems: problems)))
        }
    }
}
