import Glibc

/// Buffered output of a subcommand. Unlike `print`, it reports a full disk.
package final class Output {
    package let usesColour: Bool
    private let descriptor: Int32
    private let name: String
    private let file: Descriptor?
    private var buffer: [UInt8] = []

    package init() {
        descriptor = STDOUT_FILENO
        name = "the output"
        file = nil
        usesColour =
            isatty(descriptor) == 1 && environmentValue("NO_COLOR") ?? "" == "" && environmentValue("TERM") != "dumb"
    }

    /// Refuses to overwrite any of the `inputs`.
    package init(creating path: String, sparing inputs: [String]) throws(Failure) {
        if let target = Files.status(of: path),
            inputs.compactMap(Files.status).contains(where: { ($0.st_dev, $0.st_ino) == (target.st_dev, target.st_ino) }
            )
        {
            throw Failure("--output would overwrite the input \(path)", status: .wrongCall)
        }
        let file = try Descriptor(opening: path, flags: O_WRONLY | O_CREAT | O_TRUNC)
        descriptor = file.raw
        name = path
        self.file = file
        usesColour = false
    }

    package func line(_ text: String = "") throws(Failure) { try bytes(Array(text.utf8) + [UInt8(ascii: "\n")]) }

    package func lines(_ texts: [String]) throws(Failure) {
        for text in texts { try line(text) }
    }

    package func bytes(_ bytes: [UInt8]) throws(Failure) {
        buffer += bytes
        if buffer.count >= 32768 { try flush() }
    }

    package func flush() throws(Failure) {
        defer { buffer.removeAll(keepingCapacity: true) }
        try Descriptor.writeAll(buffer, to: descriptor, named: name)
    }

    /// Writes to standard error, at once.
    package static func remark(_ text: String) {
        try? Descriptor.writeAll(Array((text + "\n").utf8), to: STDERR_FILENO, named: "a message")
    }
}
