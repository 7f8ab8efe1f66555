import Daemon
import Formats
import GuardModel
import Support

struct Option: Encodable {
    let name: String
    /// What its value is called, if it takes one.
    var value: String?
    let help: String
    var repeats: Bool = false

    static let config: Option = Option(
        name: "config", value: "FILE", help: "The configuration (default \(ConfigSource.standardPath))")
    static let socket: Option = Option(
        name: "socket", value: "PATH", help: "The socket (default $DEBOUNCED_SOCKET, or \(UnixSocket.standardPath))")
    static let json: Option = Option(name: "json", help: "Print JSON, for programs")
    static let stateFolder: Option = Option(
        name: "state-dir", value: "FOLDER", help: "Where the state and the history live (default /var/lib/debounced)")
    static let since: Option = Option(
        name: "since", value: "TIME", help: #"From this time: 14:02, "yesterday 14:02", 2026-12-25, 2h or RFC 3339"#)
    static let until: Option = Option(name: "until", value: "TIME", help: "Up to this time, or to the end of a day")
}

struct Subcommand {
    let name: String
    let summary: String
    /// The manual page adds this, in Markdown.
    var details: String?
    /// It is as the usage line shows them.
    var operands: String = ""
    var operandCount: ClosedRange<Int> = 0...0
    let options: [Option]
    let example: String
    let run: @Sendable (Arguments, Output) throws(Failure) -> Void

    static let all: [Subcommand] = [
        .run, .check, .buttons, .replay, .devices, .learn, .tune, .map, .watch, .status, .why, .history, .report,
        .enable,
        .disable, .reset, .lock, .unlock, .trigger, .done, .scene, .sleep, .wake, .reload, .connect, .desktop,
        .controls, .runner,
    ]

    var usage: String { "debounced \(name) [OPTIONS] \(operands)".trimmed }

    var help: [String] {
        let rows = options.map { ["  --\($0.name)\($0.value.map { " " + $0 } ?? "")", $0.help] }
        return [summary + ".", "", "Usage: " + usage, "", "Options:"] + table(rows + [["  --help", "Show this help"]])
            + ["", "Example:", "  " + example]
    }

    /// `make generate` writes the schema and the manual's lists from this.
    static var tables: JSONObject {
        let commands: [JSONObject] = all.map {
            [
                "name": $0.name, "operands": $0.operands, "summary": $0.summary, "details": $0.details,
                "options": $0.options,
            ]
        }
        let reasons: [JSONObject] = Reason.allCases.map { ["name": $0.rawValue, "meaning": $0.meaning] }
        let events: [JSONObject] = Event.Kind.allCases.map { ["name": $0.rawValue, "fields": $0.fields] }
        return ["commands": commands, "settings": Settings.all, "reasons": reasons, "events": events]
    }

    static var overview: [String] {
        ["debounced makes one press mean one action.", "", "Usage: debounced COMMAND [OPTIONS]", "", "Commands:"]
            + table(all.map { ["  " + $0.name, $0.summary] })
            + ["", "Options:"]
            + table([["  --help", "Show this help, or a command's"], ["  --version", "Show the version"]])
            + ["", "Example:", "  debounced run --config panel.yaml --table"]
    }
}
