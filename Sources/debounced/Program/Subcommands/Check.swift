import DebouncedClient
import Formats
import Host
import Support

extension Subcommand {
    static let check: Subcommand = Subcommand(
        name: "check", summary: "List what is wrong with a configuration",
        details: "It prints the configuration's hash, which `status` and the metrics show once it is loaded.",
        options: [.config, .json, Option(name: "strict", help: "Exit with 2 for warnings too")],
        example: "debounced check --config panel.yaml"
    ) { arguments, output throws(Failure) in
        var isValid: Bool = false
        defer { remarkOnUnloadedChanges(arguments, haveErrors: !isValid) }
        let loaded: LoadedConfiguration
        do throws(Failure) { loaded = try arguments.config.load() } catch {
            guard arguments.has("json") else { throw error }
            let errors = error.message.split(separator: "\n").map { finding(String($0)) }
            try output.bytes((["valid": false, "errors": errors, "warnings": [String]()] as JSONObject).jsonLine)
            try output.flush()
            throw Failure("the configuration has \(counted(errors.count, "error"))", status: error.status)
        }
        isValid = true
        let survey = loaded.configuration.devices?.isEmpty == false ? try? DeviceSurvey() : nil
        let warnings = Warnings.about(loaded, on: .thisMachine(survey: survey)).map(\.description)
        let buttons = loaded.configuration.buttons.count
        if arguments.has("json") {
            let result: JSONObject = [
                "valid": true, "hash": loaded.hash, "buttons": buttons, "errors": [String](),
                "warnings": warnings.map(finding),
            ]
            try output.bytes(result.jsonLine)
        } else {
            warnings.forEach(Output.remark)
            try output.line(
                "\(loaded.source.printable) is valid: \(counted(buttons, "button")), \(counted(warnings.count, "warning")), hash \(loaded.hash)"
            )
        }
        try output.flush()
        if arguments.has("strict") && !warnings.isEmpty {
            throw Failure("with --strict, a warning is an error", status: .wrongCall)
        }
    }

    private static func finding(_ line: String) -> JSONObject {
        guard let parts = line.wholeMatch(of: /(.*?):(\d+):(\d+): (?:warning: )?(.*)/) else { return ["message": line] }
        return ["file": String(parts.1), "line": Int(parts.2), "column": Int(parts.3), "message": String(parts.4)]
    }

    private static func remarkOnUnloadedChanges(_ arguments: Arguments, haveErrors: Bool) {
        // systemd sets MAINPID for a unit's ExecReload, which is about to load the files.
        guard environmentValue("MAINPID") == nil, let connection = Connection.ifServed(path: arguments.socketPath),
            let files = try? connection.status().files, files.isAbout(arguments.config)
        else { return }
        connection.remark(on: files, haveErrors: haveErrors)
    }
}
