import Support

/// Which tool wrote a file. Its first event tells, wherever that stands.
struct RecordingFormat {
    /// Bounds what is held in memory. Each line counts as some bytes more than it has.
    private static let searchLimit: Int = 2 << 20
    private static var syntaxes: [any LogSyntax.Type] { [EvtestSyntax.self, EvemuSyntax.self, LibinputSyntax.self] }

    private let syntax: any LogSyntax.Type
    private var hasHashMargin: Bool = false

    /// Leaves `lines` at their start.
    init(of lines: LineReader) throws(Failure) {
        var read: [ArraySlice<UInt8>] = []
        defer { lines.putBack(read) }
        var size = 0
        var syntax: (any LogSyntax.Type)?
        var content: [LineScanner] = []
        while size < RecordingFormat.searchLimit, let line = try lines.next() {
            read.append(line)
            size += line.count + 32
            let scanner = LineScanner(PastedText.plain(line))
            if !scanner.isComment && !line.allSatisfy(\.isSpace) { content.append(scanner) }
            guard let found = RecordingFormat.syntaxes.first(where: { $0.hasEvent(in: scanner) }) else { continue }
            // An event behind `#` has been commented out, unless they all are.
            syntax = found
            hasHashMargin = scanner.isComment
            if !hasHashMargin { break }
        }
        syntax =
            syntax ?? RecordingFormat.syntaxes.first { syntax in content.contains { syntax.describesDevice(in: $0) } }
        guard let syntax else {
            let cause = "this is not a recording from evemu-record, libinput record or evtest, as UTF-8 text"
            throw Failure("\(lines.path):1: \(content.isEmpty ? "the recording is empty" : cause)")
        }
        self.syntax = syntax
    }

    func open(_ lines: LineReader, device index: Int) throws(Failure) -> any Recording {
        try syntax.open(lines, device: index, hasHashMargin: hasHashMargin)
    }
}

extension LogSyntax {
    fileprivate static func open(_ lines: LineReader, device: Int, hasHashMargin: Bool) throws(Failure) -> any Recording
    {
        try LogRecording<Self>(lines, device: device, hasHashMargin: hasHashMargin)
    }

    /// A stamp is enough, since every line may be wrapped.
    fileprivate static func hasEvent(in line: LineScanner) -> Bool {
        var scanner = line
        while findEvent(in: &scanner) {
            var whole = scanner
            var stamp = scanner
            if event(&whole) != nil || (stamp.moment() != nil && (stamp.take(", type") || stamp.take("000"))) {
                return true
            }
        }
        return false
    }

    /// For a file with no events.
    fileprivate static func describesDevice(in line: LineScanner) -> Bool {
        var syntax = Self()
        var header = LogHeader()
        var scanner = line
        scanner.skipPunctuation()
        return syntax.describe(&header, from: &scanner) && !header.isEmpty
    }
}
