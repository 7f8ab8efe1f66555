import Support

/// Streams a text file's lines, whichever way they end.
final class LineReader {
    static let lineLimit: Int = 64 * 1024

    let path: String
    /// Of the line last returned.
    private(set) var number: Int = 0
    private var file: Descriptor?
    private var buffer: [UInt8] = []
    private var start: Int = 0
    private var returned: ArraySlice<UInt8>?

    init(path: String) throws(Failure) {
        self.path = path
        file = try Descriptor(opening: path)
    }

    /// For text that is in memory already.
    init(path: String, bytes: [UInt8]) { (self.path, buffer) = (path, bytes) }

    func next() throws(Failure) -> ArraySlice<UInt8>? {
        if let line = returned.take() { return line }
        var searched = 0
        while true {
            let end = buffer[(start + searched)...].firstIndex { $0 == 0x0a || $0 == 0x0d }
            searched = (end ?? buffer.count) - start
            guard searched <= LineReader.lineLimit else {
                throw Failure("\(path):\(number + 1): the line is longer than the limit of 64 KiB")
            }
            // A carriage return may be the first half of a line end.
            if let end, buffer[end] == 0x0a || end + 1 < buffer.count || file == nil { return try take(upTo: end) }
            guard let file else { return start < buffer.count ? try take(upTo: buffer.count) : nil }
            buffer.removeFirst(start)
            start = 0
            if case .ended(let error) = file.read(into: &buffer, atMost: 65536) {
                if let error { throw Failure(cannot: "read \(path)", code: error) }
                self.file = nil
            }
        }
    }

    /// The next line that is neither blank nor a comment.
    func nextContent() throws(Failure) -> ArraySlice<UInt8>? {
        while let line = try next() {
            if let first = line.first(where: { !$0.isSpace }), first != UInt8(ascii: "#") { return line }
        }
        return nil
    }

    func putBack(_ line: ArraySlice<UInt8>) { returned = line }

    func failure(_ cause: String) -> Failure { Failure("\(path):\(max(number, 1)): \(cause)") }

    private func take(upTo end: Int) throws(Failure) -> ArraySlice<UInt8> {
        let line = buffer[start..<end]
        start = min(end + (buffer[end...].starts(with: [0x0d, 0x0a]) ? 2 : 1), buffer.count)
        number += 1
        guard number == 1 else { return line }
        if line.starts(with: [0xff, 0xfe]) || line.starts(with: [0xfe, 0xff]) {
            throw failure("the file is UTF-16; save it as UTF-8")
        }
        return line.starts(with: [0xef, 0xbb, 0xbf]) ? line.dropFirst(3) : line
    }
}
