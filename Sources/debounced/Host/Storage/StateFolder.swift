import CEvdev
import Glibc
import Support

/// The folder that holds the state and the history. One daemon owns it, for as long as that lives.
package final class StateFolder: Sendable {
    package let path: String
    private let lock: Locked<Descriptor?> = Locked(nil)

    /// Fails only where another daemon owns it. With a folder that cannot be used, the daemon goes on unsaved.
    package init(_ path: String) throws(Failure) {
        self.path = path
        do { try own() } catch  where error.code != nil {}
    }

    package var isOwned: Bool { lock.with { $0 != nil } }

    /// Whether a reboot empties it.
    package var isInRAM: Bool {
        guard let system = StateFolder.fileSystem(of: path) else { return false }
        guard system.f_type == OVERLAYFS_SUPER_MAGIC else { return StateFolder.isRAM(system) }
        if let upper = upperLayer.flatMap(StateFolder.fileSystem) { return StateFolder.isRAM(upper) }
        // The start-up may have hidden that layer. An overlay shows its size, and a tmpfs is no larger than the memory.
        return Double(system.f_blocks) * Double(system.f_bsize)
            <= Double(sysconf(Int32(_SC_PHYS_PAGES)) * Int(getpagesize()))
    }

    /// The folder that takes the writes to the overlay.
    private var upperLayer: String? {
        guard let folder = try? Descriptor(opening: path),
            let mount = StateFolder.lines(of: "/proc/self/fdinfo/\(folder.raw)").first(where: { $0.first == "mnt_id:" }
            ),
            let entry = StateFolder.lines(of: "/proc/self/mountinfo").first(where: { $0.first == mount.last })
        else { return nil }
        let option = entry.last?.split(separator: ",").first { $0.hasPrefix("upperdir=") }
        return option.map { String($0.dropFirst("upperdir=".count)) }
    }

    private static func lines(of path: String) -> [[Substring]] {
        let text = String(decoding: (try? Files.read(path, limit: 1 << 20)) ?? [], as: UTF8.self)
        return text.split(separator: "\n").map { $0.split(whereSeparator: \.isWhitespace) }
    }

    private static func fileSystem(of path: String) -> statfs? {
        var system = statfs()
        return statfs(path, &system) == 0 ? system : nil
    }

    private static func isRAM(_ system: statfs) -> Bool { system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC }

    func own() throws(Failure) {
        try lock.with { lock in Result { () throws(Failure) in try take(&lock) } }.get()
    }

    private func take(_ lock: inout Descriptor?) throws(Failure) {
        guard lock == nil || Files.status(of: path + "/lock") == nil else { return }
        try Files.makeFolder(path)
        // Whoever can open the file can hold the lock, so the folder itself would not do.
        let file = try Files.create(path + "/lock", mode: 0o600)
        // A command that was being started when the last daemon died shares its lock until it has called exec.
        for _ in 0..<20 {
            if flock(file.raw, LOCK_EX | LOCK_NB) == 0 { return lock = file }
            guard errno == EWOULDBLOCK else { throw Failure(cannot: "lock \(path)") }
            usleep(10_000)
        }
        throw Failure("another daemon is using the state folder \(path); stop it, or give this one its own --state-dir")
    }
}
