import Dispatch
import Formats
import GuardModel
import Support

/// Reads the configuration's files when a client asks, on a queue of its own. Call it on the service queue.
final class FileComparer {
    typealias Done = (FilesReport?) -> Void

    /// A slow disk must not keep `status` from answering.
    private static let patience: Interval = .milliseconds(500)

    /// The disk queue runs it. It changes with what the daemon has loaded.
    var compare: @Sendable () -> FilesReport? = { nil }
    private let queue: DispatchQueue
    private let diskQueue: DispatchQueue = DispatchQueue(label: "files")
    /// It is nil while nothing is being read.
    private var served: [Done]?
    /// These asked after the reading began, and may have changed a file since.
    private var waiting: [Done] = []
    private var alarm: Alarm?

    init(queue: DispatchQueue) { self.queue = queue }

    /// `done` gets nil if the files cannot be read in time.
    func read(_ done: @escaping Done) {
        let isOverdue = served != nil && alarm == nil
        guard !isOverdue else { return done(nil) }
        waiting.append(done)
        if served == nil { begin() }
    }

    private func begin() {
        served = waiting
        waiting = []
        alarm = Alarm(after: FileComparer.patience, on: queue) { [self] in
            let all = (served ?? []) + waiting
            served = []
            waiting = []
            alarm = nil
            for done in all { done(nil) }
        }
        diskQueue.async { [compare, finish = queue.callback(finish)] in finish(compare()) }
    }

    private func finish(_ report: FilesReport?) {
        let all = served ?? []
        served = nil
        alarm = nil
        if !waiting.isEmpty { begin() }
        for done in all { done(report) }
    }
}
