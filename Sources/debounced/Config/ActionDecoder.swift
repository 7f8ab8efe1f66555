import GuardCore

/// Decodes the actions of one button.
struct ActionDecoder {
    typealias Decoded = (settings: ActionSettings, origins: [String: Place])

    /// Nil where the button is its own one action.
    let button: Layer?
    let defaults: Layer?
    let isGuarded: Bool
    /// Each of its inputs is one that is pressed in quick succession.
    let hasQuickInputs: Bool

    func action(named name: String?, _ own: Layer) -> Decoded {
        let fields = own.fields
        let gesture: GestureKind = fields.value("gesture") { try $0.choice() } ?? .press
        var action = ActionSettings(name: name ?? gesture.rawValue)
        var inherited = Inheritance([own, button, defaults].compactMap { $0 })
        action.gesture = gesture
        action.isEnabled = inherited.take("enabled", \.isEnabled) ?? true
        action.run = inherited.command(fields.value("run") { try $0.commandLine() })
        let onReject = inherited.take("on_reject", \.onReject)
        action.onReject = inherited.command(onReject)
        if !fields.has("run") && onReject == nil && !fields.has("on_reject") {
            fields.refuse(Vocabulary.commandOptions, "cannot apply without a command to run")
        }
        if isGuarded {
            takeGuards(for: &action, from: &inherited, fields: fields)
        } else {
            fields.refuse(Vocabulary.guards, "cannot stand beside guard: false, which turns it off")
            (action.cooldown, action.whileBusy) = (.zero, nil)
        }
        var origins = inherited.origins
        origins["run"] = fields.place(of: "run")
        return (action, origins)
    }

    private func takeGuards(for action: inout ActionSettings, from inherited: inout Inheritance, fields: Fields) {
        action.settle = inherited.take("settle", \.settle) ?? .zero
        action.quiet = inherited.take("quiet", \.quiet) ?? .zero
        action.limit = inherited.take("limit", \.limit) ?? nil
        action.once = inherited.take("once", \.once) ?? false
        action.ack = inherited.take("ack", \.ack) ?? nil
        if fields.has("run") || fields.has("ack") || action.ack != nil {
            action.whileBusy = inherited.take("while_busy", \.whileBusy) ?? .reject
        } else {
            fields.refuse(["while_busy"], "cannot apply: without run or ack the action is never busy")
        }
        let wantsQuickRepeats = hasQuickInputs || action.settle > .zero || action.whileBusy == .gather
        if wantsQuickRepeats {
            action.cooldown = inherited.take("cooldown", \.cooldown, depth: button == nil ? 1 : 2) ?? .zero
        } else {
            action.cooldown = inherited.take("cooldown", \.cooldown) ?? ActionSettings.defaultCooldown
        }
    }
}
