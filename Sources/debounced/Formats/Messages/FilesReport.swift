import Support

/// How the configuration's files differ from what the daemon has loaded.
package struct FilesReport: Codable, Sendable {
    private enum CodingKeys: String, CodingKey {
        case path, edited, added, removed
        case reloadFailed = "reload_failed"
        case unread = "warnings"
    }

    /// Of the main file, as `ConfigSource.absolutePath` gives it.
    private let path: String
    private let edited: [String]
    private let added: [String]
    private let removed: [String]
    private let reloadFailed: Bool
    /// A sentence for each file that looks like configuration, and that no reload would read.
    private let unread: [String]?

    /// It reads the disk, and is nil where the files cannot be compared.
    package init?(comparing source: ConfigSource, with loaded: LoadedConfiguration, reloadFailed: Bool) {
        guard let path = source.absolutePath, let new = source.presentFiles else { return nil }
        // The built-in configuration, which stands in for a missing file, is no file itself.
        let isFromFiles = loaded.source != ConfigSource.builtInName
        let old = Dictionary(isFromFiles ? loaded.files : []) { first, _ in first }
        let warnings = UnreadFiles(beside: source.path ?? "", reading: Set(new.keys)).warnings
        self.path = path
        self.reloadFailed = reloadFailed
        unread = warnings.isEmpty ? nil : warnings
        edited = new.keys.filter { old[$0] != nil && old[$0] != new[$0] }.sorted()
        added = new.keys.filter { old[$0] == nil }.sorted()
        removed = old.keys.filter { new[$0] == nil }.sorted()
    }

    package var warnings: [String] { (unread ?? []).map { "warning: " + $0 } }

    package func isAbout(_ source: ConfigSource) -> Bool { source.absolutePath == path }

    /// It returns empty if nothing differs.
    package func notice(loadedBy command: String, haveErrors: Bool) -> [String] {
        let kinds: [(String, [String])] = [("edited", edited), ("added", added), ("removed", removed)]
        let changes: [String] = kinds.flatMap { kind, paths in paths.map { "  \($0) was \(kind)" } }
        guard !changes.isEmpty else { return [] }
        let advice =
            reloadFailed
            ? "The last reload failed, so it runs the last good configuration. Mend the errors that debounced check lists, then run: "
            : haveErrors ? "To load them, mend their errors, then run: " : "To load them, run: "
        return ["warning: the configuration files differ from what the daemon has loaded:"] + changes + [
            advice + command
        ]
    }
}
