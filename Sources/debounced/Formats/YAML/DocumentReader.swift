import Support

/// Reads one YAML document into nodes. Aliases are counted at their expanded size and never copied.
struct DocumentReader {
    private struct Measured {
        let node: Node
        let size: Int
        let height: Int
    }

    static let sizeLimit: Int = 1 << 20
    static let nestingLimit: Int = 32

    private let parser: YAMLParser
    private let bytes: [UInt8]
    private let source: SourceText
    private var previous: YAMLParser.Event?
    private var anchors: [String: Measured] = [:]
    /// What the files of this configuration have come to, this one included.
    private(set) var expandedSize: Int

    init(bytes: [UInt8], file: String, expandedSize: Int) {
        parser = YAMLParser(file: file, bytes: bytes)
        self.bytes = bytes
        self.expandedSize = expandedSize
        source = SourceText(bytes)
    }

    mutating func read() throws(Problem) -> Node {
        let start = try next()
        guard start.kind == .documentStart else { return Node(content: .null, place: start.place) }
        let root = try value(try next(), depth: 0).node
        while case let event = try next(), event.kind != .streamEnd {
            guard event.kind == .documentStart, try value(try next(), depth: 0).node.isNull else {
                throw Problem(event.place, "a second YAML document starts here; a file holds one")
            }
        }
        return root
    }

    private mutating func value(_ event: YAMLParser.Event, depth: Int) throws(Problem) -> Measured {
        if let tag = event.tag, !tag.hasPrefix("tag:yaml.org,2002:") {
            throw Problem(event.place, "\(tag.quoted) is a YAML tag; put text that starts with ! in quotes")
        }
        let measured: Measured
        switch event.kind {
        case .scalar(let text, let isPlain):
            guard !text.utf8.contains(0) else { throw Problem(event.place, "text may not hold a NUL character") }
            let isNull = isPlain && ["", "~", "null", "Null", "NULL"].contains(text)
            let unquoted = isPlain ? event.end.map(source.surroundings) : nil
            let node = Node(content: isNull ? .null : .scalar(text), place: event.place, unquoted: unquoted)
            measured = Measured(node: node, size: text.utf8.count + 1, height: 0)
            try grow(by: measured.size, to: depth, at: event.place)
        case .alias(let name):
            guard let target = anchors[name] else {
                throw Problem(event.place, "\(("*" + name).quoted) is no alias of anything above; put a glob in quotes")
            }
            measured = target
            try grow(by: target.size, to: depth + target.height, at: event.place)
        case .sequenceStart, .mappingStart:
            measured = try collection(event, depth: depth + 1)
        case .collectionEnd, .documentStart, .streamEnd:
            throw Problem(event.place, "expected a value")
        }
        if let anchor = event.anchor { anchors[anchor] = measured }
        return measured
    }

    private mutating func collection(_ start: YAMLParser.Event, depth: Int) throws(Problem) -> Measured {
        let sizeBefore = expandedSize
        try grow(by: 1, to: depth, at: start.place)
        var children: [Node] = []
        var height = 0
        while case let event = try next(), event.kind != .collectionEnd {
            let child = try value(event, depth: depth)
            children.append(child.node)
            height = max(height, child.height)
        }
        let content: Node.Content = start.kind == .sequenceStart ? .sequence(children) : .mapping(try pair(children))
        let node = Node(content: content, place: start.place)
        return Measured(node: node, size: expandedSize - sizeBefore, height: height + 1)
    }

    /// Also applies `<<`, which adds another mapping's pairs unless they are set here.
    private func pair(_ children: [Node]) throws(Problem) -> [Node.Pair] {
        let written = stride(from: 1, to: children.count, by: 2).map {
            Node.Pair(key: children[$0 - 1], value: children[$0])
        }
        let merges = written.filter { $0.key.text == "<<" }
        guard !merges.isEmpty else { return written }
        var pairs = written.filter { $0.key.text != "<<" }
        var taken = Set(pairs.map(\.key.text))
        for source in merges.flatMap({ $0.value.items ?? [$0.value] }) {
            guard let merged = source.pairs else { throw Problem(source.place, "<< merges mappings only") }
            pairs += merged.filter { !taken.contains($0.key.text) }
            taken.formUnion(merged.map(\.key.text))
        }
        return pairs
    }

    private mutating func grow(by size: Int, to depth: Int, at place: Place) throws(Problem) {
        expandedSize += size
        guard expandedSize <= DocumentReader.sizeLimit else {
            throw Problem(place, "with its aliases expanded, the configuration is larger than the limit of 1 MiB")
        }
        guard depth <= DocumentReader.nestingLimit else {
            throw Problem(place, "the nesting is deeper than the limit of \(DocumentReader.nestingLimit)")
        }
    }

    private mutating func next() throws(Problem) -> YAMLParser.Event {
        do {
            let event = try parser.next()
            previous = event
            return event
        } catch {
            throw explain(error)
        }
    }

    private func explain(_ fault: YAMLParser.Fault) -> Problem {
        guard let offset = fault.byteOffset else {
            return SyntaxDiagnosis(fault: fault, source: source, previous: previous).problem
        }
        let lines = bytes.prefix(offset).split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
        let place = Place(file: fault.place.file, line: lines.count, column: (lines.last?.count ?? 0) + 1)
        return Problem(place, "this is not UTF-8 text: \(fault.problem); save the file as UTF-8")
    }
}
