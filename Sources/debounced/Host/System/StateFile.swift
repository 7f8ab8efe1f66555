import Dispatch
import Glibc
import GuardModel
import Support

/// Keeps what must outlive the daemon. Writes happen on a queue of their own, and only the newest is made.
package final class StateFile: @unchecked Sendable {
    static let version: UInt64 = 1

    /// A scene lasts until reboot, so it is saved with the boot that it belongs to.
    private static let bootID: String? = (try? Files.read("/proc/sys/kernel/random/boot_id", limit: 64)).map {
        String(decoding: $0, as: UTF8.self).trimmed
    }

    package let loaded: SavedState
    private let folder: String
    private let path: String
    private let queue: DispatchQueue = DispatchQueue(label: "state")
    private let unwritten: Locked<SavedState?> = Locked(nil)
    /// The writes that were to come first, and are not over yet.
    private let awaitedWrites: DispatchGroup = DispatchGroup()
    /// The queue's: what could not be written, why, and the next attempt.
    private var failed: (state: SavedState, failure: Failure, retry: Alarm)?

    /// A file that is damaged, or from a later version, is left as it is, and a second one is used beside it.
    package init(folder: String) {
        self.folder = folder
        let usual = folder + "/state.json"
        let spare = folder + "/state.spare.json"
        do {
            if let state = try StateFile.read(usual) {
                (loaded, path) = (state, usual)
                // Otherwise it would come back whenever the usual file is removed.
                if rename(spare, spare + ".old") == 0 {
                    Log.warning("\(usual) can be read again and is used; the state since then is in \(spare).old")
                }
            } else {
                // Someone has removed the file that could not be read.
                rename(spare, usual)
                (loaded, path) = (try StateFile.read(usual) ?? SavedState(), usual)
            }
        } catch {
            Log.warning("\(error.message); it is kept as it is, and \(spare) is used instead")
            (loaded, path) = ((try? StateFile.read(spare)) ?? SavedState(), spare)
        }
    }

    /// With `comesFirst` it waits briefly, so that a `once` is on disk before its command starts. It does not while an
    /// earlier such wait is still unanswered, or a stalled disk would delay every press.
    package func save(_ state: SavedState, comesFirst: Bool) {
        let isQueued = unwritten.with { unwritten in
            defer { unwritten = state }
            return unwritten != nil
        }
        if !isQueued { queue.async { self.write() } }
        guard comesFirst else { return }
        let isStalled = awaitedWrites.wait(timeout: .now()) == .timedOut
        queue.async(group: awaitedWrites) {}
        if !isStalled { _ = awaitedWrites.wait(timeout: .now() + .milliseconds(100)) }
    }

    /// Runs `work` on `target` once everything saved so far is on disk, or has failed to get there.
    package func whenWritten(on target: DispatchQueue, _ work: @escaping @Sendable () -> Void) {
        queue.async { target.async(execute: work) }
    }

    package func writeWhatFailed() { queue.async { self.write() } }

    private func write() {
        guard let state = unwritten.with({ $0.take() }) ?? failed?.state else { return }
        do {
            try Files.makeFolder(folder)
            try Files.replace(path, with: StateFile.encode(state).line)
            if failed.take() != nil { Log.info("the state is saved again") }
        } catch {
            if error != failed?.failure {
                Log.warning("\(error.message); until that is mended, the state will not survive a restart")
            }
            failed = (state, error, Alarm(after: .seconds(5), on: queue) { [unowned self] in write() })
        }
    }

    static func encode(_ state: SavedState) -> JSON {
        JSON([
            "version": version, "enabled": JSON(state.enabled), "uses": JSON(state.uses.mapValues { JSON($0) }),
            "scene": state.scene, "boot": bootID,
        ])
    }

    /// Nil if there is no such file.
    private static func read(_ path: String) throws(Failure) -> SavedState? {
        let bytes: [UInt8]
        do { bytes = try Files.read(path, limit: 16 << 20) } catch  where error.code == ENOENT || error.code == ENOTDIR
        { return nil }
        let json = try? JSONParser.parse(bytes[...])
        if let found = json?["version"]?.count, found > version {
            throw Failure("the state file \(path) has format \(found), from a newer version of debounced")
        }
        guard let json, let state = decode(json) else { throw Failure("the state file \(path) is damaged") }
        return state
    }

    static func decode(_ json: JSON) -> SavedState? {
        func entries<Value>(_ json: JSON?, _ convert: (JSON) -> Value?) -> [String: Value]? {
            guard let fields = json?.fields else { return nil }
            let converted = fields.compactMap { field in convert(field.value).map { (field.name, $0) } }
            return converted.count == fields.count ? Dictionary(converted) { first, _ in first } : nil
        }
        guard json["version"]?.count == version, let enabled = entries(json["enabled"], \.bool),
            let uses = entries(json["uses"], { entries($0) { $0.count.flatMap { Int(exactly: $0) } } })
        else { return nil }
        var state = SavedState()
        (state.enabled, state.uses) = (enabled, uses)
        if let bootID, json["boot"]?.string == bootID { state.scene = json["scene"]?.string }
        return state
    }
}
