import Formats
import Glibc
import GuardModel
import Support

/// Finds damage anywhere in a history, and begins a new file with the rows that can still be read.
enum HistoryRepair {
    /// It reads the whole file, through a connection of its own.
    static func findsDamage(in path: String) -> Bool {
        guard Files.isRegular(path) else { return false }
        do {
            let database = try Database(reading: path)
            try database.execute("PRAGMA cache_size = -64")
            try database.verify()
            return false
        } catch {
            return error.isDamage
        }
    }

    /// Returns what it did, in words. It returns nil if the file turns out to be whole. No connection may be open.
    static func repair(_ path: String, instance: String, settings: HistorySettings) throws(Database.Trouble) -> String?
    {
        let cause: String
        do {
            // A bad sector further in must not end the recording for good.
            try Database.confirmDamage(of: path, bytes: 1) { () throws(Database.Trouble) in
                try HistoryFile.verify(Database(inspecting: path))
            }
            return nil
        } catch  where error.isDamage {
            cause = error.message
        }
        let draft = path + ".new"
        defer { remove(draft) }
        remove(draft)
        let count = try? copy(from: path, to: draft, instance: instance, settings: settings)
        let kept = try Database.setAside(path)
        let rest = count.flatMap {
            rename(draft, path) == 0 ? " with the \(counted($0, "row")) that could be read" : nil
        }
        return "\(cause); it is kept as \(kept), and a new history begins\(rest ?? "")"
    }

    private static func copy(from path: String, to draft: String, instance: String, settings: HistorySettings)
        throws(Database.Trouble) -> Int
    {
        var scan = HistoryScan(try Database(inspecting: path))
        let file = try HistoryFile(path: draft, instance: instance, settings: settings)
        var count = 0
        while let page = scan.nextPage() {
            let rows = page.compactMap(HistoryRow.init(stored:))
            try file.store(rows)
            count += rows.count
        }
        try file.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return count
    }

    private static func remove(_ path: String) { for ending in ["", "-wal", "-shm"] { unlink(path + ending) } }
}
