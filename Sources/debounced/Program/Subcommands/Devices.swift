import GuardInput
import GuardModel
import Host
import Support

extension Subcommand {
    static let devices: Subcommand = Subcommand(
        name: "devices", summary: "List the input devices, and how to name each in a configuration",
        options: [.config, .json], example: "sudo debounced devices"
    ) { arguments, output throws(Failure) in
        let configuration = try arguments.config.load().configuration
        let survey = try DeviceSurvey()
        let devices = survey.descriptions
        func stanza(_ device: DeviceDescription) -> String {
            Stanza.entry(
                Stanza.name(for: device, among: devices), Stanza.conditions(singlingOut: device, among: devices))
        }
        func entry(_ device: DeviceDescription) -> DeviceEntry? {
            configuration.devices == nil ? nil : configuration.entry(matching: device)
        }
        if arguments.has("json") {
            let list: [JSONObject] = devices.map { device in
                [
                    "path": device.paths.first, "name": device.name, "id": device.id, "phys": device.phys,
                    "uniq": device.uniq, "links": Array(device.paths.dropFirst()), "kind": device.kindName,
                    "entry": entry(device)?.name, "stanza": stanza(device),
                ]
            }
            try output.bytes(list.jsonLine)
        } else if !devices.isEmpty {
            let rows = devices.map { device in
                let use =
                    entry(device).map { "\($0.name) (\($0.access))" }
                    ?? (configuration.devices == nil ? "(observed)" : "(not read)")
                return [device.paths.first ?? "", device.kindName, device.id, use, stanza(device)]
            }
            try output.lines(table([["PATH", "KIND", "ID", "ENTRY", "STANZA"]] + rows))
        } else if survey.failures.isEmpty {
            try output.line("There are no input devices under \(DeviceNode.folder).")
        }
        guard let failure = survey.failures.first else { return }
        let more = survey.failures.count - 1
        let message = failure.message + (more > 0 ? " (and \(more) more)" : "")
        if devices.isEmpty { throw Failure(message) }
        Output.remark(message)
    }
}
