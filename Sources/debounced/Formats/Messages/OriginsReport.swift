import GuardModel
import Support

/// Where a button's guards were set, and whether its inputs can come at all.
package struct OriginsReport: Codable {
    /// The setting behind a reason.
    package struct Cause: Codable {
        /// It is as one would write it, such as `cooldown: 2s`.
        package let setting: String
        /// It names the file and line, and is nil for a built-in value.
        package let at: String?
    }

    private enum CodingKeys: String, CodingKey {
        case causes
        case place = "at"
        case hasDevice = "has_device"
        case usesControls = "uses_controls"
        case actionCauses = "action_causes"
        case entryWait = "entry_wait"
    }

    package let place: String
    package let hasDevice: Bool
    /// It is nil unless the helper has a say in what the button takes.
    package let usesControls: Bool?
    /// It gives the reason `cooldown` too.
    package let entryWait: Cause?
    private var causes: [String: Cause]
    private var actionCauses: [String: [String: Cause]] = [:]

    package init?(of button: ButtonSettings, in loaded: LoadedConfiguration, hasDevice: Bool) {
        guard let origins = loaded.buttonOrigins[button.name] else { return nil }
        self.hasDevice = hasDevice
        usesControls = button.inputs.contains { $0.source.isPlace && !$0.source.isRectangle }.orNil
        place = origins.place.fileAndLine
        causes = (Settings.presses + Settings.button).causes(in: button) { origins.own[$0] }
        entryWait = causes.removeValue(forKey: Reason.cooldown.rawValue)
        for entry in loaded.configuration.devices ?? []
        where button.inputs.contains(where: { $0.source.isPlace && $0.device ?? entry.name == entry.name }) {
            causes.merge(Settings.device.causes(in: entry) { _ in loaded.devicePlaces[entry.name] }) { first, _ in first
            }
        }
        // An `ack` explains `busy` better than a command does.
        let own = Settings.gesture
        let rows = [own.filter { $0.name != "run" }, Settings.guards, Settings.inherited, own].flatMap { $0 }
        for action in button.actions {
            actionCauses[action.name] = rows.causes(in: action) { origins.actions[action.name]?[$0] }
            if action.limit == nil, let limit = Types.limit.spell(action.sharedLimit) {
                let place = origins.actions[action.name]?["group limit"]
                actionCauses[action.name]?[Reason.limit.rawValue] = Cause(
                    setting: "its group's limit: \(limit)", at: place?.fileAndLine)
            }
        }
    }

    package func cause(of reason: Reason, action name: String?) -> Cause? {
        name.flatMap { actionCauses[$0]?[reason.rawValue] } ?? causes[reason.rawValue]
    }
}

extension Array {
    fileprivate func causes<Target>(in target: Target, place: (String) -> Place?) -> [String: OriginsReport.Cause]
    where Element == Setting<Target> {
        var causes: [String: OriginsReport.Cause] = [:]
        for row in reversed() where row.isCause(target) {
            guard let value = row.spell(target) else { continue }
            for reason in row.reasons {
                causes[reason.rawValue] = .init(setting: "\(row.name): \(value)", at: place(row.name)?.fileAndLine)
            }
        }
        return causes
    }
}

extension Place {
    var fileAndLine: String { "\(file):\(line)" }
}
