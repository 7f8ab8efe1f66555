import Formats
import Support

/// The subcommands that are one request each.
extension Subcommand {
    private static let group: Option = Option(name: "group", value: "GROUP", help: "Every button of a group")
    private static let everything: Option = Option(name: "all", help: "Every button")

    static let enable: Subcommand = scoped("enable", "Enable a button or group", example: "debounced enable pay")
    static let disable: Subcommand = scoped(
        "disable", "Disable a button or group, until it is enabled again", example: "debounced disable --group checkout"
    )
    static let reset: Subcommand = scoped(
        "reset", "Cancel a button's work, and clear its once, limit and timers", example: "debounced reset --group quiz"
    )
    static let unlock: Subcommand = scoped(
        "unlock", "Lift the locks from buttons", options: [everything], example: "debounced unlock --all")

    static let lock: Subcommand = Subcommand(
        name: "lock", summary: "Lock buttons for a time, or until this command is ended", operands: "[BUTTON]",
        operandCount: 0...1,
        options: [
            group, everything, Option(name: "for", value: "DURATION", help: "Lock for this long, and return"), .json,
            .socket,
        ],
        example: "debounced lock --all --for 5m"
    ) { arguments, output throws(Failure) in
        let duration = try arguments.duration("for")
        guard duration != .zero else { throw arguments.wrongCall("--for must be more than 0") }
        let request = try JSON(["op": "lock", "for_ms": duration]) + scope(arguments, allowsAll: true)
        let connection = try send(request, arguments, output).connection
        guard duration == nil else { return }
        try output.flush()
        Output.remark("Locked until this command is ended.")
        _ = try connection.next()
    }

    static let trigger: Subcommand = Subcommand(
        name: "trigger", summary: "Press a button from software, and show the verdict", operands: "BUTTON [ACTION]",
        operandCount: 1...2, options: [Option(name: "force", help: "Skip every guard but disabled"), .json, .socket],
        example: "debounced trigger power dim"
    ) { arguments, output throws(Failure) in
        let request = JSON([
            "op": "trigger", "button": arguments.operands.first, "action": arguments.operands.dropFirst().first,
            "force": arguments.has("force"),
        ])
        let reply = try send(request, arguments, output).reply
        let verdict = reply["verdict"]?.string ?? ""
        let detail = EventTable.detail(of: .object(reply.fields?.filter { $0.name != "ok" } ?? []))
        if !arguments.has("json") {
            try output.line(
                (verdict + (reply["seq"].map { " (seq \($0.text))" } ?? "") + (detail.isEmpty ? "" : ": " + detail))
                    .printable)
        }
        if verdict == "rejected" { throw Failure("") }
    }

    static let done: Subcommand = Subcommand(
        name: "done", summary: "Acknowledge an accepted action", operands: "SEQ", operandCount: 1...1,
        options: [Option(name: "failed", help: "Say that the work failed"), .json, .socket],
        example: "debounced done 42"
    ) { arguments, output throws(Failure) in
        guard let seq = arguments.operands.first.flatMap({ UInt64($0) }) else {
            throw arguments.wrongCall("SEQ is the number of an accepted event")
        }
        try send(JSON(["op": "done", "of": seq, "ok": !arguments.has("failed")]), arguments, output)
    }

    static let scene: Subcommand = Subcommand(
        name: "scene", summary: "Change the scene", operands: "SCENE", operandCount: 1...1, options: [.json, .socket],
        example: "debounced scene checkout"
    ) { arguments, output throws(Failure) in
        try send(JSON(["op": "scene", "scene": arguments.operands.first]), arguments, output)
    }

    static let sleep: Subcommand = screen("sleep", "Say that a screen is dark, so that its next press only wakes it")
    static let wake: Subcommand = screen("wake", "Say that a screen is lit")

    static let reload: Subcommand = Subcommand(
        name: "reload", summary: "Load the configuration again, and wait for the result", options: [.json, .socket],
        example: "sudo debounced reload"
    ) { arguments, output throws(Failure) in
        try send(JSON(["op": "reload"]), arguments, output)
    }

    private static func screen(_ op: String, _ summary: String) -> Subcommand {
        Subcommand(
            name: op, summary: summary, operands: "[DEVICE]", operandCount: 0...1, options: [.json, .socket],
            example: "debounced \(op) screen"
        ) { arguments, output throws(Failure) in
            try send(JSON(["op": op, "device": arguments.operands.first]), arguments, output)
        }
    }

    private static func scoped(_ op: String, _ summary: String, options: [Option] = [], example: String) -> Subcommand {
        Subcommand(
            name: op, summary: summary, operands: "[BUTTON]", operandCount: 0...1,
            options: [group] + options + [.json, .socket], example: example
        ) { arguments, output throws(Failure) in
            try send(JSON(["op": op]) + scope(arguments, allowsAll: !options.isEmpty), arguments, output)
        }
    }

    private static func scope(_ arguments: Arguments, allowsAll: Bool) throws(Failure) -> JSON {
        let scope = JSON([
            "button": arguments.operands.first, "group": arguments["group"], "all": arguments.has("all") ? true : nil,
        ])
        guard scope.fields?.count == 1 else {
            throw arguments.wrongCall(
                "give one of \(alternatives(["BUTTON", "--group"] + (allowsAll ? ["--all"] : [])))")
        }
        return scope
    }

    @discardableResult
    private static func send(_ request: JSON, _ arguments: Arguments, _ output: Output) throws(Failure)
        -> (reply: JSON, connection: Connection)
    {
        let connection = try Connection(path: arguments.socketPath)
        let reply = try connection.ask(request)
        if arguments.has("json") { try output.bytes(reply.line) }
        return (reply, connection)
    }
}
