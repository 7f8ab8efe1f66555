import Dispatch
import Glibc

/// Writes lines on a queue of its own, and drops them if the reader stalls.
package final class Log: Sendable {
    private struct Backlog {
        var bytes: [UInt8] = []
        var droppedLines: Int = 0
        var isBeingWritten: Bool = false
    }

    package static let standard: Log = Log(to: STDERR_FILENO)
    private static let backlogLimit: Int = 256 * 1024
    /// The variable is inherited, so it counts only while it names standard error.
    private static let goesToJournal: Bool = {
        var status = stat()
        return fstat(STDERR_FILENO, &status) == 0
            && environmentValue("JOURNAL_STREAM") == "\(status.st_dev):\(status.st_ino)"
    }()

    private let descriptor: Int32
    private let queue: DispatchQueue = DispatchQueue(label: "log")
    private let backlog: Locked<Backlog> = Locked(Backlog())

    package init(to descriptor: Int32) { self.descriptor = descriptor }

    // The prefix also keeps a command's output from choosing its own priority.
    package static func info(_ text: String) { standard.write((goesToJournal ? "<6>" : "") + text.printable) }
    package static func warning(_ text: String) { standard.write((goesToJournal ? "<4>" : "") + text.printable) }

    package func write(_ line: String) {
        let needsWriter = backlog.with { backlog in
            if backlog.bytes.count > Log.backlogLimit {
                backlog.droppedLines += 1
            } else {
                backlog.bytes += line.utf8
                backlog.bytes.append(UInt8(ascii: "\n"))
            }
            defer { backlog.isBeingWritten = true }
            return !backlog.isBeingWritten
        }
        if needsWriter { queue.async { self.writeBacklog() } }
    }

    /// Gives up after a second, so that a stalled reader cannot keep the daemon from exiting.
    package func flush() { queue.finishWork(within: .seconds(1)) }

    private func writeBacklog() {
        while true {
            var taken = backlog.with { backlog in
                defer { backlog = Backlog(isBeingWritten: !backlog.bytes.isEmpty) }
                return backlog
            }
            if taken.bytes.isEmpty { return }
            if taken.droppedLines > 0 { taken.bytes += "the log fell behind: \(taken.droppedLines) lines lost\n".utf8 }
            try? Descriptor.writeAll(taken.bytes, to: descriptor, named: "the log")
        }
    }
}
