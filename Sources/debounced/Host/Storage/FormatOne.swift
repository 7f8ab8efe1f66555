import Glibc
import GuardModel
import Support

/// Reads `state.json`, as the first release wrote it. The files are never changed, so that release can still use them.
struct FormatOne {
    /// Nil where there is nothing to take over. The text tells whether that has been done.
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

    /// Nil if there is no such file.
    private static func read(_ path: String) throws(Failure) -> (SavedState, String)? {
        guard Files.status(of: path) != nil else { return nil }
        let bytes = try Files.read(path, limit: 16 << 20)
        let json = try? JSONParser.parse(bytes[...])
        if let found = json?["version"]?.count, found > 1 {
            throw Failure("the state file \(path) has format \(found), from a newer version of debounced")
        }
        guard let json, let state = decode(json) else { throw Failure("the state file \(path) is damaged") }
        return (state, json.text)
    }

    static func decode(_ json: JSON) -> SavedState? {
        func entries<Value>(_ json: JSON?, _ convert: (JSON) -> Value?) -> [String: Value]? {
            guard let fields = json?.fields else { return nil }
            let converted = fields.compactMap { field in convert(field.value).map { (field.name, $0) } }
            return converted.count == fields.count ? Dictionary(converted) { first, _ in first } : nil
        }
        guard json["version"]?.count == 1, let enabled = entries(json["enabled"], \.bool),
            let uses = entries(json["uses"], { entries($0) { $0.count.flatMap { Int(exactly: $0) } } })
        else { return nil }
        var state = SavedState()
        state.enabled = Set(enabled.filter(\.value).keys)
        state.disabled = Set(enabled.keys).subtracting(state.enabled)
        state.uses = uses
        if ClockReading.isThisBoot(json["boot"]?.string) { state.scene = json["scene"]?.string }
        return state
    }
}
