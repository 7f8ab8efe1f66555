import Formats
import Support

extension Subcommand {
    static let watch: Subcommand = Subcommand(
        name: "watch", summary: "Show each verdict and its reason as it happens",
        details:
            "With `--ack`, open acceptances are marked `unfinished`, none is shown twice, and every JSON line has an `instance`.",
        operands: "[BUTTON...]",
        operandCount: 0...Int.max,
        options: [
            Option(name: "ack", help: "Promise a done for each acceptance, show open ones first, and outlast restarts"),
            .json, .socket,
        ],
        example: "debounced watch pay cancel"
    ) { arguments, output throws(Failure) in
        let buttons = arguments.operands.isEmpty ? nil : Set(arguments.operands)
        if arguments.has("ack") { return try follow(buttons, arguments, output) }
        let connection = try Connection(path: arguments.socketPath)
        let status = try connection.statusWithNotice()
        let table = arguments.has("json") ? nil : try eventTable(for: status, output)
        _ = try connection.ask(.subscribe(Subscription(to: buttons)))
        if let table { try output.line(table.header) }
        while true {
            try output.flush()
            let line = try connection.next()
            if table == nil {
                try output.bytes(line.bytes)
            } else if let event = try? line.read(as: EventMessage.self).dated, let row = table?.row(event) {
                try output.line(row)
            }
        }
    }

    private static func follow(_ buttons: Set<String>?, _ arguments: Arguments, _ output: Output) throws(Failure) {
        let follower = Follower(buttons: buttons)
        var table: EventTable?
        try Connection.persist(path: arguments.socketPath) { connection throws(Failure) in
            let status = try connection.statusWithNotice()
            if table == nil && !arguments.has("json") {
                table = try eventTable(for: status, output)
                try output.line(table?.header ?? "")
                try output.flush()
            }
            try follower.follow(connection) { item throws(Failure) in
                if table == nil {
                    try output.bytes(item.line)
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
