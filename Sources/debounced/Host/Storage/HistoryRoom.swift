import Glibc
import Support

/// Keeps the history's files within their size, and deletes rows in steps that are small enough for that.
struct HistoryRoom {
    private static let sharedMemory: Int64 = 32768
    /// What is left on a disk for the guards' state.
    private static let reserve: UInt64 = 4 << 20

    private let database: Database
    let size: Int64
    private let pageSize: Int64

    init(_ database: Database, size: Int64) throws(Database.Trouble) {
        self.database = database
        self.size = size
        pageSize = max(try database.value("PRAGMA page_size").integer ?? 0, 512)
        let usualLog = min(logShare / 8, 512 << 10)
        try database.execute(
            "PRAGMA wal_autocheckpoint = \(max(usualLog / pageSize, 1)); PRAGMA journal_size_limit = \(usualLog * 2)")
    }

    /// The JSON that one transaction may add.
    var batchBytes: Int { Int(min(logShare / 16, 64 << 10)) }

    private var logShare: Int64 { max(size / 8, 48 << 10) }
    private var pageLimit: Int64 { (size - logShare - HistoryRoom.sharedMemory) / pageSize }
    private var rowsInStep: Int64 { min(logShare / 4096, 1000) }

    /// Throws unless one more batch fits.
    func makeRoom() throws(Database.Trouble) {
        // This frees more than a batch takes. After `size` was lowered, the rest goes between batches.
        for _ in 0..<8 { guard try shrink() else { break } }
        try checkLog()
        var disk = statvfs()
        guard statvfs(database.path, &disk) == 0 else { return }
        let free = UInt64(disk.f_bavail) &* UInt64(disk.f_frsize)
        let whole = UInt64(disk.f_blocks) &* UInt64(disk.f_frsize)
        if free < min(HistoryRoom.reserve, whole / 8) {
            throw Database.Trouble("cannot add to \(database.path): the disk is nearly full")
        }
    }

    /// One step towards the size. It returns false if there was nothing to do.
    func shrink() throws(Database.Trouble) -> Bool {
        if try isFull(), try deleteOldest(upTo: .max) { return true }
        let before = try count("page_count")
        guard before > pageLimit else { return false }
        try checkLog()
        try database.execute("PRAGMA incremental_vacuum(\(min(max(rowsInStep / 4, 1), before - pageLimit)))")
        let after = try count("page_count")
        if after <= pageLimit { try database.execute("PRAGMA wal_checkpoint(TRUNCATE)") }
        return after < before
    }

    /// One step. It returns false if there was nothing to delete. The newest row stays, so that no id is used twice.
    func deleteOldest(upTo last: Int64) throws(Database.Trouble) -> Bool {
        let end = try database.value(
            "SELECT max(id) FROM (SELECT id FROM events WHERE id <= min(?, (SELECT max(id) - 1 FROM events)) "
                + "ORDER BY id LIMIT ?)", [.integer(last), .integer(rowsInStep)])
        guard end != .null else { return false }
        try checkLog()
        try database.transaction { () throws(Database.Trouble) in
            try database.run("DELETE FROM events WHERE id <= ?", [end])
            try database.run("DELETE FROM runs WHERE id < (SELECT min(run) FROM events)")
            // The jump before the oldest event is still needed.
            try database.run(
                """
                DELETE FROM jumps WHERE (run, seq) < (SELECT run, seq FROM jumps WHERE (run, seq) <=
                  (SELECT run, seq FROM events WHERE seq NOT NULL ORDER BY run, seq LIMIT 1) ORDER BY run DESC, seq DESC LIMIT 1)
                """)
            try database.run(
                "DELETE FROM clock WHERE running < (SELECT running FROM clock WHERE last_row > ? "
                    + "ORDER BY running LIMIT 1)", [end])
        }
        return true
    }

    private func isFull() throws(Database.Trouble) -> Bool {
        // Short rows take twice their JSON, with their columns and indexes.
        try count("page_count") - count("freelist_count") + Int64(batchBytes) * 3 / pageSize > pageLimit
    }

    /// While a reader stays in one transaction, the log cannot begin again.
    private func checkLog() throws(Database.Trouble) {
        func isTooLong() -> Bool {
            let main = length(of: database.path)
            let log = length(of: database.path + "-wal")
            return log > logShare / 2 && main + log + HistoryRoom.sharedMemory + logShare / 2 > size
        }
        guard isTooLong() else { return }
        try database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if isTooLong() { throw Database.Trouble("cannot add to \(database.path): a reader has held it for too long") }
    }

    private func length(of path: String) -> Int64 { Files.status(of: path).map { Int64($0.st_size) } ?? 0 }

    private func count(_ pragma: String) throws(Database.Trouble) -> Int64 {
        try database.value("PRAGMA " + pragma).integer ?? 0
    }
}
