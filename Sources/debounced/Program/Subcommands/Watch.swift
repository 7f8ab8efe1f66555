import DebouncedClient
import Formats
import Glibc
import Support

extension Subcommand {
    static let watch: Subcommand = Subcommand(
        name: "watch", summary: "Show each verdict and its reason as it happens",
        details:
            "It waits through a restart of the daemon. With `--ack`, open acceptances are marked `unfinished`, none is shown twice, and every JSON line has an `instance`.",
        operands: "[BUTTON...]",
        operandCount: 0...Int.max,
        options: [
            Option(name: "ack", help: "Promise a done for each acceptance, and show open ones first"),
            .json, .socket,
        ],
        example: "debounced watch pay cancel"
    ) { arguments, output throws(Failure) in
        let buttons = arguments.operands.isEmpty ? nil : Set(arguments.operands)
        let acknowledges = arguments.has("ack")
        let follower = Follower(buttons: buttons, acknowledges: acknowledges)
        var table: EventTable?
        // Only a worker waits for a daemon that has never been there.
        if !acknowledges { _ = try Connection(path: arguments.socketPath) }
        if !arguments.has("json") { Echo.switchOff() }
        try Connection.persist(path: arguments.socketPath, startsDaemon: acknowledges) { connection throws(Failure) in
            let status = try connection.statusWithNotice()
            try follower.follow(connection) { _ throws(Failure) in
                guard table == nil && !arguments.has("json") else { return }
                table = try eventTable(for: status, output)
                try output.line(table?.header ?? "")
                try output.flush()
            } give: { item throws(Failure) in
                if table == nil {
                    try output.bytes(acknowledges ? item.line : item.bytes)
                } else if let event = item.event.dated, let row = table?.row(event) {
                    try output.line(
                        item.isUnfinished ? "\(row)  unfinished, of instance \(item.instance.printable)" : row)
                }
                try output.flush()
            }
        }
    }

    private static func eventTable(for status: Connection.Line, _ output: Output) throws(Failure) -> EventTable {
        let status = try status.read(as: StatusReply.self)
        let names = status.buttons.flatMap { button in
            button.actions.map { EventTable.label(button: button.name, action: $0.name) }
        }
        return EventTable(names: names, seq: status.seq, clock: .wall, usesColour: output.usesColour)
    }
}

/// The keys that are being watched would otherwise be typed over the table, and then into the shell.
private enum Echo {
    static func switchOff() {
        var settings = termios()
        guard isatty(STDOUT_FILENO) == 1, tcgetpgrp(STDIN_FILENO) == getpgrp(), tcgetattr(STDIN_FILENO, &settings) == 0,
            settings.c_lflag & tcflag_t(ECHO) != 0
        else { return }
        atexit { Echo.set(isOn: true) }
        for number in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
            signal(number) { number in
                Echo.set(isOn: true)
                signal(number, SIG_DFL)
                raise(number)
            }
        }
        set(isOn: false)
    }

    private static func set(isOn: Bool) {
        var settings = termios()
        guard tcgetattr(STDIN_FILENO, &settings) == 0 else { return }
        settings.c_lflag = isOn ? settings.c_lflag | tcflag_t(ECHO) : settings.c_lflag & ~tcflag_t(ECHO)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &settings)
    }
}
