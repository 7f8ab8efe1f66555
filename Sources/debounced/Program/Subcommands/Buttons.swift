import Formats
import GuardModel
import Support

extension Subcommand {
    static let buttons: Subcommand = Subcommand(
        name: "buttons", summary: "List each button with its input, guards, command and file",
        options: [.config, .json],
        example: "debounced buttons"
    ) { arguments, output throws(Failure) in
        let loaded = try arguments.config.load()
        let summaries = loaded.configuration.buttons.flatMap { ActionSummary.all(of: $0, in: loaded) }
        if arguments.has("json") { return try output.bytes(summaries.jsonLine) }
        guard !summaries.isEmpty else { return try output.line("There are no buttons. debounced learn makes one.") }
        let rows = summaries.map {
            [
                EventTable.label(button: $0.button, action: $0.action), $0.inputs.joined(separator: ", "),
                $0.guards.joined(separator: ", "), ($0.user.map { "as \($0): " } ?? "") + ($0.command ?? ""), $0.at,
            ].map(\.printable)
        }
        try output.lines(table([["BUTTON", "INPUT", "GUARDS", "COMMAND", "FILE"]] + rows))
    }
}
