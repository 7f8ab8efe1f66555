import Formats
import GuardModel
import Support

extension Subcommand {
    static let replay: Subcommand = Subcommand(
        name: "replay", summary: "Judge recordings from evemu, libinput record or evtest, and run nothing",
        operands: "RECORDING...", operandCount: 1...Int.max,
        options: [
            .config, .json,
            Option(name: "busy-for", value: "DURATION", help: "How long each action's work takes (default 0)"),
            Option(name: "output", value: "FILE", help: "Write what the filtered device's clone would send, as evemu"),
            Option(name: "screen", value: "FILE", help: "The app's controls, in lines as controls --json prints them"),
        ],
        example: "debounced replay taps.evemu --config kiosk.yaml --busy-for 2s"
    ) { arguments, output throws(Failure) in
        let workTakes = try arguments.duration("busy-for") ?? .zero
        let loaded = try arguments.config.load()
        let configuration = loaded.configuration
        let replayer = try Replayer(
            Recordings.open(arguments.operands), configuration: configuration, workTakes: workTakes)
        replayer.remarkOnIgnoredDevices()
        if let path = arguments["screen"] {
            replayer.screen = try ScriptedScreen(path: path, configuration: configuration)
        }
        if let path = arguments["output"] {
            try replayer.writeClone(to: path, sparing: loaded.fileNames + Recordings.files(behind: arguments.operands))
        }
        let isJSON = arguments.has("json")
        let table = EventTable(names: configuration.actionLabels, clock: .recording, usesColour: output.usesColour)
        if !isJSON { try output.line(table.header) }
        try replayer.run { event throws(Failure) in
            if isJSON { return try output.bytes(DatedEvent(event, wallOffset: nil).message.jsonLine) }
            if let row = table.row(DatedEvent(event, wallOffset: nil)) { try output.line(row) }
        }
        if !isJSON { try output.lines(["", summary(of: replayer.engine.status().map(\.counts))]) }
    }

    private static func summary(of counts: [Counts]) -> String {
        let accepted = counts.map(\.accepted).reduce(0, +)
        let rejected = counts.reduce(into: [Reason: UInt64]()) { $0.merge($1.rejected, uniquingKeysWith: +) }
        let reasons = Reason.allCases.compactMap { reason in rejected[reason].map { "\($0) \(reason.rawValue)" } }
        let total = "\(accepted) accepted, \(rejected.values.reduce(0, +)) rejected"
        return reasons.isEmpty ? total : "\(total) (\(reasons.joined(separator: ", ")))"
    }
}
