import Support

/// The rule for which files make up a configuration.
package enum DropIns {
    typealias File = (name: String, bytes: [UInt8])

    package static let mainName: String = "config.yaml"
    static let folderName: String = "config.d"

    /// Only the main file has one, so that a draft in the same folder can be checked by itself.
    package static func folder(beside main: String) -> String? {
        guard let plain = plainPath(of: main), Files.name(of: plain) == mainName,
            main == plain || Files.status(of: plain) == nil
        else { return nil }
        return plain.dropLast(mainName.count) + folderName
    }

    /// It is the path itself, or else a `config.yml` that stands in for a missing `config.yaml`.
    package static func main(at path: String) -> String {
        guard Files.name(of: path) == mainName, Files.status(of: path) == nil else { return path }
        return twins(of: path).first ?? path
    }

    /// It is how the file would be named with the ending `.yaml`, and nil for a file that is no YAML.
    static func plainPath(of path: String) -> String? {
        let ending = [".yaml", ".yml"].first(where: path.lowercased().hasSuffix)
        return ending.map { path.dropLast($0.count) + ".yaml" }
    }

    /// They come in the order in which they are read.
    static func paths(with wanted: String) throws(Failure) -> [String] {
        let main = main(at: wanted)
        guard let folder = folder(beside: main) else { return [main] }
        do {
            let dropIns = try Files.names(in: folder).filter { plainPath(of: $0) != nil }.map { "\(folder)/\($0)" }
            return [main] + twins(of: main) + dropIns
        } catch {
            throw Failure(error.message, status: .wrongCall)
        }
    }

    /// Leaves out each `.yml` file that does not load beside its `.yaml` twin, since it is an older copy of that.
    static func withoutClashes(_ files: [File], ofAnyYML: Bool = false) -> [File] {
        let names = Set(files.map(\.name))
        let doubtful = files.dropFirst().map(\.name).filter { name in
            plainPath(of: name).map { $0 != name && (ofAnyYML || names.contains($0)) } ?? false
        }
        var skipped = Set(doubtful)
        for name in doubtful {
            let trial = files.filter { $0.name == name || !skipped.contains($0.name) }
            if (try? LoadedConfiguration(files: trial, takesSafestReading: true)) != nil { skipped.remove(name) }
        }
        return files.filter { !skipped.contains($0.name) }
    }

    private static func twins(of main: String) -> [String] {
        let prefix = String(main.dropLast(Files.name(of: main).count))
        let siblings = ((try? Files.names(in: Files.folder(of: main))) ?? []).map { prefix + $0 }
        return siblings.filter { $0 != main && plainPath(of: $0) == plainPath(of: main) }
    }
}
