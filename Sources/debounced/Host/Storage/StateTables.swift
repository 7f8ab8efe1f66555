import Glibc
import Support

/// `state.db` as sets of rows. A write touches only the rows that differ, to spare the SD card.
final class StateTables {
    enum Table: String, CaseIterable {
        case enabled, uses, scene, timers, locks, releases, work, processes, events, imported
        // The first release of format 2 lacks these, and leaves them alone.
        case buttons, overrides, acceptances, sequence
        case disabledGroups = "disabled_groups"

        /// The key comes first.
        fileprivate var columns: (key: [String], rest: [String]) {
            switch self {
            case .enabled: (["button"], ["enabled"])
            case .uses: (["button", "action"], ["count"])
            case .scene: (["scene"], ["boot"])
            case .timers: (["button", "action", "kind", "place", "ends", "copy"], ["length"])
            case .locks: (["scope", "name", "ends", "exempt"], [])
            case .releases: (["button", "action", "device"], [])
            case .work:
                (
                    ["instance", "seq"],
                    ["accepted", "action", "button_group", "durable", "started", "command", "ack", "outcome", "exit"]
                )
            case .processes: (["instance", "seq"], ["pid", "born", "boot"])
            case .events: (["instance", "seq"], ["json"])
            case .imported: (["json"], [])
            case .buttons: (["button"], ["position", "inputs", "scenes", "button_group", "actions"])
            case .overrides: (["button"], [])
            case .acceptances: (["button", "action"], ["place", "time", "repeat"])
            case .sequence: (["name"], ["value"])
            case .disabledGroups: (["name"], [])
            }
        }
    }

    typealias Row = [Database.Value]
    typealias Rows = [Table: Set<Row>]

    struct Contents {
        var rows: Rows = [:]
        var clock: Row?
    }

    private static let format: Int64 = 2

    private let database: Database

    init(path: String) throws(Database.Trouble) {
        let database = try Database(writing: path, mode: 0o600)
        try StateTables.refuseNewer(database)
        try database.execute(
            """
            PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = 32;
            PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 1100000
            """)
        try database.verify()
        if try StateTables.tables(in: database) != Table.allCases { try StateTables.createTables(in: database) }
        self.database = database
    }

    /// It works on a full or read-only disk too.
    static func read(_ path: String) throws(Database.Trouble) -> Contents {
        // SQLite would take it for a new one.
        guard Files.status(of: path)?.st_size != 0 else { throw Database.Trouble("\(path) is empty", isDamage: true) }
        let database = try Database(inspecting: path)
        try refuseNewer(database)
        try database.verify()
        var contents = Contents()
        for table in try tables(in: database) {
            contents.rows[table] = Set(try database.rows("SELECT * FROM \(table.rawValue)"))
        }
        if !contents.rows.isEmpty { contents.clock = try database.rows("SELECT * FROM clock").first }
        return contents
    }

    /// What can still be read of a damaged file.
    static func salvage(_ path: String) -> Contents {
        var contents = Contents()
        guard let database = try? Database(inspecting: path) else { return contents }
        for table in Table.allCases {
            try? database.run("SELECT * FROM \(table.rawValue)") {
                contents.rows[table, default: []].insert($0).inserted
            }
        }
        contents.clock = try? database.rows("SELECT * FROM clock").first
        return contents
    }

    /// In one transaction. Rows that this daemon has never seen are left alone.
    func change(removing old: Rows, adding new: Rows, clock: Row?) throws(Database.Trouble) {
        try database.transaction { () throws(Database.Trouble) in
            for table in Table.allCases {
                let (key, rest) = table.columns
                for row in old[table] ?? [] {
                    let condition = key.map { "\($0) = ?" }.joined(separator: " AND ")
                    try database.run("DELETE FROM \(table.rawValue) WHERE \(condition)", Array(row.prefix(key.count)))
                }
                for row in new[table] ?? [] {
                    let places = (key + rest).map { _ in "?" }.joined(separator: ", ")
                    try database.run("REPLACE INTO \(table.rawValue) VALUES (\(places))", row)
                }
            }
            if let clock {
                try database.run("REPLACE INTO clock (rowid, boot, monotonic, wall) VALUES (1, ?, ?, ?)", clock)
            }
        }
    }

    /// The log holds deleted rows until it is emptied.
    func emptyLog() throws(Database.Trouble) { try database.execute("PRAGMA wal_checkpoint(TRUNCATE)") }

    /// SQLite would sync inside the commit. Apart, a crash is survived before a slow card has answered. The log is
    /// opened by name each time, since one that has been removed would sync without complaint.
    static func sync(_ path: String) throws(Failure) {
        let log = try Descriptor(opening: path + "-wal", flags: O_WRONLY)
        try attempt(to: "sync \(path)") { fdatasync(log.raw) }
    }

    private static func refuseNewer(_ database: Database) throws(Database.Trouble) {
        guard let found = try database.value("PRAGMA user_version").integer, found > format else { return }
        throw Database.Trouble("\(database.path) has format \(found), from a newer version of debounced")
    }

    private static func tables(in database: Database) throws(Database.Trouble) -> [Table] {
        let names = try database.rows("SELECT name FROM sqlite_master")
        return Table.allCases.filter { names.contains([.text($0.rawValue)]) }
    }

    private static func createTables(in database: Database) throws(Database.Trouble) {
        try database.transaction { () throws(Database.Trouble) in
            for table in Table.allCases {
                let (key, rest) = table.columns
                try database.execute(
                    "CREATE TABLE IF NOT EXISTS \(table.rawValue) (\((key + rest).joined(separator: ", ")), "
                        + "PRIMARY KEY (\(key.joined(separator: ", ")))) WITHOUT ROWID")
            }
            try database.execute(
                "CREATE TABLE IF NOT EXISTS clock (boot, monotonic, wall); PRAGMA user_version = \(format)")
        }
    }
}
