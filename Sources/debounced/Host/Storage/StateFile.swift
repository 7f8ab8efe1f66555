import Glibc
import GuardModel
import Support

/// Reads `state.db`, takes over what format 1 stored, and keeps the file in step. For one queue at a time.
final class StateFile {
    let path: String
    /// What could not be read, in words.
    private(set) var losses: [String] = []
    private(set) var wasSetAside: Bool = false
    /// It rises with each write that a power cut must not undo.
    private(set) var version: UInt64 = 0
    private let folder: StateFolder
    private var tables: StateTables?
    private var written: StateTables.Rows = [:]
    /// After a failure, any row may be missing.
    private var isInDoubt: Bool = false

    init(in folder: StateFolder) {
        self.folder = folder
        path = folder.path + "/state.db"
    }

    /// If it throws, the state is unknown, and nothing on the disk has changed.
    func load() throws(Database.Trouble) -> StoredState {
        let contents = try read()
        var stored = StoredState(contents)
        let old = FormatOne(folder: folder.path)
        if let failure = old.failure, stored.imported == nil, stored.lastSeq == nil {
            throw Database.Trouble(failure.message)
        }
        written = contents.rows.filter { !$1.isEmpty }
        if stored.unreadable > 0 { losses.append("\(path) had \(counted(stored.unreadable, "damaged row"))") }
        losses += old.problems
        guard let (state, text) = old.found, stored.imported == nil else { return stored }
        stored.state.disabled.formUnion(state.disabled)
        stored.state.enabled.formUnion(state.enabled)
        stored.state.uses.merge(state.uses) { own, old in own.merging(old, uniquingKeysWith: max) }
        stored.state.scene = stored.state.scene ?? state.scene
        stored.imported = text
        return stored
    }

    /// What it has written survives a crash of the daemon. `withClock` writes the clocks though nothing else changed.
    func write(_ rows: StateTables.Rows, withClock: Bool) throws(Database.Trouble) {
        if Files.status(of: path) == nil { giveUp() }
        let tables = try open()
        let old = written.less(rows)
        let new = isInDoubt ? rows : rows.less(written)
        let holdsMoments = [.timers, .locks, .work, .acceptances].contains { rows[$0] != nil }
        guard !old.isEmpty || !new.isEmpty || (withClock && holdsMoments) else { return }
        let now = ClockReading.now
        let clock: StateTables.Row? = holdsMoments ? [.init(now.boot), .init(now.monotonic), .init(now.wall)] : nil
        do { try tables.change(removing: old, adding: new, clock: clock) } catch {
            giveUp()
            throw error
        }
        if withClock || StoredState.outlastsBoot(old) || StoredState.outlastsBoot(new) { version += 1 }
        written = rows
        isInDoubt = false
    }

    func eraseDeletedRows() { try? tables?.emptyLog() }

    /// The next write opens the file afresh, checks it, and writes every row.
    func giveUp() {
        tables = nil
        isInDoubt = true
    }

    /// Moves the log into the file itself.
    func close() { tables = nil }

    private func read() throws(Database.Trouble) -> StateTables.Contents {
        guard Files.status(of: path) != nil || ![ENOENT, ENOTDIR].contains(errno) else { return StateTables.Contents() }
        do {
            return try Database.confirmDamage(of: path, bytes: .max) { () throws(Database.Trouble) in
                try StateTables.read(path)
            }
        } catch  where error.isDamage && folder.isOwned {
            let rest = StateTables.salvage(path)
            try setAside(because: error.message)
            return rest
        }
    }

    private func open() throws(Database.Trouble) -> StateTables {
        if let tables { return tables }
        do { try folder.own() } catch { throw Database.Trouble(error.message) }
        // On a full disk the file stays empty, which the next start would take for damage.
        defer { if Files.status(of: path)?.st_size == 0 { unlink(path) } }
        let opened: StateTables
        do {
            opened = try Database.confirmDamage(of: path, bytes: .max) { () throws(Database.Trouble) in
                try StateTables(path: path)
            }
        } catch  where error.isDamage {
            try setAside(because: error.message)
            opened = try StateTables(path: path)
        }
        tables = opened
        return opened
    }

    private func setAside(because cause: String) throws(Database.Trouble) {
        let kept = try Database.setAside(path)
        losses.append(
            "the stored state was damaged, and what could not be read is lost (\(cause)); the file is kept as \(kept)")
        wasSetAside = true
        isInDoubt = true
    }
}

extension StateTables.Rows {
    fileprivate func less(_ other: Self) -> Self {
        reduce(into: [:]) { rest, entry in
            guard entry.value != other[entry.key] else { return }
            let rows = entry.value.subtracting(other[entry.key] ?? [])
            if !rows.isEmpty { rest[entry.key] = rows }
        }
    }
}
