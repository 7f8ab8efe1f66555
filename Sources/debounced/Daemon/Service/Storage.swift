import Dispatch
import Formats
import GuardModel
import Host
import Support

/// The state and the history, which are two files so that damage to one cannot cost the other.
///
/// A durable action's events are synced with the state, and stay there until the history has them too.
final class Storage: Sendable {
    /// Tells this run from another.
    let instance: String = padded(UInt64.random(in: 0 ... .max), to: 16, radix: 16)
    let state: StateStore
    let history: History
    private let ramWarning: String?
    /// The next `seq` at which the state needs to hear how far the numbers have come.
    private let seqToReport: Locked<UInt64> = Locked(0)

    init(folder path: String, history settings: HistorySettings?) throws(Failure) {
        let folder = try StateFolder(path)
        history = History(folder: folder, instance: instance, settings: settings)
        state = StateStore(in: folder, instance: instance)
        ramWarning =
            folder.isInRAM ? "the state folder \(path) is in RAM, so a reboot or power cut loses all of it" : nil
        ramWarning.map(Log.warning)
    }

    /// What the last run left, which is nil if it cannot be read, and the `seq` after which this run begins.
    func takeOver() -> (stored: StoredState?, lastSeq: UInt64) {
        defer { history.checkFile() }
        // No stored number is as high as the microseconds since 1970, and JavaScript can still count there.
        let beyondAny = UInt64(clamping: min(Clock.wall.microseconds, 1 << 52))
        guard let loaded = state.load() else { return (nil, beyondAny) }
        var lastSeq = min(loaded.lastSeq ?? max(loaded.highestSeq, history.highestSeq), 1 << 62)
        let stored = passEventsToHistory(loaded)
        if (loaded.lastSeq == nil && state.health.hasLostFile) || !state.begin(after: lastSeq) {
            lastSeq = max(lastSeq, beyondAny)
        }
        return (stored, lastSeq)
    }

    /// For a state that could not be read at the start. `take` is called on any queue.
    func keepLoading(_ take: @escaping @Sendable (StoredState) -> Void) {
        state.keepLoading { [self] loaded in
            seqToReport.with { $0 = 0 }
            take(passEventsToHistory(loaded))
        }
    }

    func add(_ event: DatedEvent) {
        history.add(event)
        let seq = event.event.seq
        guard seq >= seqToReport.with({ $0 }) else { return }
        seqToReport.with { $0 = seq + Limits.eventsDuringSync / 2 }
        state.setAside(past: seq)
    }

    var report: StorageReport {
        let state = state.health
        let history = history.health
        var report = StorageReport()
        report.state = state.failure == nil ? .ok : .failing
        report.isStateLost = !state.losses.isEmpty
        report.history = history.state
        report.isHistoryLost = history.isLost
        report.isInRAM = (ramWarning != nil).orNil
        let troubles = [state.problem, history.message, ramWarning]
        report.problems = state.losses + troubles.compactMap { $0 }
        return report
    }

    func close(after seq: UInt64, then done: @escaping @Sendable () -> Void) {
        history.close { self.state.close(after: seq, then: done) }
    }

    /// Returns the state without the work that has finished after all.
    private func passEventsToHistory(_ loaded: StoredState) -> StoredState {
        func id(of work: SavedWork) -> EventID { EventID(instance: work.run?.instance ?? "", seq: work.acceptance.seq) }
        var stored = loaded
        var events = loaded.events
        var ends: [EventID: EventID] = [:]
        for (id, text) in events {
            guard let event = try? EventMessage(json: text.utf8), let seq = event.of else { continue }
            ends[EventID(instance: event.instance ?? id.instance, seq: seq)] = id
        }
        // Where the disk was slow, an end was published under another number than the one that is stored.
        let recorded = history.finished(among: ends.keys + loaded.state.work.map(id))
        for work in recorded { ends[work].map { events[$0] = nil } }
        stored.state.work.removeAll { ends[id(of: $0)] != nil || recorded.contains(id(of: $0)) }
        for work in stored.state.work where events[id(of: work)] == nil {
            events[id(of: work)] = DatedEvent(work.acceptance, wallOffset: work.run?.wallOffset).message.jsonText
        }
        history.keep(events.sorted { $0.key.seq < $1.key.seq }.map { ($0.instance, $1) }) { [state] in
            state.forgetEvents(upTo: $0)
        }
        return stored
    }
}
