import Formats
import Support

extension Subcommand {
    static let watch: Subcommand = Subcommand(
        name: "watch", summary: "Show each verdict and its reason as it happens", operands: "[BUTTON...]",
        operandCount: 0...Int.max, options: [.json, .socket], example: "debounced watch pay cancel"
    ) { arguments, output throws(Failure) in
        let connection = try Connection(path: arguments.socketPath)
        let isJSON = arguments.has("json")
        let buttons = isJSON ? [] : try connection.ask(JSON(["op": "status"]))["buttons"]?.array ?? []
        let names = buttons.flatMap { button in
            (button["actions"]?.array ?? []).map {
                EventTable.label(button: button["button"]?.string ?? "", action: $0["action"]?.string)
            }
        }
        let table = EventTable(names: names, clock: .wall, usesColour: output.usesColour)
        _ = try connection.ask(
            JSON(["op": "subscribe", "buttons": arguments.operands.isEmpty ? nil : arguments.operands]))
        if !isJSON { try output.line(table.header) }
        while true {
            try output.flush()
            let event = try connection.next()
            if isJSON { try output.bytes(event.line) } else if let row = table.row(event) { try output.line(row) }
        }
    }
}
