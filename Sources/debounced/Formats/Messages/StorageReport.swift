import Support

/// What `status` says of the state folder.
package struct StorageReport: Message, Equatable {
    package enum Condition: String, JSONReadable, Sendable {
        case ok, failing, off
    }

    package var state: Condition = .ok
    /// Since this run started.
    package var isStateLost: Bool = false
    package var history: Condition = .ok
    package var isHistoryLost: Bool = false
    package var isInRAM: Bool = false
    package var problems: [String] = []

    package init() {}

    package init(json: JSON) throws(Unreadable) {
        (state, isStateLost) = try (json.required("state"), json.required("lost"))
        (history, isHistoryLost) = try (json.required("history"), json.required("history_lost"))
        isInRAM = json.optional("in_ram") ?? false
        problems = json.list("problems")
    }

    package func writeFields(to object: inout JSONWriter) {
        object.add("state", state.rawValue)
        object.add("lost", isStateLost)
        object.add("history", history.rawValue)
        object.add("history_lost", isHistoryLost)
        if isInRAM { object.add("in_ram", true) }
        object.add("problems", value: problems)
    }
}
