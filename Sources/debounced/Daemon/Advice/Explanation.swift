import Formats
import GuardModel
import Support

/// The daemon's half of `why`: where a button's guards were set, and whether its inputs can come at all.
enum Explanation {
    static func json(of button: ButtonSettings, origins: ButtonOrigins, canBePressed: Bool) -> JSON {
        func setting(_ name: String, _ value: String?, in places: [String: Place]) -> JSON? {
            value.map { JSON(["setting": "\(name): \($0)", "at": places[name].map { "\($0.file):\($0.line)" }]) }
        }
        let own = JSON([
            Reason.chatter.rawValue: setting("chatter", button.chatter.text, in: origins.own),
            Reason.tooShort.rawValue: setting("min_press", button.minPress.text, in: origins.own),
            Reason.sibling.rawValue: setting("group", button.group, in: origins.own),
            Reason.hidden.rawValue: setting(
                "scenes", button.scenes.map { "[\($0.sorted().joined(separator: ", "))]" }, in: origins.own),
        ])
        let actions = button.actions.map { action in
            let places = origins.actions[action.name] ?? [:]
            let ack = action.ack.map { ack in if case .within(let limit) = ack { limit.text } else { "forever" } }
            let limit = action.limit.map { "\($0.count)" + ($0.window.map { "/" + $0.text } ?? "") }
            let work =
                setting("ack", ack, in: places)
                ?? setting("run", action.run?.arguments.last.map { _ in "..." }, in: places)
            let settle = setting("settle", action.settle > .zero ? action.settle.text : nil, in: places)
            let causes = JSON([
                Reason.disabled.rawValue: setting("enabled", action.isEnabled ? nil : "false", in: places),
                Reason.once.rawValue: setting("once", action.once ? "true" : nil, in: places),
                Reason.noListener.rawValue: setting("ack", ack, in: places),
                Reason.busy.rawValue: work,
                Reason.cooldown.rawValue: setting("cooldown", action.cooldown.text, in: places),
                Reason.quiet.rawValue: setting("quiet", action.quiet.text, in: places),
                Reason.limit.rawValue: setting("limit", limit, in: places),
                Reason.superseded.rawValue: settle ?? setting("while_busy", action.whileBusy?.rawValue, in: places),
            ])
            return JSON.Field(name: action.name, value: causes)
        }
        return JSON([
            "at": "\(origins.place.file):\(origins.place.line)", "has_device": canBePressed, "causes": own,
            "action_causes": JSON.object(actions),
        ])
    }
}
