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

    package func load(takesSafestReading: Bool = false, without omitted: String? = nil) throws(Failure)
        -> LoadedConfiguration
    {
        switch self {
        case .file(let path):
            let files = try ConfigSource.read(DropIns.paths(with: path).filter { $0 != omitted })
            return try LoadedConfiguration(
                files: DropIns.withoutClashes(files, ofAnyYML: takesSafestReading),
                takesSafestReading: takesSafestReading)
        case .standard:
            // A file that cannot be read is an error, and no reason to fall back.
            let isAbsent = access(DropIns.main(at: ConfigSource.standardPath), F_OK) != 0 && errno == ENOENT
            let source = isAbsent ? ConfigSource.builtIn : .file(ConfigSource.standardPath)
            return try source.load(takesSafestReading: takesSafestReading)
        case .builtIn:
            return try LoadedConfiguration(files: [(ConfigSource.builtInName, Array(ConfigSource.builtInText.utf8))])
        }
    }

    /// Once the file in `/etc` has been found, its absence is an error. Falling back would take every guard away.
    package mutating func loadAndStay() throws(Failure) -> LoadedConfiguration {
        let loaded = try load()
        if loaded.source != ConfigSource.builtInName { stay() }
        return loaded
    }

    package mutating func stay() { self = path.map(ConfigSource.file) ?? self }

    /// It is the same from any working folder. A link to the file is not followed, since `config.d` is beside the link.
    package var absolutePath: String? {
        guard let path else { return nil }
        guard let folder = realpath(Files.folder(of: path), nil) else { return path }
        defer { free(folder) }
        return String(cString: folder) + "/" + Files.name(of: path)
    }

    var path: String? {
        if case .file(let path) = self { return path }
        if case .standard = self { return ConfigSource.standardPath }
        return nil
    }

    /// These are the files that a reload would read now, by path. It is nil where that cannot be told.
    package var presentFiles: [String: [UInt8]]? {
        guard let path else { return nil }
        if case .standard = self, Files.status(of: DropIns.main(at: path)) == nil { return [:] }
        guard let paths = try? DropIns.paths(with: path) else { return nil }
        var files: [(name: String, bytes: [UInt8])] = []
        for path in paths where Files.status(of: path) != nil {
            // Reading a pipe would take its contents from the next reload.
            guard Files.isRegular(path) else { return nil }
            do { files.append((path, try Files.read(path, limit: DocumentReader.sizeLimit))) } catch {
                // A file that the daemon may not read is not one that it has loaded.
                guard error.code == EACCES else { return nil }
                files.append((path, [0]))
            }
        }
        return Dictionary(DropIns.withoutClashes(files)) { first, _ in first }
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
