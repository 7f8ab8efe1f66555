import Dispatch
import Support

/// Syncs the state file beside its queue, so that neither a write nor a durable press waits behind another sync.
/// Call it on that queue.
final class StateSyncs {
    /// More at once would only pile up threads behind a disk that does not answer.
    private static let limit: Int = 4

    /// It is told of each sync's result before those that wait are.
    var onResult: (Failure?) -> Void = { _ in }
    private let path: String
    private let queue: DispatchQueue
    // These three are versions of the file.
    private(set) var synced: UInt64 = 0
    private var begun: UInt64 = 0
    private var wanted: UInt64 = 0
    private var running: Int = 0
    /// After a failure, the syncs that had begun prove nothing.
    private var failures: Int = 0
    private var waiters: [(version: UInt64, done: (Bool) -> Void)] = []

    init(path: String, queue: DispatchQueue) {
        self.path = path
        self.queue = queue
    }

    /// That version has been written.
    func want(_ version: UInt64, then done: ((_ isSynced: Bool) -> Void)? = nil) {
        wanted = max(wanted, version)
        if let done { version <= synced ? done(true) : waiters.append((version, done)) }
        begin()
    }

    private func begin() {
        guard begun < wanted, running < StateSyncs.limit else { return }
        begun = wanted
        running += 1
        let finish = queue.callback { [self, begun, failures] in
            self.finish(begun, $0, isProof: failures == self.failures)
        }
        DispatchQueue(label: "sync").async { [path] in
            finish(Result { () throws(Failure) in try StateTables.sync(path) })
        }
    }

    private func finish(_ version: UInt64, _ result: Result<Void, Failure>, isProof: Bool) {
        running -= 1
        defer { begin() }
        guard isProof else { return }
        var failure: Failure?
        do {
            try result.get()
            synced = max(synced, version)
        } catch {
            failure = error
            failures += 1
            begun = synced
            wanted = synced
        }
        onResult(failure)
        let served = waiters.filter { failure != nil || $0.version <= synced }
        waiters.removeAll { failure != nil || $0.version <= synced }
        for waiter in served { waiter.done(failure == nil) }
    }
}
