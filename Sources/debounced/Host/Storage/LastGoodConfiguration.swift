import Dispatch
import Formats
import Glibc
import GuardModel
import Support

/// A copy, in the state folder, of the files that were last loaded from one path. A start with wrong files uses it.
package final class LastGoodConfiguration: Sendable {
    private static let prefix: String = "last-good-"

    private let path: String
    private let queue: DispatchQueue = DispatchQueue(label: "last good")

    /// It is nil for the built-in configuration.
    package init?(of source: ConfigSource, in folder: String) {
        guard let main = source.absolutePath else { return nil }
        path = "\(folder)/\(LastGoodConfiguration.prefix)\(padded(main.stableHash, to: 16, radix: 16))"
    }

    /// It returns nil if there is none, or this version refuses it.
    package func load() -> LoadedConfiguration? {
        // It names commands, so root must not take one that a lesser user could have written.
        guard let status = Files.status(of: path), status.st_uid == geteuid(), status.st_mode & 0o022 == 0 else {
            return nil
        }
        return LastGoodConfiguration.read(path)
    }

    /// It is of any path and owner, and so only to be looked at.
    package static func newest(in folder: String) -> LoadedConfiguration? {
        let paths = ((try? Files.names(in: folder)) ?? []).filter { $0.hasPrefix(prefix) }.map { "\(folder)/\($0)" }
        return paths.filter(Files.isRegular).map { (Files.status(of: $0)?.st_mtim.tv_sec ?? 0, $0) }.max { $0 < $1 }
            .flatMap { read($1) }
    }

    private static func read(_ path: String) -> LoadedConfiguration? {
        guard var rest = try? Files.read(path, limit: 8 << 20)[...] else { return nil }
        var files: [(name: String, bytes: [UInt8])] = []
        while !rest.isEmpty {
            let parts = rest.split(separator: 0, maxSplits: 2, omittingEmptySubsequences: false)
            guard parts.count == 3, let length = Int(String(decoding: parts[1], as: UTF8.self)),
                (0...parts[2].count).contains(length)
            else { return nil }
            files.append((String(decoding: parts[0], as: UTF8.self), Array(parts[2].prefix(length))))
            rest = parts[2].dropFirst(length)
        }
        return files.isEmpty ? nil : try? LoadedConfiguration(files: files)
    }

    /// Each file is kept as its name, its length and its bytes. It waits for the disk, but not for long.
    package func keep(_ files: [(name: String, bytes: [UInt8])]) {
        guard files.allSatisfy({ Files.isRegular($0.name) }) else { return }
        let bytes = files.flatMap { Array("\($0.name)\0\($0.bytes.count)\0".utf8) + $0.bytes }
        queue.async { [path] in
            guard (try? Files.read(path, limit: bytes.count)) != bytes else { return }
            do throws(Failure) { try Files.replace(path, with: bytes) } catch {
                Log.warning("cannot keep a copy of the configuration for a start with a wrong one: \(error.message)")
            }
        }
        queue.finishWork(within: .seconds(1))
    }
}
