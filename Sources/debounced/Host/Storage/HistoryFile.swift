import Formats
import Glibc
import GuardModel
import Support

/// `history.db`, open for writing. After any trouble it must be opened anew.
final class HistoryFile {
    private static let version: Int64 = 2
    private static let mode: mode_t = 0o640
    /// Each batch rewrites a page of every table and index, so small pages spare an SD card.
    private static let setup: String = """
        PRAGMA page_size = 2048; PRAGMA cache_size = -64; PRAGMA mmap_size = 0; PRAGMA secure_delete = ON;
        PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY;
        """
    private static let tables: String = """
        CREATE TABLE runs (id INTEGER PRIMARY KEY, instance TEXT NOT NULL UNIQUE);
        CREATE TABLE events (
          id INTEGER PRIMARY KEY, time INTEGER NOT NULL, run INTEGER NOT NULL, seq INTEGER, event TEXT NOT NULL,
          button TEXT, json TEXT NOT NULL);
        CREATE INDEX events_by_time ON events (time);
        CREATE INDEX events_by_seq ON events (run, seq);
        PRAGMA user_version = \(version);
        """
    private static let laterTables: String = """
        CREATE TABLE IF NOT EXISTS clock (
          running INTEGER PRIMARY KEY, time INTEGER NOT NULL, last_row INTEGER NOT NULL, boot TEXT,
          since_boot INTEGER NOT NULL);
        CREATE TABLE IF NOT EXISTS jumps (
          run INTEGER NOT NULL, seq INTEGER NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (run, seq)) WITHOUT ROWID
        """

    let database: Database
    private let instance: String
    private let inode: ino_t?
    private let clock: HistoryClock
    private var room: HistoryRoom
    private var keep: Interval
    private var isAgeDue: Bool = false
    private var lastOldRow: Int64?

    init(path: String, instance: String, settings: HistorySettings, now: HistoryClock.Now = .init())
        throws(Database.Trouble)
    {
        // Even closing a connection that may write would change the file.
        try HistoryFile.refuseNewer(try? Database(reading: path).value("PRAGMA user_version"), at: path)
        do { try Files.makeFolder(Files.folder(of: path)) } catch { throw Database.Trouble(error.message) }
        let database = try Database(writing: path, mode: HistoryFile.mode)
        database.keepLogFiles()
        try HistoryFile.prepare(database)
        self.database = database
        self.instance = instance
        inode = Files.status(of: path)?.st_ino
        keep = settings.keep
        clock = try HistoryClock(database, now: now)
        room = try HistoryRoom(database, size: settings.size)
    }

    /// Someone has deleted or replaced it.
    var isGone: Bool { Files.status(of: database.path)?.st_ino != inode }
    var batchBytes: Int { room.batchBytes }

    /// It returns nil if it holds no run.
    func endsWithStop() throws(Database.Trouble) -> Bool? {
        try database.value("SELECT event FROM events ORDER BY id DESC LIMIT 1").text.map { $0 == "stop" }
    }

    func follow(_ settings: HistorySettings) throws(Database.Trouble) {
        if settings.size != room.size { room = try HistoryRoom(database, size: settings.size) }
        if settings.keep != keep {
            keep = settings.keep
            isAgeDue = true
            lastOldRow = nil
        }
    }

    /// They are synced when it returns. An event that is there already is left out.
    func store(_ rows: [HistoryRow], now: HistoryClock.Now = .init()) throws(Database.Trouble) {
        try room.makeRoom()
        try database.transaction { () throws(Database.Trouble) in
            var runs: [String: Database.Value] = [:]
            var notedJump: UInt64?
            for row in rows {
                let name = row.instance ?? instance
                if runs[name] == nil { runs[name] = try run(named: name) }
                if let jump = try jump(upTo: row, in: runs[name] ?? .null), jump.seq != notedJump {
                    try database.run(
                        "INSERT OR IGNORE INTO jumps VALUES (?, ?, ?)",
                        [runs[name] ?? .null, .init(jump.seq), .init(jump.count)])
                    notedJump = jump.seq
                }
                try database.run(
                    "INSERT INTO events (time, run, seq, event, button, json) SELECT ?1, ?2, ?3, ?4, ?5, ?6 "
                        + "WHERE NOT EXISTS (SELECT 1 FROM events WHERE run = ?2 AND seq = ?3)",
                    [
                        .integer(row.time.microseconds), runs[name] ?? .null, .init(row.seq), .text(row.event),
                        .init(row.button), .text(row.json),
                    ])
            }
            let lastRow = try database.value("SELECT max(id) FROM events").integer ?? 0
            if try clock.note(lastRow: lastRow, at: now, keep: keep, atOnce: rows.last?.event == "stop") {
                isAgeDue = true
            }
        }
    }

    /// One short step, by age or by size. It returns false if there was nothing to do.
    func purge(now: HistoryClock.Now = .init()) throws(Database.Trouble) -> Bool {
        if isAgeDue {
            lastOldRow = try clock.lastOldRow(at: now, keep: keep)
            isAgeDue = false
        }
        if let lastOldRow, try room.deleteOldest(upTo: lastOldRow) { return true }
        lastOldRow = nil
        return try room.shrink()
    }

    /// Nobody knows how many events a crash took before one that another file kept, so it counts as the next.
    private func jump(upTo row: HistoryRow, in run: Database.Value) throws(Database.Trouble) -> Jumps.Mark? {
        guard row.instance != nil, let seq = row.seq, case let lookup = HistoryLookup(database: database),
            case let last = try lookup.lastSeq(of: run), seq > last + 1
        else { return row.jump }
        return Jumps.Mark(seq: seq, count: try lookup.jumps(of: run).count(after: 0, upTo: last) + 1)
    }

    private func run(named name: String) throws(Database.Trouble) -> Database.Value {
        try database.run("INSERT OR IGNORE INTO runs (instance) VALUES (?)", [.text(name)])
        return try database.value("SELECT id FROM runs WHERE instance = ?", [.text(name)])
    }

    private static func prepare(_ database: Database) throws(Database.Trouble) {
        try database.execute(setup)
        let isNew = try isEmpty(database)
        if isNew { try database.execute("PRAGMA auto_vacuum = INCREMENTAL") }
        try database.execute("PRAGMA journal_mode = WAL")
        try database.transaction { () throws(Database.Trouble) in
            try database.execute((isNew ? tables : "") + laterTables)
        }
        shareWithGroup(database.path)
    }

    static func verify(_ database: Database) throws(Database.Trouble) {
        _ = try isEmpty(database)
        try database.verify()
    }

    /// It throws for a file that holds something else.
    private static func isEmpty(_ database: Database) throws(Database.Trouble) -> Bool {
        let found = try database.value("PRAGMA user_version")
        try refuseNewer(found, at: database.path)
        let names = try database.rows("SELECT name FROM sqlite_master").compactMap { $0.first?.text }
        guard names.isEmpty || (found.integer == version && names.contains("events") && names.contains("runs")) else {
            throw Database.Trouble("\(database.path) holds no history", isDamage: true)
        }
        return names.isEmpty
    }

    private static func refuseNewer(_ found: Database.Value?, at path: String) throws(Database.Trouble) {
        guard let found = found?.integer, found > version else { return }
        throw Database.Trouble("\(path) has format \(found), from a newer version of debounced, and is left alone")
    }

    /// Whatever the daemon's umask and group are, the folder's group may read it and others may not.
    private static func shareWithGroup(_ path: String) {
        guard let group = Files.status(of: Files.folder(of: path))?.st_gid else { return }
        for file in [path, path + "-wal", path + "-shm"] {
            guard let status = Files.status(of: file) else { continue }
            if status.st_gid != group { _ = lchown(file, uid_t.max, group) }
            if status.st_mode & 0o777 != mode { chmod(file, mode) }
        }
    }
}
