import Dispatch
import Formats
import Glibc
import GuardModel
import Support

/// Reads, writes and syncs the state file, on the queue of `StateStore`.
final class StateWriter {
    /// It bounds the events that wait for a history that takes none.
    static let eventLimit: Int = 256
    /// With the write itself, this keeps within a second.
    private static let syncDelay: Interval = .milliseconds(500)
    private static let retryDelay: Interval = .seconds(5)

    var onAnswer: (Save.Answer) -> Void = { _ in }
    private let instance: String
    private let queue: DispatchQueue
    private let currentHealth: Locked<StateStore.Health>
    private let file: StateFile
    private let syncs: StateSyncs
    private let hashes: HashEraser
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

    init(in folder: StateFolder, instance: String, queue: DispatchQueue, health: Locked<StateStore.Health>) {
        self.instance = instance
        self.queue = queue
        currentHealth = health
        file = StateFile(in: folder)
        cache = RowCache(instance: instance)
        syncs = StateSyncs(path: file.path, queue: queue)
        hashes = HashEraser(queue: queue)
        hashes.erase = { [unowned self] in
            store(syncing: false)
            file.eraseDeletedRows()
        }
        syncs.onResult = { [unowned self] failure in
            // Without descriptors, the file could not be opened again.
            if let failure, failure.code != EMFILE { file.giveUp() }
            if failure != nil || neededVersion != nil { note(failure?.message) }
        }
    }

    private var health: StateStore.Health { currentHealth.with { $0 } }

    func keepReading(_ take: @escaping (StoredState) -> Void) {
        retry = Alarm(after: .seconds(1), repeats: true, on: queue) { [unowned self] in read().map(take) }
    }

    func setAside(past seq: UInt64) {
        if raiseLastSeq(past: seq) { store(syncing: true) }
    }

    func note(_ process: ProcessIdentity, of id: EventID) {
        stored?.processes[id] = process
        store(syncing: false)
    }

    func forgetEvents(upTo seq: UInt64) {
        let rest = stored?.events.filter { id, _ in id.instance == instance && id.seq > seq }
        stored?.events = rest ?? [:]
    }

    func close(after seq: UInt64, then done: @escaping () -> Void) {
        // Otherwise the engine has not heard of the stored state, and its numbers may be the lower ones.
        if writtenSave > 0 { stored?.lastSeq = promised.keys.reduce(seq) { max($0, $1.seq) } }
        store(syncing: true, withClock: true)
        whenSynced { [self] _ in
            stored = nil
            lateSync = nil
            retry = nil
            hashes.stop()
            file.close()
            done()
        }
    }

    func read() -> StoredState? {
        do {
            var found = try file.load()
            hashes.prune(&found.state)
            stored = found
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

    func take(_ batch: StateStore.Batch, releasing awaited: DispatchGroup) {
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

    private func adopt(_ state: SavedState, of batch: StateStore.Batch, into before: StoredState) {
        func texts(_ events: [Event]) -> [EventID: String] {
            events.reduce(into: [:]) {
                $0[EventID(instance: instance, seq: $1.seq)] =
                    DatedEvent($1, wallOffset: batch.wallOffset).message.jsonText
            }
        }
        var new = before
        new.state = state
        new.events.merge(texts(batch.shown)) { _, shown in shown }
        for id in new.events.keys.sorted(by: { $0.seq > $1.seq }).dropFirst(StateWriter.eventLimit) {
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

    func store(syncing: Bool, withClock: Bool = false) {
        guard var all = stored else { return }
        hashes.prune(&all.state)
        stored = all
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
        lateSync = Alarm(after: StateWriter.syncDelay, on: queue) { [unowned self] in
            lateSync = nil
            if health.failure == nil { syncs.want(file.version) }
        }
    }

    func whenSynced(_ done: @escaping (Bool) -> Void) {
        guard let neededVersion else { return done(false) }
        syncs.want(neededVersion, then: done)
    }

    private func note(_ failure: String?) {
        let before = health
        let now = StateStore.Health(
            failure: failure, isKnown: stored != nil, losses: file.losses, hasLostFile: file.wasSetAside)
        currentHealth.with { $0 = now }
        now.losses.dropFirst(before.losses.count).forEach(Log.warning)
        if now.problem != before.problem {
            now.problem.map(Log.warning)
                ?? Log.info(before.isKnown ? "the state is saved again" : "the state has been read")
        }
        guard stored != nil else { return }
        guard failure != nil else { return retry = nil }
        neededVersion = nil
        retry = Alarm(after: StateWriter.retryDelay, on: queue) { [unowned self] in store(syncing: true) }
    }
}
