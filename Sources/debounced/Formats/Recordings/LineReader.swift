import Support

/// Streams a text file's lines, whichever way they end.
final class LineReader {
    static let lineLimit: Int = 64 * 1024

    let path: String
    /// It is that of the line last returned.
    private(set) var number: Int = 0
    private var file: Descriptor?
    private var lines: LineSplitter = LineSplitter(limit: LineReader.lineLimit, endsAtReturn: true)
    /// The next is last.
    private var returned: [ArraySlice<UInt8>] = []

    init(path: String) throws(Failure) {
        self.path = path
        file = try Descriptor(opening: path)
    }

    /// For text that is in memory already.
    init(path: String, bytes: [UInt8]) {
        self.path = path
        lines.append(bytes)
        lines.end()
    }

    /// Whether the line last returned ends the file, and has no line end.
    var isCutOff: Bool { returned.isEmpty && lines.hasGivenRest }

    func next() throws(Failure) -> ArraySlice<UInt8>? {
        if let line = returned.popLast() {
            number += 1
            return line
        }
        while true {
            switch lines.next() {
            case .line(let line):
                number += 1
                return line
            case .ended: return nil
            case .tooLong: throw Failure("\(path):\(number + 1): the line is longer than the limit of 64 KiB")
            case .notYet:
                guard let file, case .ended(let error) = lines.read(from: file, atMost: 65536) else { continue }
                if let error { throw Failure(cannot: "read \(path)", code: error) }
                self.file = nil
            }
        }
    }

    /// The next line, without what a terminal or a web page has put into it.
    func nextPlain() throws(Failure) -> ArraySlice<UInt8>? { try next().map(PastedText.plain) }

    /// Takes back the lines that were last returned.
    func putBack(_ lines: [ArraySlice<UInt8>]) {
        returned += lines.reversed()
        number -= lines.count
    }

    func failure(_ cause: String) -> Failure { Failure("\(path):\(max(number, 1)): \(cause)") }
}
