import GuardModel
import Support

/// Where a button's guards were set, and whether its inputs can come at all.
package struct OriginsReport: Message, Equatable {
    /// The setting behind a reason.
    package struct Cause: Message, Equatable {
        /// Such as `cooldown: 2s`.
        package let setting: String
        /// The file and line. Nil for a built-in value.
        package let place: String?

        package init(setting: String, place: String?) { (self.setting, self.place) = (setting, place) }

        package init(json: JSON) throws(Unreadable) {
            self.init(setting: try json.required("setting"), place: json.optional("at"))
        }

        package func writeFields(to object: inout JSONWriter) {
            object.add("setting", setting)
            object.add("at", place)
        }
    }

    package struct Action: Equatable, Sendable {
        package let name: String
        package let causes: [Reason: Cause]

        package init(name: String, causes: [Reason: Cause]) { (self.name, self.causes) = (name, causes) }
    }

    /// What stops a gesture comes before what replaces one.
    private static let order: [Reason] = Reason.allCases.filter { $0 != .superseded } + [.superseded]

    package let place: String
    package let hasDevice: Bool
    package let causes: [Reason: Cause]
    package let actions: [Action]
    /// It gives the reason `cooldown` too.
    package var entryWait: Cause?

    package init(place: String, hasDevice: Bool, causes: [Reason: Cause], actions: [Action]) {
        (self.place, self.hasDevice, self.causes, self.actions) = (place, hasDevice, causes, actions)
    }

    package init(json: JSON) throws(Unreadable) {
        place = try json.required("at")
        hasDevice = try json.required("has_device")
        causes = json["causes"]?.byReason() ?? [:]
        actions = (json["action_causes"]?.fields ?? []).map { Action(name: $0.name, causes: $0.value.byReason()) }
        entryWait = json.optional("entry_wait")
    }

    package func writeFields(to object: inout JSONWriter) {
        func write(_ causes: [Reason: Cause], to object: inout JSONWriter) {
            for reason in OriginsReport.order {
                if let cause = causes[reason] { object.add(object: reason.rawValue) { cause.writeFields(to: &$0) } }
            }
        }
        object.add("at", place)
        object.add("has_device", hasDevice)
        object.add(object: "causes") { write(causes, to: &$0) }
        object.add(object: "action_causes") { byAction in
            for action in actions { byAction.add(object: action.name) { write(action.causes, to: &$0) } }
        }
        if let entryWait { object.add(object: "entry_wait") { entryWait.writeFields(to: &$0) } }
    }

    package func cause(of reason: Reason, action name: String?) -> Cause? {
        actions.first { $0.name == name }?.causes[reason] ?? causes[reason]
    }
}
