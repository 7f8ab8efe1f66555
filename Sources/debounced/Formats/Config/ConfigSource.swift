import Glibc
import Support

/// Where the configuration comes from. Each load looks afresh.
package enum ConfigSource: Sendable {
    case file(String)
    /// The file in `/etc` if there is one, and otherwise the built-in one.
    case standard
    case builtIn

    package static let standardPath: String = "/etc/debounced/config.yaml"

    static let builtInName: String = "the built-in configuration"
    private static let builtInText: String = """
        buttons:
          left: {key: BTN_LEFT}
          right: {key: BTN_RIGHT}
          middle: {key: BTN_MIDDLE}
          touch: {region: anywhere}
        """

    package func load() throws(Failure) -> LoadedConfiguration {
        switch self {
        case .file(let path):
            return try LoadedConfiguration(files: ConfigSource.read([path] + ConfigSource.dropIns(beside: path)))
        case .standard:
            // A file that cannot be read is an error, and no reason to fall back.
            let isAbsent = access(ConfigSource.standardPath, F_OK) != 0 && errno == ENOENT
            return try (isAbsent ? ConfigSource.builtIn : .file(ConfigSource.standardPath)).load()
        case .builtIn:
            return try LoadedConfiguration(files: [(ConfigSource.builtInName, Array(ConfigSource.builtInText.utf8))])
        }
    }

    /// Once the file in `/etc` has been found, its absence is an error. Falling back would take every guard away.
    package mutating func loadAndStay() throws(Failure) -> LoadedConfiguration {
        let loaded = try load()
        if loaded.source == ConfigSource.standardPath { stay() }
        return loaded
    }

    package mutating func stay() { self = path.map(ConfigSource.file) ?? self }

    /// Only a file named `config.yaml` has them, so that a draft in the same folder can be checked by itself.
    private static func dropIns(beside path: String) throws(Failure) -> [String] {
        guard Files.name(of: path) == "config.yaml" else { return [] }
        let folder = String(path.dropLast("config.yaml".count)) + "config.d"
        do {
            return try Files.names(in: folder).filter { $0.hasSuffix(".yaml") }.map { "\(folder)/\($0)" }
        } catch {
            throw Failure(error.message, status: .wrongCall)
        }
    }

    private static func read(_ paths: [String]) throws(Failure) -> [(name: String, bytes: [UInt8])] {
        var room = DocumentReader.sizeLimit
        var files: [(name: String, bytes: [UInt8])] = []
        for path in paths {
            let bytes: [UInt8]
            do { bytes = try Files.read(path, limit: room) } catch { throw Failure(error.message, status: .wrongCall) }
            room -= bytes.count
            guard room >= 0 else {
                throw Failure("\(path):1:1: the configuration is larger than the limit of 1 MiB", status: .wrongCall)
            }
            files.append((path, bytes))
        }
        return files
    }
}
