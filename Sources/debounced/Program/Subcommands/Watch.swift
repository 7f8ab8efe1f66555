import Formats
import Support

extension Subcommand {
    static let watch: Subcommand = Subcommand(
        name: "watch", summary: "Show each verdict and its reason as it happens", operands: "[BUTTON...]",
        operandCount: 0...Int.max, options: [.json, .socket], example: "debounced watch pay cancel"
    ) { arguments, output throws(Failure) in
        let connection = try Connection(path: arguments.socketPath)
        let isJSON = arguments.has("json")
        let buttons = isJSON ? [] : try connection.status().buttons
        let names = buttons.flatMap { button in
            button.actions.map { EventTable.label(button: button.name, action: $0.name) }
        }
        let table = EventTable(names: names, clock: .wall, usesColour: output.usesColour)
        _ = try connection.ask(.subscribe(Subscription(to: arguments.operands.isEmpty ? nil : Set(arguments.operands))))
        if !isJSON { try output.line(table.header) }
        while true {
            try output.flush()
            let line = try connection.next()
            if isJSON {
                try output.bytes(line.bytes)
            } else if let event = try? line.read(as: DatedEvent.self), let row = table.row(event) {
                try output.line(row)
            }
        }
    }
}
