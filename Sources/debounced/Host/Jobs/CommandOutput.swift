import CEvdev
import Glibc
import GuardModel
import Support

/// The pipe that takes a command's output, or its errors, to the log.
final class CommandOutput {
    static let logLimit: Int = 64 * 1024

    private(set) var lastLine: String?
    private let say: (_ line: String, _ isWarning: Bool) -> Void
    private let watcher: Watcher
    private var reader: Descriptor?
    private var lines: LineSplitter = LineSplitter()
    private var total: Int = 0
    private var lingering: Alarm?

    /// Also returns the end that the command writes to.
    static func open(watcher: Watcher, say: @escaping (String, Bool) -> Void) throws(Failure) -> (
        CommandOutput, writer: Descriptor
    ) {
        var ends: [Int32] = [-1, -1]
        try attempt(to: "create a pipe") { pipe2(&ends, O_CLOEXEC) }
        let reader = Descriptor(owning: ends[0])
        let writer = Descriptor(owning: ends[1])
        reader.setBlocking(false)
        let output = CommandOutput(say: say, watcher: watcher, reader: reader)
        try watcher.add(reader) { _ in output.read() }
        return (output, writer)
    }

    private init(say: @escaping (String, Bool) -> Void, watcher: Watcher, reader: Descriptor) {
        self.say = say
        self.watcher = watcher
        self.reader = reader
    }

    /// Logs what is left, so that it comes before the exit status.
    func logPending() {
        for _ in 0..<8 where read() {}
        log(line: lines.takeRest())
    }

    func commandExited() {
        logPending()
        guard reader != nil else { return }
        lingering = Alarm(after: .milliseconds(500), on: watcher.queue) { [unowned self] in abandon() }
    }

    /// Something that the command left running still holds the pipe. Closing it would kill that with SIGPIPE, and
    /// keeping it would cost a descriptor for ever, so a detached `cat` takes it over.
    private func abandon() {
        guard let reader else { return }
        reader.setBlocking(true)
        let drain = Command(arguments: ["/bin/sh", "-c", "exec 3<&0; cat <&3 &"])
        _ = try? Launch(drain).spawn(input: reader, output: nil, errors: nil)
        close()
    }

    /// It returns false if there was nothing to read.
    @discardableResult
    private func read() -> Bool {
        var chunk: [UInt8] = []
        switch reader?.read(into: &chunk) {
        case .bytes: log(chunk)
        case .ended: close()
        case .wouldBlock, nil: break
        }
        return !chunk.isEmpty
    }

    private func log(_ chunk: [UInt8]) {
        guard total <= CommandOutput.logLimit else { return }
        lines.append(chunk.prefix(CommandOutput.logLimit - total))
        while case .line(let line) = lines.next() { log(line: line) }
        total += chunk.count
        guard total > CommandOutput.logLimit else { return }
        // First, because a long line of escaped bytes can fill the log's backlog by itself.
        say("output past the limit of 64 KiB is not logged", true)
        log(line: lines.takeRest())
    }

    private func log(line: ArraySlice<UInt8>) {
        let text = line.dropLast(line.last == UInt8(ascii: "\r") ? 1 : 0).map { $0.isSpace ? 0x20 : $0 }
        guard !text.isEmpty else { return }
        lastLine = String(decoding: text, as: UTF8.self)
        say(lastLine ?? "", false)
    }

    private func close() {
        log(line: lines.takeRest())
        lingering = nil
        reader.take().map(watcher.remove)
    }
}
