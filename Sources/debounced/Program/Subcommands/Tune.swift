import Formats
import GuardModel
import Support

extension Subcommand {
    static let tune: Subcommand = Subcommand(
        name: "tune", summary: "Measure each input's gaps, and suggest its guards",
        details:
            "It tells a coin acceptor's pulses from bounces, and leaves out a scanner's keys. Without a recording it reads the devices until Ctrl-C.",
        operands: "[RECORDING...]", operandCount: 0...Int.max,
        options: [
            .config, .socket, Option(name: "for", value: "DURATION", help: "Without a recording, stop after this long"),
            .json,
            Option(name: "history", help: "Measure each button's past presses"), .since, .until, .stateFolder,
        ],
        example: "sudo debounced tune --for 30s"
    ) { arguments, output throws(Failure) in
        try arguments.refuse("for", beside: "history")
        if try arguments.wantsHistory() { return try tuneByHistory(arguments, output) }
        let length = try arguments.duration("for")
        guard length == nil || arguments.operands.isEmpty else {
            throw arguments.wrongCall("--for cannot apply to a recording")
        }
        let configuration = try arguments.config.load().configuration
        let tuning =
            arguments.operands.isEmpty
            ? try tuneLive(configuration, for: length, socket: arguments.socketPath)
            : try tune(Recordings.open(arguments.operands), configuration)
        for name in tuning.scannerNames {
            Output.remark("note: \(name.quoted) is a scanner, whose keys need no chatter; they are left out".printable)
        }
        if arguments.has("json") { try output.bytes(tuning.json.jsonLine) } else { try output.lines(tuning.lines) }
    }

    private static func tuneByHistory(_ arguments: Arguments, _ output: Output) throws(Failure) {
        let history = try arguments.history()
        let buttons = try Report(of: history, under: arguments.buttonsBehindHistory(in: history.folder)).buttons.filter
        { $0.presses.gaps.presses + $0.presses.gaps.count > 0 }
        if buttons.isEmpty { try history.remarkOnNo("presses") }
        if arguments.has("json") {
            let all = buttons.map {
                Tuning.json(of: $0.presses.gaps, named: ["button": $0.name, "action": $0.mainAction])
            }
            return try output.bytes(all.jsonLine)
        }
        let named = buttons.map { (EventTable.label(button: $0.name, action: $0.mainAction), $0.presses.gaps) }
        try output.lines(Tuning.lines(of: named, titled: Tuning.judgedTitle))
    }

    private static func tuneLive(_ configuration: Configuration, for length: Interval?, socket: String) throws(Failure)
        -> Tuning
    {
        let input = try DirectInput(configuration: configuration, socket: socket, isLearning: false)
        var tuning = Tuning(devices: input.descriptions, configuration: configuration)
        Output.remark("Press each button twenty times or so, as its users would. Ctrl-C ends.")
        let deadline = length.map { Clock.now + $0 }
        while let edge = input.next(before: deadline) { tuning.add(edge) }
        return tuning
    }

    private static func tune(_ files: [[Track]], _ configuration: Configuration) throws(Failure) -> Tuning {
        let replayer = try RawPresses.replayer(of: files, like: configuration)
        var tuning = Tuning(devices: replayer.playback.descriptions, configuration: configuration)
        try replayer.run { event in
            if let edge = RawPresses.Edge(event) { tuning.add(edge) }
        }
        return tuning
    }
}
