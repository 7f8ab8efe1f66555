import DebouncedClient
import Formats
import Host
import Support

extension Subcommand {
    static let check: Subcommand = Subcommand(
        name: "check", summary: "List what is wrong with a configuration", options: [.config],
        example: "debounced check --config panel.yaml"
    ) { arguments, output throws(Failure) in
        var isValid: Bool = false
        defer { remarkOnUnloadedChanges(arguments, haveErrors: !isValid) }
        let loaded = try arguments.config.load()
        isValid = true
        let survey = loaded.configuration.devices?.isEmpty == false ? try? DeviceSurvey() : nil
        let warnings = Warnings.about(loaded, on: .thisMachine(survey: survey))
        for warning in warnings { Output.remark(warning.description) }
        let buttons = counted(loaded.configuration.buttons.count, "button")
        try output.line("\(loaded.source.printable) is valid: \(buttons), \(counted(warnings.count, "warning"))")
        try output.flush()
    }

    private static func remarkOnUnloadedChanges(_ arguments: Arguments, haveErrors: Bool) {
        // systemd sets MAINPID for a unit's ExecReload, which is about to load the files.
        guard environmentValue("MAINPID") == nil, let connection = Connection.ifServed(path: arguments.socketPath),
            let files = try? connection.status().files, files.isAbout(arguments.config)
        else { return }
        connection.remark(on: files, haveErrors: haveErrors)
    }
}
