import GuardModel

/// Gives each recent code a small key, under which it has timers of its own, as a key of `any` does.
final class ScannedCodes {
    private struct Entry {
        let digest: UInt64
        /// It is nil where only its timers are known, from before a restart.
        var text: String?
        var lastSeen: UInt64
    }

    private static let byteLimit: Int = 1 << 20

    private var entries: [Key: Entry] = [:]
    private var keys: [UInt64: Key] = [:]
    private var freeKeys: [Key] = []
    private var bytes: Int = 0
    private var sightings: UInt64 = 0

    func text(of key: Key?) -> String? { if case .code = key { key.flatMap { entries[$0]?.text } } else { nil } }

    /// What stands for the code on the disk.
    func digest(of key: Key) -> UInt64? { entries[key]?.digest }

    func key(for text: String) -> Key {
        let key = key(withDigest: text.stableHash)
        if entries[key]?.text == nil { bytes += text.utf8.count }
        entries[key]?.text = text
        return key
    }

    func key(withDigest digest: UInt64) -> Key {
        sightings += 1
        let key = keys[digest] ?? freeKeys.popLast() ?? .code(UInt16(clamping: entries.count))
        keys[digest] = key
        entries[key, default: Entry(digest: digest, lastSeen: 0)].lastSeen = sightings
        return key
    }

    /// The code that was seen longest ago, while there are too many.
    var surplus: Key? {
        guard entries.count > Limits.codes || bytes > ScannedCodes.byteLimit else { return nil }
        return entries.min { $0.value.lastSeen < $1.value.lastSeen }?.key
    }

    func forget(_ key: Key) {
        guard let entry = entries.removeValue(forKey: key) else { return }
        keys[entry.digest] = nil
        bytes -= entry.text?.utf8.count ?? 0
        freeKeys.append(key)
    }
}
