import Dispatch
import Formats
import Glibc
import GuardModel
import Support

/// Keeps what must outlive the daemon. Writes happen on a queue of their own, and only the newest state is written.
package final class StateStore: Sendable {
    package struct Health: Sendable {
        /// Why the state cannot be read or stored now.
        package var failure: String?
        package var isKnown: Bool = false
        package var losses: [String] = []
        package var hasLostFile: Bool = false

        package var problem: String? {
            failure.map {
                isKnown
                    ? "the state is not being saved, and will not survive a restart until that is mended: \($0)"
                    : "the stored state cannot be read, so once, limit, ack and durable reject as unsaved: \($0)"
            }
        }
    }

    /// The saves that the queue has not taken yet, as one.
    struct Batch {
        var newest: Save
        var wallOffset: Interval
        var needs: Save.Needs = []
        var shown: [Event] = []
        /// Whether someone waits on `awaited`, and for the sync too.
        var waitsForSync: Bool?
    }

    private let queue: DispatchQueue = DispatchQueue(label: "state")
    private let unwritten: Locked<Batch?> = Locked(nil)
    private let awaited: DispatchGroup = DispatchGroup()
    private let currentHealth: Locked<Health> = Locked(Health())
    private let writer: Confined<StateWriter>

    package init(in folder: StateFolder, instance: String) {
        writer = Confined(StateWriter(in: folder, instance: instance, queue: queue, health: currentHealth), to: queue)
    }

    /// `take` is called on any queue, for each save that needs an answer.
    package func answer(to take: @escaping @Sendable (Save.Answer) -> Void) { writer.async { $0.onAnswer = take } }

    package var health: Health { currentHealth.with { $0 } }

    /// What the last run left. It returns nil if that cannot be read.
    package func load() -> StoredState? { queue.sync { writer.value.read() } }

    /// Tries until it can be read. `take` is called on the store's queue.
    package func keepLoading(_ take: @escaping @Sendable (StoredState) -> Void) {
        writer.async { $0.keepReading(take) }
    }

    /// Notes that numbers up to `seq` may be in use. It returns false if that could not be written.
    package func begin(after seq: UInt64) -> Bool {
        setAside(past: seq)
        queue.finishWork(within: .seconds(2))
        return health.failure == nil
    }

    /// The disk must know of a `seq` before any event has it, so that no later run gives it again.
    package func setAside(past seq: UInt64) { writer.async { $0.setAside(past: seq) } }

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
            batch.shown = (batch.shown + save.shown).suffix(StateWriter.eventLimit)
            if waits { batch.waitsForSync = save.needs.contains(.syncFirst) }
            defer { unwritten = batch }
            return unwritten != nil
        }
        if !isQueued {
            writer.async { [self] writer in
                unwritten.with { $0.take() }.map { writer.take($0, releasing: awaited) }
            }
        }
        if waits { _ = awaited.wait(timeout: .now() + .milliseconds(100)) }
    }

    /// Call it on `target`. It runs `work` there once every save so far is stored, or has failed, or after 2 s.
    package func whenStored(on target: DispatchQueue, _ work: @escaping (_ isSaved: Bool) -> Void) {
        var patience: Alarm?
        let answer = { (isSaved: Bool) in if patience.take() != nil { work(isSaved) } }
        patience = Alarm(after: .seconds(2), on: target) { answer(false) }
        writer.async { [answer = target.callback(answer)] in $0.whenSynced(answer) }
    }

    /// With this, the next run can tell whether a command still lives.
    package func note(_ process: ProcessIdentity, of id: EventID) { writer.async { $0.note(process, of: id) } }

    /// The history has this run's events up to `seq`, and those of earlier runs. They go with the next write.
    package func forgetEvents(upTo seq: UInt64) { writer.async { $0.forgetEvents(upTo: seq) } }

    /// A later boot counts from the stored wall time, which must not stay wrong.
    package func clockWasSet() { writer.async { $0.store(syncing: false, withClock: true) } }

    /// `seq` is the last event's, so that the next run goes on from there.
    package func close(after seq: UInt64, then done: @escaping @Sendable () -> Void) {
        writer.async { $0.close(after: seq, then: done) }
    }
}
