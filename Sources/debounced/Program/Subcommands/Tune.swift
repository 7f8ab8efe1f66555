import Formats
import GuardModel
import Support

extension Subcommand {
    static let tune: Subcommand = Subcommand(
        name: "tune", summary: "Measure each input's gaps, and suggest a chatter and a cooldown",
        operands: "[RECORDING...]", operandCount: 0...Int.max,
        options: [
            .config, Option(name: "for", value: "DURATION", help: "Without a recording, stop after this long"), .json,
        ],
        example: "sudo debounced tune --for 30s"
    ) { arguments, output throws(Failure) in
        let length = try arguments.duration("for")
        guard length == nil || arguments.operands.isEmpty else {
            throw arguments.wrongCall("--for cannot apply to a recording")
        }
        let configuration = try arguments.config.load().configuration
        let tuning =
            arguments.operands.isEmpty
            ? try tuneLive(configuration, for: length) : try tune(Recordings.open(arguments.operands), configuration)
        if arguments.has("json") { try output.bytes(tuning.json.line) } else { try output.lines(tuning.lines) }
    }

    private static func tuneLive(_ configuration: Configuration, for length: Interval?) throws(Failure) -> Tuning {
        let input = try DirectInput(configuration: configuration)
        var tuning = Tuning(devices: input.descriptions)
        Output.remark("Press each button twenty times or so, as its users would. Ctrl-C ends.")
        let deadline = length.map { Clock.now + $0 }
        while let edge = input.next(before: deadline) { tuning.add(edge) }
        return tuning
    }

    private static func tune(_ files: [[Track]], _ configuration: Configuration) throws(Failure) -> Tuning {
        let replayer = try Replayer(files, configuration: RawPresses.configuration)
        replayer.playback.attach(to: replayer.engine) { RawPresses.entry($0, like: configuration.entry(matching: $1)) }
        var tuning = Tuning(devices: replayer.playback.descriptions)
        try replayer.run { event in
            if let edge = RawPresses.Edge(event) { tuning.add(edge) }
        }
        return tuning
    }
}
