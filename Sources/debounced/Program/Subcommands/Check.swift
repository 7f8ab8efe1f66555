import Daemon
import Host
import Support

extension Subcommand {
    static let check: Subcommand = Subcommand(
        name: "check", summary: "List what is wrong with a configuration", options: [.config],
        example: "debounced check --config panel.yaml"
    ) { arguments, output throws(Failure) in
        let loaded = try arguments.config.load()
        let warnings = Warnings.about(
            loaded, survey: loaded.configuration.devices?.isEmpty == false ? try? DeviceSurvey() : nil)
        for warning in warnings { Output.remark(warning.description) }
        let buttons = counted(loaded.configuration.buttons.count, "button")
        try output.line("\(loaded.source.printable) is valid: \(buttons), \(counted(warnings.count, "warning"))")
    }
}
