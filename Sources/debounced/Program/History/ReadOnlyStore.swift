import Glibc
import Host
import Support

/// A history file that is open for reading, with errors that say what to do.
final class ReadOnlyStore {
    private static let format: Int64 = 2

    private let path: String
    let database: Database
    /// When it was last written, if it is read without locks.
    private let unlockedSince: [Int]?

    init(path: String) throws(Failure) {
        self.path = path
        try ReadOnlyStore.checkAccess(to: path)
        // SQLite would make the missing log, which few readers may. With no log, the file is whole and has no writer.
        unlockedSince = Files.status(of: path + "-wal") == nil ? ReadOnlyStore.lastWrite(of: path) : nil
        do { database = try unlockedSince == nil ? Database(reading: path) : Database(inspecting: path) } catch {
            throw ReadOnlyStore.explain(error, at: path)
        }
        let version = try rows("PRAGMA user_version")[0][0].integer ?? 0
        guard version <= ReadOnlyStore.format else {
            throw Failure(
                "\(path) has format \(version), and this version reads \(ReadOnlyStore.format); use a newer debounced")
        }
        guard version == ReadOnlyStore.format else {
            throw Failure("\(path) holds no history: it is empty, or debounced did not write it")
        }
    }

    var files: [String] { [path, path + "-wal", path + "-shm"] }

    func rows(_ query: String, _ values: [Database.Value] = []) throws(Failure) -> [[Database.Value]] {
        let result = try attempt(query, values)
        do { return try result.get() } catch { throw ReadOnlyStore.explain(error, at: path) }
    }

    /// It returns nil where the query meets damage.
    func undamagedRows(_ query: String, _ values: [Database.Value] = []) throws(Failure) -> [[Database.Value]]? {
        let result = try attempt(query, values)
        do { return try result.get() } catch {
            if error.isDamage { return nil }
            throw ReadOnlyStore.explain(error, at: path)
        }
    }

    private func attempt(_ query: String, _ values: [Database.Value]) throws(Failure)
        -> Result<[[Database.Value]], Database.Trouble>
    {
        let result = Result { () throws(Database.Trouble) in try database.rows(query, values) }
        guard unlockedSince == nil || unlockedSince == ReadOnlyStore.lastWrite(of: path) else {
            throw Failure("\(path) changed while it was being read; try again")
        }
        return result
    }

    private static func explain(_ trouble: Database.Trouble, at path: String) -> Failure {
        let cause = trouble.message.dropFirst("cannot use \(path): ".count)
        let advice = "\nThe history is damaged. The daemon sets it aside at its next start, and begins a new one."
        return Failure("cannot read \(path): \(cause)" + (trouble.isDamage ? advice : ""))
    }

    private static func lastWrite(of path: String) -> [Int] {
        Files.status(of: path).map { [$0.st_mtim.tv_sec, $0.st_mtim.tv_nsec] } ?? []
    }

    private static func checkAccess(to path: String) throws(Failure) {
        guard access(path, R_OK) != 0 else {
            if Files.status(of: path).map({ $0.st_mode & S_IFMT }) == S_IFREG { return }
            throw Failure("cannot read \(path): it is not a file")
        }
        let failure = Failure(cannot: "read \(path)", code: errno)
        switch failure.code {
        case EACCES: throw Failure(failure.message + "\nUse sudo, or join the group debounced and log in again.")
        case ENOENT:
            throw Failure(
                "there is no history at \(path)\nThe daemon has not run yet, has history: off, or uses another --state-dir."
            )
        default: throw failure
        }
    }
}
