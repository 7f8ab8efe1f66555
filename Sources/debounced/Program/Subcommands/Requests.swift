import DebouncedClient
import Formats
import GuardModel
import Support

/// The subcommands that are one request each.
extension Subcommand {
    private static let group: Option = Option(name: "group", value: "GROUP", help: "Every button of a group")
    private static let everything: Option = Option(name: "all", help: "Every button")

    static let enable: Subcommand = Subcommand(
        name: "enable", summary: "Enable a button or group",
        details:
            "It undoes a `disable`. Where there is none, it enables whatever the configuration says.",
        operands: "[BUTTON]", operandCount: 0...1,
        options: [
            group, Option(name: "as-configured", help: "Go back to what the configuration says"), .json, .socket,
        ],
        example: "debounced enable pay"
    ) { arguments, output throws(Failure) in
        let scope = try scope(arguments, allowsAll: false)
        try send(.setEnabled(arguments.has("as-configured") ? nil : true, scope), arguments, output)
    }
    static let disable: Subcommand = scoped(
        "disable", "Disable a button or group, until it is enabled again", example: "debounced disable --group checkout"
    ) { .setEnabled(false, $0) }
    static let reset: Subcommand = scoped(
        "reset", "Cancel a button's work, and clear its once, limit and timers", example: "debounced reset --group quiz"
    ) { .reset($0) }
    static let unlock: Subcommand = scoped(
        "unlock", "Lift the locks from buttons", options: [everything], example: "debounced unlock --all"
    ) { .unlock($0) }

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
        let request = Request.lock(try scope(arguments, allowsAll: true), for: duration)
        let connection = try send(request, arguments, output).connection
        guard duration == nil else { return }
        try output.flush()
        Output.remark("Locked until this command is ended.")
        _ = try connection.next()
    }

    static let trigger: Subcommand = Subcommand(
        name: "trigger", summary: "Press a button from software, and show the verdict",
        details:
            "It is only for root and the daemon's user, unless the button has `allow_trigger`.",
        operands: "BUTTON [ACTION]",
        operandCount: 1...2, options: [Option(name: "force", help: "Skip every guard but disabled"), .json, .socket],
        example: "debounced trigger power dim"
    ) { arguments, output throws(Failure) in
        let request = Request.trigger(
            button: arguments.operands.first ?? "", action: arguments.operands.dropFirst().first,
            force: arguments.has("force"))
        let reply = try send(request, arguments, output).reply
        let outcome = try reply.read(as: TriggerReply.self).verdict
        if !arguments.has("json") {
            let event = try reply.read(as: EventMessage.self)
            let head = outcome.rawValue + (event.seq.map { " (seq \($0))" } ?? "")
            let detail = event.verdict.map { EventTable.detail(of: $0) } ?? ""
            try output.line((detail.isEmpty ? head : "\(head): \(detail)").printable)
        }
        if outcome == .rejected { throw Failure("") }
    }

    static let done: Subcommand = Subcommand(
        name: "done", summary: "Acknowledge an accepted action", operands: "SEQ", operandCount: 1...1,
        options: [
            Option(name: "failed", help: "Say that the work failed"),
            Option(name: "instance", value: "ID", help: "The run that accepted it; waits for a daemon that is away"),
            .json,
            .socket,
        ],
        example: "debounced done 42"
    ) { arguments, output throws(Failure) in
        guard let seq = arguments.operands.first.flatMap({ UInt64($0) }) else {
            throw arguments.wrongCall("SEQ is the number of an accepted event")
        }
        let request = Request.done(of: seq, succeeded: !arguments.has("failed"), instance: arguments["instance"])
        guard arguments.has("instance") else {
            try send(request, arguments, output)
            return
        }
        try Connection.persist(path: arguments.socketPath) { connection throws(Failure) in
            try show(connection.reply(to: request), arguments, output)
        }
    }

    static let scene: Subcommand = Subcommand(
        name: "scene", summary: "Change the scene", operands: "SCENE", operandCount: 1...1, options: [.json, .socket],
        example: "debounced scene checkout"
    ) { arguments, output throws(Failure) in
        try send(.scene(arguments.operands.first ?? ""), arguments, output)
    }

    static let sleep: Subcommand = screen(
        "sleep", isAsleep: true, "Say that a screen is dark, so that its next press only wakes it")
    static let wake: Subcommand = screen("wake", isAsleep: false, "Say that a screen is lit")

    static let reload: Subcommand = Subcommand(
        name: "reload", summary: "Load the configuration again, and wait for the result",
        details:
            "It is only for root and the daemon's user.",
        options: [.json, .socket],
        example: "sudo debounced reload"
    ) { arguments, output throws(Failure) in
        let sent = try send(.reload, arguments, output)
        for warning in try sent.reply.read(as: ReloadReply.self).warnings ?? [] { Output.remark(warning.printable) }
        let status = try? sent.connection.status()
        for button in status?.disabledAndAbsent ?? [] {
            Output.remark("warning: \(absenceWarning(about: button).printable)")
        }
    }

    private static func screen(_ op: String, isAsleep: Bool, _ summary: String) -> Subcommand {
        Subcommand(
            name: op, summary: summary, operands: "[DEVICE]", operandCount: 0...1, options: [.json, .socket],
            example: "debounced \(op) screen"
        ) { arguments, output throws(Failure) in
            try send(.setAsleep(isAsleep, device: arguments.operands.first), arguments, output)
        }
    }

    private static func scoped(
        _ op: String, _ summary: String, options: [Option] = [], example: String,
        request: @escaping @Sendable (Scope) -> Request
    ) -> Subcommand {
        Subcommand(
            name: op, summary: summary, operands: "[BUTTON]", operandCount: 0...1,
            options: [group] + options + [.json, .socket], example: example
        ) { arguments, output throws(Failure) in
            try send(request(scope(arguments, allowsAll: !options.isEmpty)), arguments, output)
        }
    }

    private static func scope(_ arguments: Arguments, allowsAll: Bool) throws(Failure) -> Scope {
        let given: [Scope?] = [
            arguments.operands.first.map(Scope.button), arguments["group"].map(Scope.group),
            arguments.has("all") ? .all : nil,
        ]
        let scopes = given.compactMap { $0 }
        guard let scope = scopes.first, scopes.count == 1 else {
            throw arguments.wrongCall(
                "give one of \(alternatives(["BUTTON", "--group"] + (allowsAll ? ["--all"] : [])))")
        }
        return scope
    }

    @discardableResult
    private static func send(_ request: Request, _ arguments: Arguments, _ output: Output) throws(Failure)
        -> (reply: Connection.Line, connection: Connection)
    {
        let connection = try Connection(path: arguments.socketPath)
        let reply = try connection.reply(to: request)
        try show(reply, arguments, output)
        return (reply, connection)
    }

    private static func show(_ reply: Connection.Line, _ arguments: Arguments, _ output: Output) throws(Failure) {
        if arguments.has("json") { try output.bytes(reply.bytes) }
        try output.flush()
        try reply.requireSuccess()
        if reply.head.saved == false {
            Output.remark(
                "warning: this holds for now, but was not saved, so a restart would undo it; see debounced status")
        }
    }
}
