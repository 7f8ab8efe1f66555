import Glibc
import Support

/// Finds files that look like part of the configuration and are not read. Reading them could break a working set-up.
struct UnreadFiles {
    private static let folderNames: Set<String> = [DropIns.folderName, "conf.d", "config.yaml.d"]
    private static let yamlEndings: Set<String> = ["yaml", "yml", "yam", "ymal", "json"]
    /// Any further ending, such as `bak`, `dpkg-old` or `disabled`, says that the file is meant to be left out.
    private static let neutralEndings: Set<String> = ["txt", "conf", "cfg", "config"]

    private let main: String
    private let read: Set<String>

    init(beside main: String, reading read: Set<String>) {
        self.main = main == ConfigSource.builtInName ? ConfigSource.standardPath : main
        self.read = read
    }

    var warnings: [String] {
        var warnings: [String] = []
        find { path, cause in warnings.append("\(path) is not read: \(cause)") }
        return warnings
    }

    func report(to problems: Problems) {
        find { path, cause in problems.warn(Place(file: path, line: 1, column: 1), "this file is not read: \(cause)") }
    }

    private func find(_ found: (_ path: String, _ cause: String) -> Void) {
        let name = Files.name(of: main)
        let prefix = String(main.dropLast(name.count))
        let expected = prefix + DropIns.mainName
        // A draft is checked by itself.
        guard name == DropIns.mainName || (isNamedLikeMain(name) && Files.status(of: expected) == nil) else {
            return
        }
        func warn(of path: String, _ cause: String) {
            guard !read.contains(path) && looksLikeConfiguration(path) else { return }
            let twin = DropIns.plainPath(of: path).flatMap { read.contains($0) ? $0 : nil }
            found(path, twin.map { "it clashes with \($0); delete one of them" } ?? cause)
        }
        for sibling in names(in: Files.folder(of: main)) {
            if isNamedLikeMain(sibling) { warn(of: prefix + sibling, "the main file is \(main)") }
            guard UnreadFiles.folderNames.contains(sibling.lowercased()) else { continue }
            let cause =
                if !read.contains(DropIns.main(at: expected)) {
                    "config.d needs a \(DropIns.mainName) beside it"
                } else if sibling != DropIns.folderName {
                    "its folder must be named config.d"
                } else {
                    "its name must end in .yaml or .yml"
                }
            for file in names(in: prefix + sibling) { warn(of: "\(prefix)\(sibling)/\(file)", cause) }
        }
    }

    private func names(in folder: String) -> [String] { (try? Files.names(in: folder)) ?? [] }

    private func parts(of name: String) -> [String] { name.lowercased().split(separator: ".").map(\.trimmed) }

    private func isNamedLikeMain(_ name: String) -> Bool {
        let parts = parts(of: name)
        return parts.first == "config"
            && parts.dropFirst().allSatisfy(UnreadFiles.yamlEndings.union(UnreadFiles.neutralEndings).contains)
    }

    private func looksLikeConfiguration(_ path: String) -> Bool {
        guard let status = Files.status(of: path), status.st_mode & S_IFMT == S_IFREG, !path.hasSuffix("~"),
            !path.hasSuffix("#")
        else { return false }
        let parts = parts(of: Files.name(of: path))
        let endings = parts.dropFirst().reversed().drop(while: UnreadFiles.neutralEndings.contains)
        if let ending = endings.first { return UnreadFiles.yamlEndings.contains(ending) }
        // The name does not tell it from a note, so its text must.
        guard parts.first != "readme", let bytes = try? Files.read(path, limit: 1 << 16) else { return false }
        let text = String(decoding: bytes, as: UTF8.self).lowercased()
        return Section.top.settings.contains { text.contains($0 + ":") || text.contains($0 + "\":") }
    }
}
