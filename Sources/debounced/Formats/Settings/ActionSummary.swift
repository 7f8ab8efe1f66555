import GuardModel
import Support

/// One action, as `debounced buttons` lists it.
package struct ActionSummary: Encodable {
    package let button: String
    package let action: String
    package let inputs: [String]
    package let guards: [String]
    package let command: String?
    package let user: String?
    package let at: String

    package static func all(of button: ButtonSettings, in loaded: LoadedConfiguration) -> [ActionSummary] {
        let blank = ButtonSettings(name: "", inputs: [], actions: [])
        let own = (Settings.presses + Settings.button).differences(of: button, from: blank)
        var bare = ActionSettings(name: "")
        bare.cooldown = .zero
        return button.actions.map { action in
            let rows = Settings.guards + Settings.inherited.filter { $0.name == "enabled" }
            let words = action.run.map { $0.arguments.dropFirst($0.arguments.starts(with: ["/bin/sh", "-c"]) ? 2 : 0) }
            return ActionSummary(
                button: button.name, action: action.name, inputs: button.inputs.map(\.text),
                guards: (action.rejectsMashes ? ["one for a mash"] : []) + rows.differences(of: action, from: bare)
                    + own,
                command: words?.joined(separator: " ").trimmed, user: action.run?.user,
                at: loaded.buttonOrigins[button.name]?.place.fileAndLine ?? "")
        }
    }
}

extension Array {
    fileprivate func differences<Target>(of target: Target, from blank: Target) -> [String]
    where Element == Setting<Target> {
        compactMap { row in row.spell(target).flatMap { $0 == row.spell(blank) ? nil : "\(row.name): \($0)" } }
    }
}

extension Binding {
    fileprivate var text: String {
        let input =
            switch source {
            case .key, .chord: source.keys.map(\.name).joined(separator: "+")
            case .anyKey: "any key"
            case .anywhere: "anywhere"
            case .region: "a region"
            case .control(let pattern): "the control " + (pattern.label ?? pattern.id ?? pattern.role ?? "").quoted
            // A keypad's code is a secret.
            case .code(let glob): glob == nil ? "any code" : "a code"
            }
        return input + (device.map { " on " + $0 } ?? "")
    }
}
