import DebouncedClient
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
        let reply = try Connection(path: arguments.socketPath).statusWithNotice()
        if arguments.has("json") { return try output.bytes(reply.bytes) }
        let status = try reply.read(as: StatusReply.self)
        if arguments.has("prometheus") { return try output.lines(Metrics.lines(of: status)) }
        if status.stopping == true {
            try output.lines(["The daemon is stopping, and waits for its commands to finish.", ""])
        }
        let devices = status.devices.map { [$0.device, $0.kind, $0.access, $0.path ?? "", $0.name] }
        let buttons = status.buttons.map(statusRow)
        try output.lines(
            devices.isEmpty
                ? ["No device is being read."] : table([["DEVICE", "KIND", "ACCESS", "PATH", "NAME"]] + devices))
        let warnings = (status.storage?.problems ?? []) + (status.disabledAndAbsent ?? []).map(absenceWarning)
        try output.lines(status.config.map { ["The configuration's hash is \($0.hash.printable)."] } ?? [])
        try output.lines(status.controls?.sentences().map(\.printable) ?? [])
        try output.lines(status.devices.flatMap(troubles) + warnings.map { "Warning: \($0.printable)" } + [""])
        if status.scene != Configuration().initialScene {
            try output.lines(["The scene is \(status.scene.printable).", ""])
        }
        try output.lines(
            buttons.isEmpty
                ? ["There are no buttons."] : table([["BUTTON", "STATE", "ACCEPTED", "REJECTED"]] + buttons))
    }

    private static func troubles(of device: DeviceReport) -> [String] {
        let name = device.device.printable
        return [
            device.stuck == 0 ? nil : "\(name) has \(counted(device.stuck, "stuck input")).",
            device.dropped == 0
                ? nil : "The kernel has dropped events of \(name) \(counted(Int(clamping: device.dropped), "time")).",
        ].compactMap { $0 }
    }

    private static func statusRow(of button: ButtonReport) -> [String] {
        let state: [String?] = [
            button.ready ? "ready" : button.block.map { EventTable.detail(of: $0) } ?? "blocked",
            button.block?.reason == .noListener && button.actions.contains { !$0.work.isEmpty }
                ? "unfinished work" : nil,
            button.actions.compactMap(\.state).first.map { "switched \($0)" },
            button.counts.failed.map { "\($0) failed" },
            button.down ? "down" : nil, button.stuck == true ? "stuck" : nil, button.armed == true ? "armed" : nil,
            button.placed.map { $0 == .hidden ? "hidden by a client" : "placed by a client" },
        ]
        let uses: [String] = button.actions.compactMap { action in
            action.usesLeft.map {
                "\(counted($0, "use")) left" + (button.actions.count > 1 ? " for \(action.name)" : "")
            }
        }
        let rejected = button.counts.rejected.sorted { $0.key < $1.key }.map { "\($1) \($0)" }
        return [
            button.name, (state.compactMap { $0 } + uses).joined(separator: ", "), String(button.counts.accepted),
            rejected.isEmpty ? "0" : rejected.joined(separator: ", "),
        ]
    }
}
