import GuardModel

struct DecodedAction {
    let settings: ActionSettings
    let within: Interval?
    let fields: Fields
    /// By setting, wherever it was inherited from.
    let origins: [String: Place]
}

/// Decodes the actions of one button.
struct ActionDecoder {
    static let unguarded: String = "cannot stand beside guard: false, which turns it off"

    /// Nil where the button is its own one action.
    let button: Layer?
    let defaults: Layer?
    let isGuarded: Bool
    /// Each of its inputs is one that is pressed in quick succession.
    let hasQuickInputs: Bool

    func action(named name: String?, _ own: Layer) -> DecodedAction {
        let fields = own.fields
        var (action, within) = GestureDecoder.action(named: name, fields)
        var inherited = Inheritance([own, button, defaults].compactMap { $0 })
        action.setScene = fields.value("set_scene") { try $0.name() }
        action.run = inherited.command(fields.value("run") { try $0.commandLine() })
        if action.gesture == .release {
            fields.refuse(Vocabulary.guards + ["enabled", "on_reject"], "cannot apply: a release has no guard")
        } else {
            action.isEnabled = inherited.take("enabled", \.isEnabled) ?? true
            let onReject = inherited.take("on_reject", \.onReject)
            action.onReject = inherited.command(onReject)
            if !isGuarded { fields.refuse(Vocabulary.guards, ActionDecoder.unguarded) }
        }
        if !fields.has("run") && !fields.has("on_reject") && action.onReject == nil {
            fields.refuse(Vocabulary.commandOptions, "cannot apply without a command to run")
        }
        if action.gesture == .change {
            fields.refuse(
                Vocabulary.guards.filter { $0 != "ack" }, "cannot apply: every change of a switch fires, in turn")
            for setting in GuardSetting.all where setting.name == "ack" { inherited.apply(setting, to: &action) }
            action.cooldown = .zero
        } else if isGuarded && action.gesture != .release {
            takeGuards(for: &action, from: &inherited, fields: fields)
        } else {
            (action.cooldown, action.whileBusy) = (.zero, nil)
        }
        action.recover = inherited.command(fields.value("recover") { try $0.commandLine() })
        if !fields.has("run") {
            fields.refuse(["recover"], "cannot apply: it finds out what became of run, and there is none")
        } else if !action.isDurable {
            fields.refuse(["recover"], "needs durable: true, or a power cut forgets the work")
        }
        var origins = inherited.origins
        for name in ["run", "recover", "set_scene"] { origins[name] = fields.place(of: name) }
        return DecodedAction(settings: action, within: within, fields: fields, origins: origins)
    }

    private func takeGuards(for action: inout ActionSettings, from inherited: inout Inheritance, fields: Fields) {
        for setting in GuardSetting.independent { inherited.apply(setting, to: &action) }
        if fields.has("run") || fields.has("ack") || action.ack != nil {
            inherited.apply(.whileBusy, to: &action)
        } else {
            fields.refuse(["while_busy"], "cannot apply: without run or ack the action is never busy")
        }
        let wantsQuickRepeats =
            hasQuickInputs || action.repeats != nil || action.settle > .zero || action.whileBusy == .gather
        if wantsQuickRepeats {
            action.cooldown = .zero
            inherited.apply(.cooldown, to: &action, depth: button == nil ? 1 : 2)
        } else {
            inherited.apply(.cooldown, to: &action)
        }
    }
}
