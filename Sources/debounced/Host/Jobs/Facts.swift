import Formats
import Glibc
import GuardModel

/// What a command is told. It goes into the environment and never into the command's text.
package enum Facts {
    package static let names: [String] = Command.factNames + ["DEBOUNCED_KEY"]

    static func variables(for job: Job, instance: String) -> [String: String] {
        let values = [
            job.button, job.action, job.device, job.instance ?? instance, job.seq.map { String($0) },
            job.count.map { String($0) }, job.reason?.rawValue, job.code, job.state?.switchState, job.key?.name,
        ]
        return Dictionary(zip(names, values).compactMap { name, value in value.map { (name, $0) } }) { first, _ in first
        }
    }

    static func parse(_ lines: [String]) -> [String: String] {
        let pairs = lines.map { $0.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false) }
        return Dictionary(pairs.filter { $0.count == 2 }.map { (String($0[0]), String($0[1])) }) { first, _ in first }
    }

    /// The daemon's own environment, less what was meant for the daemon alone.
    static let inherited: [String: String] = {
        let entries = sequence(first: environ) { $0 + 1 }.prefix { $0.pointee != nil }
        return parse(entries.compactMap { $0.pointee.map { String(cString: $0) } }).filter {
            !Systemd.owns(variable: $0.key) && !Command.factNames.contains($0.key)
        }
    }()
}
