import Formats
import GuardModel
import Support

extension Subcommand {
    static let status: Subcommand = Subcommand(
        name: "status", summary: "Show the devices, what blocks each button, and counts",
        options: [
            .json, Option(name: "prometheus", help: "Print metrics, as for node_exporter's textfile collector"),
            .socket,
        ],
        example: "debounced status --prometheus > debounced.prom"
    ) { arguments, output throws(Failure) in
        if arguments.has("json") && arguments.has("prometheus") {
            throw arguments.wrongCall("give --json or --prometheus, not both")
        }
        let status = try Connection(path: arguments.socketPath).ask(JSON(["op": "status"]))
        if arguments.has("json") { return try output.bytes(status.line) }
        if arguments.has("prometheus") { return try output.lines(Metrics.lines(of: status)) }
        let devices = (status["devices"]?.array ?? []).map { device in
            ["device", "kind", "access", "path", "name"].map { device[$0]?.string ?? "" }
        }
        let buttons = (status["buttons"]?.array ?? []).map(statusRow)
        try output.lines(
            devices.isEmpty
                ? ["No device is being read."] : table([["DEVICE", "KIND", "ACCESS", "PATH", "NAME"]] + devices))
        try output.line()
        if let scene = status["scene"]?.string, scene != Configuration().initialScene {
            try output.lines(["The scene is \(scene.printable).", ""])
        }
        try output.lines(
            buttons.isEmpty
                ? ["There are no buttons."] : table([["BUTTON", "STATE", "ACCEPTED", "REJECTED"]] + buttons))
    }

    private static func statusRow(of button: JSON) -> [String] {
        let usesLeft = button["actions"]?.array?.compactMap { $0["uses_left"]?.count }.min()
        let state = [
            button["ready"]?.bool == true ? "ready" : EventTable.detail(of: button),
            button["down"]?.bool == true ? "down" : nil,
            usesLeft.map { "\(counted(Int(clamping: $0), "use")) left" },
        ]
        let rejected = (button["counts"]?["rejected"]?.fields ?? []).map { "\($0.value.text) \($0.name)" }
        return [
            button["button"]?.string ?? "", state.compactMap { $0 }.joined(separator: ", "),
            button["counts"]?["accepted"]?.text ?? "", rejected.isEmpty ? "0" : rejected.joined(separator: ", "),
        ]
    }
}
