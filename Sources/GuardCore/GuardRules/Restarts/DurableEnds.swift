import GuardModel

/// Holds the end of durable work until the disk has its `finished` event. Otherwise the run after a power cut would
/// finish it a second time.
final class DurableEnds {
    private struct End {
        let work: WorkID
        let finished: FinishedWork
        let since: Moment
        let seq: UInt64
        /// The first save that holds it.
        let save: UInt64
        let timer: Timers.Handle
    }

    /// A disk that does not answer must not keep the button busy.
    private static let patience: Interval = .seconds(2)

    private let agenda: Agenda
    private let timers: Timers
    private let reporter: Reporter
    private let saves: Saves
    /// They are in the order of their numbers.
    private var ends: [End] = []

    init(_ shared: SharedOwners) {
        agenda = shared.agenda
        timers = shared.timers
        reporter = shared.reporter
        saves = shared.saves
    }

    var isEmpty: Bool { ends.isEmpty }
    var promised: [Event] { ends.map { Event(seq: $0.seq, time: $0.since, body: .finished($0.finished)) } }

    /// The first end, if the answer is about it.
    func first(within answer: Save.Answer) -> (work: WorkID, seq: UInt64)? {
        ends.first.flatMap { $0.save <= answer.save ? ($0.work, $0.seq) : nil }
    }

    func hold(_ work: WorkID, _ finished: FinishedWork) {
        let timer = timers.set(.endOverdue(work), at: timers.now + DurableEnds.patience)
        ends.append(
            End(
                work: work, finished: finished, since: timers.now, seq: reporter.numbering.reserve(), save: saves.next,
                timer: timer))
        saves.request(.answer)
    }

    /// Where it would overtake an acceptance that still waits, its event gets an ordinary number.
    func release(_ work: WorkID) {
        guard let index = ends.firstIndex(where: { $0.work == work }) else { return }
        let end = ends.remove(at: index)
        timers.cancel(end.timer)
        _ = reporter.numbering.claim(end.seq)
        agenda.add(.endWork(work, end.finished.duration))
    }
}
