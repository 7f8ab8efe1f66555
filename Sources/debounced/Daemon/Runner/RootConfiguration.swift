import Formats
import Glibc
import GuardModel
import Host
import Support

/// The configuration that the runner takes its commands from. It is the one that the daemon has loaded, if only root
/// could have written that.
final class RootConfiguration {
    private let source: ConfigSource
    private let lastGood: LastGoodConfiguration?
    private var loaded: (digest: String, configuration: Configuration)?

    init(_ source: ConfigSource, stateFolder: String) {
        self.source = source
        lastGood = LastGoodConfiguration(of: source, in: stateFolder)
    }

    func configuration(withDigest digest: String) throws(Failure) -> Configuration {
        if let loaded, loaded.digest == digest { return loaded.configuration }
        var found = (try? source.load()) ?? (try? source.load(takesSafestReading: true))
        if let present = found, present.digest == digest {
            for name in present.fileNames { try RootConfiguration.checkOwner(of: name) }
            lastGood?.keep(present.files)
        } else {
            found = lastGood?.load()
        }
        guard let found, found.digest == digest else {
            throw Failure(
                "the files in /etc/debounced are not those that the daemon has loaded; run sudo debounced reload")
        }
        loaded = (digest, found.configuration)
        return found.configuration
    }

    func command(for purpose: Job.Purpose, rule: Int?, facts: [String: String], digest: String) throws(Failure)
        -> Command
    {
        let configuration = try configuration(withDigest: digest)
        let button = configuration.buttons.first { $0.name == facts["DEBOUNCED_BUTTON"] }
        let action = button?.actions.first { $0.name == facts["DEBOUNCED_ACTION"] }
        let entry = configuration.devices?.first { $0.name == facts["DEBOUNCED_DEVICE"] }
        let command: Command? =
            switch purpose {
            case .work: action?.run
            case .recover: action?.recover
            case .onReject: action?.onReject
            case .wake: entry?.wake?.run
            case .stuck: entry?.stuck?.run
            case .idle: rule.flatMap { configuration.idle.indices.contains($0) ? configuration.idle[$0].run : nil }
            case .survivor: nil
            }
        guard let command, command.user != nil else {
            throw Failure("the configuration has no such command with a user")
        }
        return command
    }

    /// Whoever could write the file, or a folder on the way to it, could run anything as root.
    private static func checkOwner(of path: String) throws(Failure) {
        guard let real = realpath(path, nil) else { throw Failure(cannot: "find \(path)") }
        defer { free(real) }
        for start in [path, String(cString: real)] {
            for part in sequence(first: start, next: { ["/", "."].contains($0) ? nil : Files.folder(of: $0) }) {
                // In a sticky folder, only its owner can replace what is root's.
                guard let status = Files.status(of: part), status.st_uid == 0,
                    status.st_mode & 0o022 == 0
                        || (status.st_mode & S_ISVTX != 0 && part != start && part != Files.folder(of: start))
                else { throw Failure("a command with a user needs \(part) to be root's, and writable only by root") }
            }
        }
    }
}
