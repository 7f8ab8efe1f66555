import Formats
import Glibc
import GuardModel
import Host
import Support

extension Subcommand {
    static let learn: Subcommand = Subcommand(
        name: "learn", summary: "Work a key, switch, wheel, scanner or screen, and get its configuration",
        details:
            "Under `sudo`, the command gets `user:` with whoever typed that, and no press runs a command meanwhile. A key that stays down for 3 s is taken for a switch, and a scanned code is never printed. `--save` saves nothing if another button has that name or input, if the file exists and `--replace` is not given, if the check fails, or if an entry under `devices` must be changed first. If no daemon runs on these files, it says how to start one, and still exits with 0.",
        operands: "[NAME]",
        operandCount: 0...1,
        options: [
            Option(name: "run", value: "COMMAND", help: "The shell command that the button runs"),
            Option(name: "save", help: "Write config.d/NAME.yaml, check it, and have the daemon load it"),
            Option(name: "replace", help: "With --save, take the place of that file if it exists"),
            .config, .socket, Option(name: "for", value: "DURATION", help: "Give up after this long"),
            Option(name: "input", value: "RECORDING", help: "Read a recording in place of the devices"),
        ],
        example: "sudo debounced learn print --run 'echo printing; sleep 2' --save"
    ) { arguments, output throws(Failure) in
        let patience = try arguments.duration("for")
        let name = arguments.operands.first
        guard name?.isEmpty != true else { throw arguments.wrongCall("NAME is empty") }
        let command = try commandToLearn(arguments)
        if arguments.has("replace") && !arguments.has("save") { throw arguments.wrongCall("--replace needs --save") }
        // Whatever can be refused is refused before anybody is asked to press.
        let file = arguments.has("save") ? try buttonFile(arguments) : nil
        let loaded = if let file { file.before } else { try arguments.config.load() }
        let configuration = loaded.configuration
        let input: any EdgeSource =
            if arguments.has("input") {
                try RecordedInput(Recordings.open(arguments.all("input")), configuration: configuration)
            } else {
                try DirectInput(configuration: configuration, socket: arguments.socketPath, isLearning: true)
            }
        let dialogue = LearnDialogue(
            input: input, configuration: configuration, deadline: patience.map { input.now + $0 })
        let (learnt, device) = try dialogue.hold()
        // On the machine's own keyboard, Ctrl-C is a chord like any other.
        if file != nil && (input as? DirectInput)?.wasStopped == true { throw Failure("stopped; nothing was saved") }
        let proposal = Proposal(
            learnt, on: device, among: input.descriptions, name: name, command: command,
            user: geteuid() == 0 ? environmentValue("SUDO_USER") : nil, for: loaded,
            keepsEveryDevice: file != nil)
        try output.lines(proposal.lines)
        try output.flush()
        for note in proposal.notes { Output.remark(note.printable) }
        guard let file else { return }
        let survey = input is DirectInput ? try? DeviceSurvey() : nil
        for warning in try file.save(proposal, survey: survey) { Output.remark(warning.printable) }
        Output.remark("Saved as \(file.path.printable).")
        try Activation(file: file, proposal: proposal, socketPath: arguments.socketPath).perform()
    }

    private static func commandToLearn(_ arguments: Arguments) throws(Failure) -> String? {
        guard let command = arguments["run"] else { return nil }
        guard !command.trimmed.isEmpty else { throw arguments.wrongCall("--run needs a COMMAND") }
        guard CommandLine.areArgumentsText else { throw arguments.wrongCall("the arguments are not UTF-8 text") }
        return command
    }

    private static func buttonFile(_ arguments: Arguments) throws(Failure) -> ButtonFile {
        guard let name = arguments.operands.first else { throw arguments.wrongCall("--save needs a NAME") }
        return try ButtonFile(
            name: name, beside: arguments["config"] ?? ConfigSource.standardPath, replaces: arguments.has("replace"))
    }
}

extension CommandLine {
    /// `arguments` has put another character in place of each byte that is no UTF-8.
    fileprivate static var areArgumentsText: Bool {
        (0..<Int(argc)).compactMap { unsafeArgv[$0] }.allSatisfy { String(validatingCString: $0) != nil }
    }
}
