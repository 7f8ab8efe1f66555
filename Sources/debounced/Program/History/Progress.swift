import Glibc
import GuardModel
import Support

/// Shows on a terminal how far a long read has come, while its output goes elsewhere or is still to come.
final class Progress {
    private let total: Int64
    private let isWanted: Bool
    private var done: Int64 = 0
    private var nextShow: Moment = Clock.now + .milliseconds(300)
    private var isShown: Bool = false

    init(total: Int64, besideOutput: Bool) {
        self.total = max(total, 1)
        isWanted = isatty(STDERR_FILENO) == 1 && !(besideOutput && isatty(STDOUT_FILENO) == 1)
    }

    deinit { if isShown { show("") } }

    func advance(by rows: Int) {
        done += Int64(rows)
        guard isWanted, Clock.now >= nextShow else { return }
        nextShow = Clock.now + .milliseconds(200)
        isShown = true
        show("Reading the history: \(min(done * 100 / total, 100))%")
    }

    private func show(_ text: String) {
        try? Descriptor.writeAll(Array("\r\(text)\u{1b}[K".utf8), to: STDERR_FILENO, named: "progress")
    }
}
