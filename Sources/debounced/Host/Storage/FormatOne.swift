import Glibc
import GuardModel
import Support

/// Reads `state.json`, as the first release wrote it. The files are never changed.
struct FormatOne {
    private struct Head: Decodable {
        let version: UInt64
    }

    private struct Contents: Decodable {
        let enabled: [String: Bool]
        let uses: [String: [String: UInt32]]
        let boot: String?
        let scene: String?
    }

    /// It is nil where there is nothing to take over. The text tells whether that has been done.
    private(set) var found: (state: SavedState, text: String)?
    private(set) var problems: [String] = []
    /// The disk would not give a file, which may be whole.
    private(set) var failure: Failure?

    /// That release left a file that it could not read as it was, and used the spare beside it.
    init(folder: String) {
        for path in [folder + "/state.json", folder + "/state.spare.json"] where found == nil {
            do { found = try FormatOne.read(path) } catch {
                if error.code != nil { failure = error }
                problems.append("\(error.message); it is kept as it is, and this is said until it is mended or removed")
            }
        }
    }

    /// It returns nil if there is no such file.
    private static func read(_ path: String) throws(Failure) -> (SavedState, String)? {
        guard Files.status(of: path) != nil else { return nil }
        let bytes = try Files.read(path, limit: 16 << 20)
        let version = try? Head(json: bytes).version
        if let version, version > 1 {
            throw Failure("the state file \(path) has format \(version), from a newer version of debounced")
        }
        guard version == 1, let state = decode(bytes) else { throw Failure("the state file \(path) is damaged") }
        return (state, String(decoding: bytes, as: UTF8.self).trimmed)
    }

    static func decode(_ bytes: [UInt8]) -> SavedState? {
        guard let contents = try? Contents(json: bytes) else { return nil }
        var state = SavedState()
        state.enabled = Set(contents.enabled.filter(\.value).keys)
        state.disabled = Set(contents.enabled.keys).subtracting(state.enabled)
        state.uses = contents.uses.mapValues { $0.mapValues(Int.init) }
        if ClockReading.isThisBoot(contents.boot) { state.scene = contents.scene }
        return state
    }
}
