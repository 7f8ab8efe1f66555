import Dispatch
import Formats
import GuardModel
import Support

/// Records what happens, in batches, on a queue of its own. Any queue may call it.
package final class History: Sendable {
    package struct Health: Equatable, Sendable {
        package let state: StorageReport.Condition
        /// In this run, a damaged file was set aside or rows were dropped.
        package let isLost: Bool
        package let message: String?
    }

    private struct Shared {
        var inbox: HistoryInbox = HistoryInbox()
        var isOn: Bool
        /// The last ones under which it was on.
        var settings: HistorySettings
        var hasBeenOn: Bool
        var isClosed: Bool = false
        var isTimed: Bool = false
        var isHurried: Bool = false
        var lookups: Int = 0
        var failure: String?
        var damage: String?
        var busySince: Moment?
        var jumps: Jumps = Jumps()
    }

    private struct Writer {
        var onStored: (UInt64) -> Void = { _ in }
        var file: HistoryFile?
        var wasStopClean: Bool??
        var storedSeq: UInt64?
        var alarm: Alarm?
        var retryPause: Int32 = 1
        var isPurgeQueued: Bool = false
    }

    /// It runs from an event to its write. The disk has the rest of the 5 s that a crash may lose.
    package static let delay: Interval = .seconds(4)
    /// So many entries are written without that delay.
    private static let batch: Int = 256
    private static let lookupLimit: Int = 256
    private static let stall: Interval = .seconds(5)
    private static let longestPause: Int32 = 64

    private let folder: StateFolder
    private let path: String
    private let instance: String
    private let queue: DispatchQueue = DispatchQueue(label: "history")
    private let shared: Locked<Shared>
    private let writer: Confined<Writer>

    /// It is off without settings.
    package init(folder: StateFolder, instance: String, settings: HistorySettings?) {
        self.folder = folder
        self.instance = instance
        path = folder.path + "/history.db"
        let isOn = settings != nil
        writer = Confined(Writer(), to: queue)
        shared = Locked(Shared(isOn: isOn, settings: settings ?? HistorySettings(), hasBeenOn: isOn))
    }

    package var health: Health {
        shared.with { shared in
            let isStalled = shared.busySince.map { Clock.now - $0 >= History.stall } ?? false
            let failure = shared.failure ?? (isStalled ? "the disk does not answer, so the history waits" : nil)
            let dropped = shared.inbox.dropped
            let loss = dropped == 0 ? nil : "the history had to drop \(counted(dropped, "row"))"
            let messages = [shared.isOn ? failure : nil, shared.damage, loss].compactMap { $0 }
            return Health(
                state: !shared.isOn ? .off : failure == nil ? .ok : .failing,
                isLost: shared.damage != nil || dropped > 0,
                message: messages.isEmpty ? nil : messages.joined(separator: "; "))
        }
    }

    package func follow(_ settings: HistorySettings?) {
        let hasChanged = shared.with { shared in
            let before = (shared.isOn, shared.settings)
            shared.isOn = settings != nil
            shared.settings = settings ?? shared.settings
            shared.hasBeenOn = shared.hasBeenOn || shared.isOn
            return before != (shared.isOn, shared.settings)
        }
        if hasChanged { flush() }
    }

    /// Looks for damage beside the queue, since the writer alone might not meet it for weeks.
    package func checkFile() {
        guard folder.isOwned, shared.with(\.isOn) else { return }
        if Files.status(of: path + ".damaged") != nil {
            shared.with { $0.damage = "the history was damaged; delete \(path).damaged to end this warning" }
        }
        DispatchQueue(label: "history check").async { [self] in
            guard HistoryRepair.findsDamage(in: path) else { return }
            queue.async { [self] in
                guard !shared.with(\.isClosed) else { return }
                do throws(Database.Trouble) { try repair() } catch { fail(with: error.message) }
                write()
            }
        }
    }

    /// Stores events of earlier runs, unless they are there, before all that waits. From then on, `onStored` gets the
    /// highest `seq` of this run that is on disk, or 0.
    package func keep(_ events: [(instance: String, line: String)], onStored: @escaping @Sendable (UInt64) -> Void) {
        guard let settings = shared.with({ $0.isOn ? $0.settings : nil }) else { return }
        queue.async { [self] in
            let rows = events.compactMap { instance, line in
                var row = (try? EventMessage(json: line.utf8)).flatMap { HistoryRow($0, settings: settings) }
                row?.instance = instance
                return row
            }
            shared.with { $0.inbox.putFirst(rows) }
            writer.value.onStored = onStored
            write()
        }
    }

    package func add(_ entry: DatedEvent) {
        let isVital = entry.event.kind == .accepted || entry.event.kind == .finished
        let jump = shared.with { $0.jumps.note(entry.event.seq) }
        add(since: entry.event.time, isVital: isVital) {
            $0.isOn ? .event(entry, settings: $0.settings, jump: jump) : nil
        }
    }

    /// Returns what records the request, once its outcome is known.
    package func note(_ request: Request, uid: UInt32?, signal: String? = nil) -> @Sendable (RequestError?) -> Void {
        // The reload that turns the history off belongs in it.
        let wasOn = shared.with(\.isOn)
        return { [self] refusal in
            guard request.changesSomething, wasOn || shared.with(\.isOn) else { return }
            let row = HistoryRow(request, uid: uid, signal: signal, refusal: refusal)
            add(since: Clock.now, isVital: false) { _ in .row(row) }
        }
    }

    /// Has what waits written now.
    package func flush() {
        let isQueued = shared.with { shared in
            defer { shared.isHurried = true }
            return shared.isHurried
        }
        if !isQueued { queue.async { self.write() } }
    }

    /// Those of the acceptances whose `finished` it holds.
    package func finished(among ids: [EventID]) -> Set<EventID> {
        guard !ids.isEmpty else { return [] }
        let found = ask { lookup throws(Database.Trouble) in
            var found: [EventID] = []
            for id in ids where try lookup.hasFinished(instance: id.instance, of: id.seq) { found.append(id) }
            return found
        }
        return Set(found ?? [])
    }

    package var highestSeq: UInt64 {
        guard Files.isRegular(path) else { return 0 }
        return ask { lookup throws(Database.Trouble) in try lookup.highestSeq() } ?? 0
    }

    /// What followed the subscription's `instance` and `since`, up to this run's `seq`. Nil if it cannot tell.
    package func past(
        for wanted: Subscription, upTo seq: UInt64, bytes: Int, then done: @escaping @Sendable (PastEvents?) -> Void
    ) {
        let hasRoom = shared.with { shared in
            guard shared.lookups < History.lookupLimit else { return false }
            shared.lookups += 1
            return true
        }
        guard hasRoom else { return done(nil) }
        queue.async { [self] in
            write()
            shared.with { $0.lookups -= 1 }
            let count = shared.with { $0.jumps.count(after: 0, upTo: seq) }
            done(
                look { lookup throws(Database.Trouble) in
                    try lookup.events(for: wanted, upTo: (instance, seq, count), bytes: bytes)
                })
        }
    }

    /// Records the stop. Calls `done` once, on any queue: when all is on disk, or after 2 s.
    package func close(within patience: DispatchTimeInterval = .seconds(2), then done: @escaping @Sendable () -> Void) {
        shared.with { shared in
            if !shared.isClosed { shared.inbox.end() }
            shared.isClosed = true
        }
        let waiting = Locked(Optional(done))
        let finish: @Sendable () -> Void = { waiting.with { $0.take() }?() }
        DispatchQueue.global().asyncAfter(deadline: .now() + patience, execute: finish)
        queue.async { [self] in
            write()
            writer.value.file = nil
            writer.value.alarm = nil
            finish()
        }
    }

    private func add(since time: Moment, isVital: Bool, _ entry: (Shared) -> HistoryInbox.Entry?) {
        let (needsAlarm, isBatch) = shared.with { shared in
            guard !shared.isClosed, let entry = entry(shared) else { return (false, false) }
            shared.inbox.add(entry, isVital: isVital)
            defer { shared.isTimed = true }
            return (!shared.isTimed, shared.inbox.entries.count >= History.batch && shared.failure == nil)
        }
        if needsAlarm { queue.async { self.write(after: min(time + History.delay - Clock.now, History.delay)) } }
        if isBatch { flush() }
    }

    private func write(after delay: Interval) {
        guard delay > .zero else { return write() }
        writer.value.alarm = Alarm(after: delay, on: queue) { [weak self] in self?.write() }
    }

    private func write() {
        writer.value.alarm = nil
        var left = shared.with { shared in
            shared.isTimed = false
            shared.isHurried = false
            return shared.hasBeenOn ? shared.inbox.entries.count : nil
        }
        guard let waiting = left else { return }
        let hasSucceeded = withFile { file throws(Database.Trouble) in
            while let count = left, count > 0 { left = count - (try storeBatch(in: file, atMost: count)) }
        }
        guard hasSucceeded else { return }
        if waiting > 2 * History.batch { Heap.giveBack() }
        purgeSoon()
    }

    /// Returns how many entries it took.
    private func storeBatch(in file: HistoryFile, atMost limit: Int) throws(Database.Trouble) -> Int {
        shared.with { $0.busySince = Clock.now }
        var rows = [HistoryRow]()
        var count = 0
        var bytes = 0
        var seq = writer.value.storedSeq
        for entry in shared.with({ Array($0.inbox.entries.prefix(min(limit, History.batch))) })
        where bytes < file.batchBytes {
            count += 1
            guard let row = row(for: entry) else { continue }
            rows.append(row)
            bytes += row.json.utf8.count
            if row.instance == nil { seq = row.seq ?? seq ?? 0 }
        }
        try file.store(rows)
        shared.with { $0.inbox.removeStored(count) }
        if let seq, seq != writer.value.storedSeq { writer.value.onStored(seq) }
        writer.value.storedSeq = seq
        return count
    }

    private func row(for entry: HistoryInbox.Entry) -> HistoryRow? {
        switch entry {
        case .event(let event, let settings, let jump):
            var row = HistoryRow(event.message, settings: settings)
            row?.jump = jump
            return row
        case .row(let row): return row
        case .start(let time):
            return HistoryRow(
                "start", at: time, ["version": .string(version), "clean": writer.value.wasStopClean?.map(JSON.bool)])
        }
    }

    /// Step by step, so that a long purge keeps no event waiting.
    private func purgeSoon() {
        guard !writer.value.isPurgeQueued else { return }
        writer.value.isPurgeQueued = true
        queue.async { [self] in
            writer.value.isPurgeQueued = false
            guard writer.value.file != nil else { return }
            guard shared.with(\.isOn) else { return writer.value.file = nil }
            guard withFile({ file throws(Database.Trouble) in if try file.purge() { purgeSoon() } }) else { return }
            // Only now, or a purge that keeps failing would be news after each write.
            writer.value.retryPause = 1
            if shared.with({ $0.failure.take() }) != nil { Log.info("the history is written again") }
        }
    }

    /// It returns nil if the disk does not answer in time, since a start must not hang on the history.
    private func ask<Answer: Sendable>(
        _ question: @escaping @Sendable (HistoryLookup) throws(Database.Trouble) -> Answer
    )
        -> Answer?
    {
        let answer = Locked<Answer?>(nil)
        queue.async { [self] in
            let found = look(question)
            answer.with { $0 = found }
        }
        queue.finishWork(within: .seconds(3))
        return answer.with { $0 }
    }

    private func look<Answer>(_ question: (HistoryLookup) throws(Database.Trouble) -> Answer?) -> Answer? {
        guard shared.with(\.isOn) else { return nil }
        var answer: Answer?
        withFile { file throws(Database.Trouble) in answer = try question(HistoryLookup(database: file.database)) }
        return answer
    }

    /// After damage, the work is done again on a new file. After other trouble, a write is tried later.
    @discardableResult
    private func withFile(_ work: (HistoryFile) throws(Database.Trouble) -> Void) -> Bool {
        shared.with { $0.busySince = Clock.now }
        defer { shared.with { $0.busySince = nil } }
        do throws(Database.Trouble) {
            do throws(Database.Trouble) { try work(open()) } catch {
                guard error.isDamage else { throw error }
                try repair()
                try work(open())
            }
            return true
        } catch {
            writer.value.file = nil
            fail(with: error.message)
            return false
        }
    }

    private func repair() throws(Database.Trouble) {
        writer.value.file = nil
        guard let damage = try HistoryRepair.repair(path, instance: instance, settings: shared.with(\.settings)) else {
            return
        }
        Log.warning(damage)
        shared.with { $0.damage = damage }
    }

    private func open() throws(Database.Trouble) -> HistoryFile {
        if !folder.isOwned { do { try folder.own() } catch { throw Database.Trouble(error.message) } }
        if writer.value.file?.isGone == true { writer.value.file = nil }
        let settings = shared.with(\.settings)
        let open =
            if let file = writer.value.file { file } else {
                try HistoryFile(path: path, instance: instance, settings: settings)
            }
        writer.value.file = open
        if writer.value.wasStopClean == nil { writer.value.wasStopClean = .some(try open.endsWithStop()) }
        try open.follow(settings)
        return open
    }

    private func fail(with message: String) {
        let (isNews, isOn) = shared.with { shared in
            defer { shared.failure = message }
            return (shared.failure != message, shared.isOn)
        }
        if isNews { Log.warning("\(message); until that is mended, no history is written") }
        // One that stays broken must not wake an idle machine often.
        if isOn { write(after: .seconds(writer.value.retryPause)) }
        writer.value.retryPause = min(writer.value.retryPause * 2, History.longestPause)
    }
}
