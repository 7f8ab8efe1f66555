import Formats
import Glibc
import GuardModel

/// What a command is told. It goes into the environment and never into the command's text.
enum Facts {
    static func variables(for job: Job, instance: String) -> [String: String] {
        let values = [
            job.button, job.action, job.device, job.instance ?? instance, job.seq.map { String($0) },
            job.count.map { String($0) },
            job.reason?.rawValue, job.code, job.state?.switchState,
        ]
        let known = zip(Command.factNames, values).compactMap { name, value in value.map { (name, $0) } }
        return Dictionary(known) { first, _ in first }
    }

    /// The daemon's own environment, less what was meant for the daemon alone.
    static let inherited: [String: String] = {
        var variables: [String: String] = [:]
        var entry = environ
        while let text = entry.pointee {
            let parts = String(cString: text).split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
            if parts.count == 2 { variables[String(parts[0])] = String(parts[1]) }
            entry += 1
        }
        return variables.filter { !Systemd.owns(variable: $0.key) && !Command.factNames.contains($0.key) }
    }()
}
