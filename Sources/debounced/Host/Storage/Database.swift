import CEvdev
import CSQLite
import Glibc
import Support

/// One connection to an SQLite file, for one queue at a time.
package final class Database {
    package enum Value: Hashable, Sendable {
        case null
        case integer(Int64)
        case text(String)

        package init(_ text: String?) { self = text.map(Value.text) ?? .null }
        package init(_ number: (some BinaryInteger)?) { self = number.map { .integer(Int64(clamping: $0)) } ?? .null }
        package init(_ flag: Bool) { self = .integer(flag ? 1 : 0) }

        package var integer: Int64? { if case .integer(let number) = self { number } else { nil } }
        package var text: String? { if case .text(let text) = self { text } else { nil } }
    }

    package struct Trouble: Error, Equatable {
        package let message: String
        /// The file looks broken. One failed read looks the same, so `confirmDamage` must agree.
        package let isDamage: Bool

        package init(_ message: String, isDamage: Bool = false) {
            self.message = message
            self.isDamage = isDamage
        }
    }

    package let path: String
    private var connection: OpaquePointer?
    private var statements: [String: OpaquePointer] = [:]

    /// SQLite gives the file's mode and owner to its `-wal` and `-shm` files.
    package convenience init(writing path: String, mode: mode_t) throws(Trouble) {
        // Closing a descriptor drops this process's locks on the file, so one that exists is not opened.
        if Files.status(of: path) == nil {
            do { _ = try Files.create(path, mode: mode) } catch { throw Trouble(error.message) }
        }
        try self.init(path, options: "mode=rw")
    }

    package convenience init(reading path: String) throws(Trouble) { try self.init(path, options: "mode=ro") }

    /// Reads a file that nobody is writing, with its log. It needs no room on the disk, and changes nothing there.
    package convenience init(inspecting path: String) throws(Trouble) {
        // SQLite would try to make a log that is missing.
        let hasLog = Files.status(of: path + "-wal") != nil || errno != ENOENT
        try self.init(path, options: hasLog ? "mode=ro&vfs=unix-none" : "mode=ro&immutable=1")
        sqlite_leave_log_on_close(connection)
        // The log's index then stays in memory, and needs no `-shm` file.
        try execute("PRAGMA locking_mode = EXCLUSIVE")
    }

    private init(_ path: String, options: String) throws(Trouble) {
        self.path = path
        let escaped = (path.hasPrefix("/") ? path : "./" + path).utf8.map { "%" + padded($0, to: 2, radix: 16) }
        let flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX
        try check(sqlite3_open_v2("file:\(escaped.joined())?\(options)", &connection, flags, nil))
        sqlite3_busy_timeout(connection, 1000)
    }

    deinit {
        for statement in statements.values { sqlite3_finalize(statement) }
        sqlite3_close(connection)
    }

    /// Leaves the `-wal` and `-shm` files on closing. Without them, only someone who may write the folder can read.
    package func keepLogFiles() {
        var isOn: Int32 = 1
        sqlite3_file_control(connection, "main", SQLITE_FCNTL_PERSIST_WAL, &isOn)
    }

    /// For statements that have no values and run once.
    package func execute(_ script: String) throws(Trouble) {
        try check(sqlite3_exec(connection, script, nil, nil, nil))
    }

    /// `take` gets each row, and returns false to stop. The statement is kept for the next time.
    package func run(_ sql: String, _ values: [Value] = [], take: ([Value]) -> Bool = { _ in true }) throws(Trouble) {
        var statement = statements[sql]
        if statement == nil {
            try check(sqlite3_prepare_v2(connection, sql, -1, &statement, nil))
            statements[sql] = statement
        }
        defer { sqlite3_reset(statement) }
        for (index, value) in zip(Int32(1)..., values) { try check(bind(value, to: statement, at: index)) }
        var code = sqlite3_step(statement)
        while code == SQLITE_ROW {
            guard take((0..<sqlite3_column_count(statement)).map { column($0, of: statement) }) else { return }
            code = sqlite3_step(statement)
        }
        if code != SQLITE_DONE { try check(code) }
    }

    package func rows(_ sql: String, _ values: [Value] = []) throws(Trouble) -> [[Value]] {
        var rows: [[Value]] = []
        try run(sql, values) { row in
            rows.append(row)
            return true
        }
        return rows
    }

    /// The first column of the first row.
    package func value(_ sql: String, _ values: [Value] = []) throws(Trouble) -> Value {
        try rows(sql, values).first?.first ?? .null
    }

    package func transaction(_ body: () throws(Trouble) -> Void) throws(Trouble) {
        try run("BEGIN IMMEDIATE")
        do {
            try body()
            try run("COMMIT")
        } catch {
            try? run("ROLLBACK")
            throw error
        }
    }

    /// Throws damage unless SQLite's own check of the whole file passes.
    func verify() throws(Trouble) {
        guard try value("PRAGMA quick_check(1)") == .text("ok") else {
            throw Trouble("\(path) does not pass SQLite's check", isDamage: true)
        }
    }

    /// Makes up to three attempts. It throws damage only if each finds some, while the disk gives the first `bytes` of
    /// the file and of its log without an error. No connection may be open.
    static func confirmDamage<Result>(of path: String, bytes: Int64, _ attempt: () throws(Trouble) -> Result)
        throws(Trouble) -> Result
    {
        var troubles: [Trouble] = []
        while troubles.count < 3 {
            do { return try attempt() } catch { troubles.append(error) }
            for file in [path, path + "-wal"] where troubles.last?.isDamage == true {
                do { try readThrough(file, bytes: bytes) } catch  where error.code != ENOENT {
                    troubles.append(Trouble(error.message))
                } catch {}
            }
        }
        throw troubles.last { !$0.isDamage } ?? troubles[0]
    }

    private static func readThrough(_ path: String, bytes: Int64) throws(Failure) {
        let file = try Descriptor(opening: path)
        var page = [UInt8](repeating: 0, count: 1024)
        for offset in stride(from: 0, to: bytes, by: 1024) {
            guard try attempt(to: "read \(path)", { pread64(file.raw, &page, 1024, offset) }) > 0 else { return }
        }
    }

    /// Keeps a damaged file for a person to look at, and returns its new name. No connection may be open.
    package static func setAside(_ path: String) throws(Trouble) -> String {
        let kept = path + ".damaged"
        // The log goes first: it must never be applied to the next file of this name.
        if rename(path + "-wal", kept + "-wal") != 0 { unlink(kept + "-wal") }
        unlink(path + "-shm")
        guard rename(path, kept) == 0 else { throw Trouble(Failure(cannot: "set \(path) aside").message) }
        return kept
    }

    private func bind(_ value: Value, to statement: OpaquePointer?, at index: Int32) -> Int32 {
        let copied = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
        return switch value {
        case .null: sqlite3_bind_null(statement, index)
        case .integer(let number): sqlite3_bind_int64(statement, index, number)
        case .text(let text): sqlite3_bind_text(statement, index, text, Int32(clamping: text.utf8.count), copied)
        }
    }

    private func column(_ index: Int32, of statement: OpaquePointer?) -> Value {
        let type = sqlite3_column_type(statement, index)
        if type == SQLITE_INTEGER { return .integer(sqlite3_column_int64(statement, index)) }
        guard type != SQLITE_NULL, let start = sqlite3_column_text(statement, index) else { return .null }
        let bytes = UnsafeBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, index)))
        return .text(String(decoding: bytes, as: UTF8.self))
    }

    private func check(_ code: Int32) throws(Trouble) {
        guard code != SQLITE_OK else { return }
        let system = code == SQLITE_CANTOPEN || code == SQLITE_IOERR ? sqlite3_system_errno(connection) : 0
        let cause = system == 0 ? String(cString: sqlite3_errmsg(connection)) : String(cString: strerror(system))
        // The statements are fixed, so a plain error means that the header or the schema is not as it was written.
        throw Trouble(
            "cannot use \(path): \(cause)", isDamage: [SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR].contains(code))
    }
}
