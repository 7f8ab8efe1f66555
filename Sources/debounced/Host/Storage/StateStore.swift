import Dispatch
import Formats
import Glibc
import GuardModel
import Support

/// Keeps what must outlive the daemon. Writes happen on a queue of their own, and only the newest state is written.
package final class StateStore: @unchecked Sendable {
    package struct Health: Sendable {
        /// Why the state cannot be read or stored now.
        package fileprivate(set) var failure: String?
        package fileprivate(set) var isKnown: Bool = false
        package fileprivate(set) var losses: [String] = []
        package fileprivate(set) var hasLostFile: Bool = false

        package var problem: String? {
            failure.map {
                isKnown
                    ? "the state is not being saved, and will not survive a restart until that is mended: \($0)"
                    : "the stored state cannot be read, so once, limit, ack and durable reject as unsaved: \($0)"
            }
        }
    }

    /// The saves that the queue has not taken yet, as one.
    private struct Batch {
        var newest: Save
        var wallOffset: Interval
        var needs: Save.Needs = []
        var shown: [Event] = []
        /// Whether someone waits on `awaited`, and for the sync too.
        var waitsForSync: Bool?
    }

    /// With the write itself, this keeps within a second.
    private static let syncDelay: Interval = .milliseconds(500)
    private static let retryDelay: Interval = .seconds(5)
    /// For a history that takes none.
    private static let eventLimit: Int = 256

    /// It is called on any queue, for each save that needs an answer. Set it once, before the first.
    package var onAnswer: @Sendable (Save.Answer) -> Void = { _ in }
    private let instance: String
    private let queue: DispatchQueue = DispatchQueue(label: "state")
    private let unwritten: Locked<Batch?> = Locked(nil)
    private let awaited: DispatchGroup = DispatchGroup()
    private let currentHealth: Locked<Health> = Locked(Health())
    // Only the queue touches the rest.
    private let file: StateFile
    private let syncs: StateSyncs
    /// It is nil until the file has been read, and until then nothing is written.
    private var stored: StoredState?
    private var cache: RowCache
    private var promised: [EventID: String] = [:]
    private var wallOffset: Interval = Clock.wallOffset
    // These three are numbers of saves: the one that `stored` holds, the one in the file, and the last with an answer.
    private var adoptedSave: UInt64 = 0
    private var writtenSave: UInt64 = 0
    private var answeredSave: UInt64 = 0
    /// The version of the file that some save needs synced. It is nil while the newest state is not written.
    private var neededVersion: UInt64?
    private var lateSync: Alarm?
    private var retry: Alarm?

    package init(in folder: StateFolder, instance: String) {
        self.instance = instance
        file = StateFile(in: folder)
        cache = RowCache(instance: instance)
        syncs = StateSyncs(path: file.path, queue: queue)
        syncs.onResult = { [unowned self] failure in
            // Without descriptors, the file could not be opened again.
            if let failure, failure.code != EMFILE { file.giveUp() }
            if failure != nil || neededVersion != nil { note(failure?.message) }
        }
    }

    package var health: Health { currentHealth.with { $0 } }

    /// What the last run left. Nil if that cannot be read.
    package func load() -> StoredState? { queue.sync { read() } }

    /// Tries until it can be read. `take` is called on the store's queue.
    package func keepLoading(_ take: @escaping @Sendable (StoredState) -> Void) {
        queue.async { [self] in
            retry = Alarm(after: .seconds(1), repeats: true, on: queue) { [unowned self] in read().map(take) }
        }
    }

    /// Notes that numbers up to `seq` may be in use. False if that could not be written.
    package func begin(after seq: UInt64) -> Bool {
        setAside(past: seq)
        queue.finishWork(within: .seconds(2))
        return health.failure == nil
    }

    /// The disk must know of a `seq` before any event has it, so that no later run gives it again.
    package func setAside(past seq: UInt64) {
        queue.async { [self] in
            if raiseLastSeq(past: seq) { store(syncing: true) }
        }
    }

    /// It waits briefly where the save must come first, but not while an earlier such wait is still unanswered, or a
    /// stalled disk would delay every press.
    package func save(_ save: Save, wallOffset: Interval) {
        let waits = save.needs.contains(.writeFirst) && awaited.wait(timeout: .now()) == .success
        if waits { awaited.enter() }
        let isQueued = unwritten.with { unwritten in
            var batch = unwritten ?? Batch(newest: save, wallOffset: wallOffset)
            batch.newest = save
            batch.wallOffset = wallOffset
            batch.needs.formUnion(save.needs)
            batch.shown = (batch.shown + save.shown).suffix(StateStore.eventLimit)
            if waits { batch.waitsForSync = save.needs.contains(.syncFirst) }
            defer { unwritten = batch }
            return unwritten != nil
        }
        if !isQueued { queue.async { self.takeBatch() } }
        if waits { _ = awaited.wait(timeout: .now() + .milliseconds(100)) }
    }

    /// Runs `work` on `target` once every save so far is stored, or has failed, or after 2 s.
    package func whenStored(on target: DispatchQueue, _ work: @escaping @Sendable (_ isSaved: Bool) -> Void) {
        let patience: Locked<Alarm?> = Locked(nil)
        @Sendable func answer(_ isSaved: Bool) { if patience.with({ $0.take() }) != nil { work(isSaved) } }
        patience.with { $0 = Alarm(after: .seconds(2), on: target) { answer(false) } }
        queue.async { self.whenSynced { isSaved in target.async { answer(isSaved) } } }
    }

    /// So that the next run can tell whether a command still lives.
    package func note(_ process: ProcessIdentity, of id: EventID) {
        queue.async { [self] in
            stored?.processes[id] = process
            store(syncing: false)
        }
    }

    /// The history has this run's events up to `seq`, and those of earlier runs. They go with the next write.
    package func forgetEvents(upTo seq: UInt64) {
        queue.async { [self] in
            let rest = stored?.events.filter { id, _ in id.instance == instance && id.seq > seq }
            stored?.events = rest ?? [:]
        }
    }

    /// A later boot counts from the stored wall time, which must not stay wrong.
    package func clockWasSet() { queue.async { self.store(syncing: false, withClock: true) } }

    /// `seq` is the last event's, so that the next run goes on from there.
    package func close(after seq: UInt64, then done: @escaping @Sendable () -> Void) {
        queue.async { [self] in
            // Otherwise the engine has not heard of the stored state, and its numbers may be the lower ones.
            if writtenSave > 0 { stored?.lastSeq = promised.keys.reduce(seq) { max($0, $1.seq) } }
            store(syncing: true, withClock: true)
            whenSynced { [self] _ in
                stored = nil
                lateSync = nil
                retry = nil
                file.close()
                done()
            }
        }
    }

    private func read() -> StoredState? {
        do {
            stored = try file.load()
            retry = nil
            note(nil)
        } catch {
            note(error.message)
        }
        return stored
    }

    private func raiseLastSeq(past seq: UInt64) -> Bool {
        guard stored?.lastSeq ?? 0 < seq + Limits.eventsDuringSync else { return false }
        stored?.lastSeq = seq + 2 * Limits.eventsDuringSync
        return true
    }

    private func takeBatch() {
        guard let batch = unwritten.with({ $0.take() }) else { return }
        if let state = batch.newest.state, let before = stored {
            adopt(state, of: batch, into: before)
            store(syncing: batch.needs.contains(.sync))
        }
        if batch.waitsForSync == false { awaited.leave() }
        guard batch.waitsForSync == true || batch.needs.contains(.answer) else { return }
        whenSynced { [self] isSynced in
            if batch.waitsForSync == true { awaited.leave() }
            guard batch.needs.contains(.answer) else { return }
            answeredSave = max(answeredSave, batch.newest.number)
            let isStored = isSynced && batch.newest.state != nil
            onAnswer(Save.Answer(save: batch.newest.number, isSynced: isStored, written: writtenSave))
        }
    }

    private func adopt(_ state: SavedState, of batch: Batch, into before: StoredState) {
        func texts(_ events: [Event]) -> [EventID: String] {
            events.reduce(into: [:]) {
                $0[EventID(instance: instance, seq: $1.seq)] = DatedEvent($1, wallOffset: batch.wallOffset).text
            }
        }
        var new = before
        new.state = state
        new.events.merge(texts(batch.shown)) { _, shown in shown }
        for id in new.events.keys.sorted(by: { $0.seq > $1.seq }).dropFirst(StateStore.eventLimit) {
            new.events[id] = nil
        }
        let running = Set(
            state.work.filter(\.hasCommand).map {
                EventID(instance: $0.run?.instance ?? instance, seq: $0.acceptance.seq)
            })
        new.processes = new.processes.filter { running.contains($0.key) }
        stored = new
        adoptedSave = batch.newest.number
        wallOffset = batch.wallOffset
        promised = texts(batch.newest.promised)
        for id in promised.keys { _ = raiseLastSeq(past: id.seq) }
    }

    private func store(syncing: Bool, withClock: Bool = false) {
        guard var all = stored else { return }
        all.events.merge(promised) { shown, _ in shown }
        let rows = cache.rows(of: all, wallOffset: wallOffset)
        do { try file.write(rows, withClock: withClock) } catch {
            neededVersion = nil
            return note(error.message)
        }
        // A withdrawn acceptance may be waiting to hear that the file no longer holds it.
        let wasBehind = writtenSave < answeredSave
        writtenSave = adoptedSave
        if wasBehind { onAnswer(Save.Answer(save: answeredSave, isSynced: false, written: writtenSave)) }
        let needed = syncing || health.failure != nil ? file.version : neededVersion ?? 0
        neededVersion = needed
        syncs.want(needed)
        if file.version <= syncs.synced { note(nil) }
        guard file.version > needed, lateSync == nil else { return }
        lateSync = Alarm(after: StateStore.syncDelay, on: queue) { [unowned self] in
            lateSync = nil
            if health.failure == nil { syncs.want(file.version) }
        }
    }

    private func whenSynced(_ done: @escaping (Bool) -> Void) {
        guard let neededVersion else { return done(false) }
        syncs.want(neededVersion, then: done)
    }

    private func note(_ failure: String?) {
        let before = health
        let now = Health(failure: failure, isKnown: stored != nil, losses: file.losses, hasLostFile: file.wasSetAside)
        currentHealth.with { $0 = now }
        now.losses.dropFirst(before.losses.count).forEach(Log.warning)
        if now.problem != before.problem {
            now.problem.map(Log.warning)
                ?? Log.info(before.isKnown ? "the state is saved again" : "the state has been read")
        }
        guard stored != nil else { return }
        guard failure != nil else { return retry = nil }
        neededVersion = nil
        retry = Alarm(after: StateStore.retryDelay, on: queue) { [unowned self] in store(syncing: true) }
    }
}
