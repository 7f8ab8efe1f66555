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

    /// It is nil where the button is its own one action.
    let button: Layer?
    let defaults: Layer?
    let isGuarded: Bool
    /// Each of its inputs is one that is pressed in quick succession.
    let hasQuickInputs: Bool
    /// It is a filtered key that sets only `chatter`.
    let isMended: Bool
    let isUnfilteredWheel: Bool
    let group: (settings: GroupSettings, fields: Fields)?

    func action(named name: String?, _ own: Layer) -> DecodedAction {
        let fields = own.fields
        let guards = Settings.guards.names()
        var action = gesture(named: name, fields)
        var inherited = Inheritance(own, button, defaults)
        if action.gesture == .release {
            fields.refuse(guards + Settings.inherited.names(), "cannot apply: a release has no guard")
        } else {
            inherited.apply(Settings.inherited.names(), from: \.action, to: &action)
            if !isGuarded { fields.refuse(guards, ActionDecoder.unguarded) }
        }
        if !fields.has("run") && !fields.has("on_reject") && action.onReject == nil {
            fields.refuse(Settings.command.names(), "cannot apply without a command to run")
        }
        if action.gesture == .change {
            fields.refuse(guards.filter { $0 != "ack" }, "cannot apply: every change of a switch fires, in turn")
            inherited.apply(["ack"], from: \.action, to: &action)
            action.cooldown = .zero
        } else if isGuarded && action.gesture != .release {
            takeGuards(for: &action, from: &inherited, fields: fields)
        } else {
            action.cooldown = .zero
            action.whileBusy = nil
        }
        for command in [\ActionSettings.run, \.onReject, \.recover] { inherited.complete(&action[keyPath: command]) }
        if !fields.has("run") {
            fields.refuse(["recover"], "cannot apply: it finds out what became of run, and there is none")
        } else if !action.isDurable {
            fields.refuse(["recover"], "needs durable: true, or a power cut forgets the work")
        }
        var origins = inherited.origins.merging(fields.places(of: Settings.gesture.names())) { $1 }
        origins["group limit"] = group?.fields.place(of: "limit")
        let within = fields.value("within") { try $0.positiveDuration() }
        return DecodedAction(settings: action, within: within, fields: fields, origins: origins)
    }

    private func gesture(named name: String?, _ fields: Fields) -> ActionSettings {
        var action = fields.applying(Settings.gesture, to: ActionSettings(name: ""))
        action.name = name ?? action.gesture.rawValue
        // A misspelt gesture is error enough.
        guard fields["gesture"].map({ $0.word == action.gesture.rawValue }) ?? true else { return action }
        if action.gesture != .tap { fields.refuse(["taps", "within"], "cannot apply: it needs gesture: tap") }
        if action.gesture != .hold { fields.refuse(["after"], "cannot apply: it needs gesture: hold") }
        if action.gesture != .press { fields.refuse(["repeat"], "cannot apply: only a press repeats") }
        return action
    }

    private func takeGuards(for action: inout ActionSettings, from inherited: inout Inheritance, fields: Fields) {
        let ownLayers = button == nil ? 1 : 2
        action.sharedLimit = group?.settings.limit
        // Whether these two are inherited depends on the others.
        let independent = Settings.guards.names().filter { $0 != "while_busy" && $0 != "cooldown" }
        inherited.apply(independent, from: \.action, to: &action)
        if fields.has("run") || fields.has("ack") || fields.has("until_gone") || action.isAwaited {
            if isUnfilteredWheel && action.run != nil && action.gesture == .press {
                action.whileBusy = .gather
            }
            let shared = group.flatMap { $0.settings.whileBusy == .reject ? nil : $0.settings.whileBusy.rawValue }
            action.whileBusy = shared.flatMap(ActionSettings.WhileBusy.init) ?? action.whileBusy
            inherited.apply(["while_busy"], from: \.action, to: &action, depth: shared == nil ? .max : ownLayers)
        } else {
            fields.refuse(["while_busy"], "cannot apply: without run or ack the action is never busy")
        }
        let wantsQuickRepeats =
            hasQuickInputs || action.repeats != nil || action.settle > .zero || action.whileBusy == .gather
        if wantsQuickRepeats || isMended { action.cooldown = .zero }
        inherited.apply(["cooldown"], from: \.action, to: &action, depth: wantsQuickRepeats ? ownLayers : .max)
        let isSingle = action.gesture == .press || (action.gesture == .tap && action.taps == 1)
        action.rejectsMashes =
            isSingle && action.confirm == nil && action.cooldown > .zero && inherited.origins["cooldown"] == nil
            && inherited.origins["quiet"] == nil
    }
}
