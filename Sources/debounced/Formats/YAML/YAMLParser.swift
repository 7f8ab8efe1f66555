import CYaml

/// libyaml's stream of events.
final class YAMLParser {
    struct Event {
        enum Kind: Equatable {
            /// Only a plain scalar, one without quotes, can mean null.
            case scalar(String, isPlain: Bool)
            case alias(String)
            case sequenceStart, mappingStart, collectionEnd, documentStart, streamEnd
        }

        let kind: Kind
        let place: Place
        var anchor: String?
        var tag: String?
        /// Just behind a scalar.
        var end: Place?
    }

    struct Fault: Error {
        let place: Place
        let problem: String
        /// Set in place of a line and column where the bytes are no text.
        var byteOffset: Int?
        var isBetweenBrackets: Bool = false
        /// Where the thing began that could not be finished.
        var start: Place?
    }

    private let parser: UnsafeMutablePointer<yaml_parser_t> = .allocate(capacity: 1)
    private let file: String
    private let input: UnsafeMutableBufferPointer<UInt8>

    init(file: String, bytes: [UInt8]) {
        self.file = file
        input = .allocate(capacity: bytes.count + 1)
        yaml_parser_initialize(parser)
        yaml_parser_set_input_string(parser, input.baseAddress, input.initialize(fromContentsOf: bytes))
    }

    deinit {
        yaml_parser_delete(parser)
        parser.deallocate()
        input.deallocate()
    }

    func next() throws(Fault) -> Event {
        var event = yaml_event_t()
        guard yaml_parser_parse(parser, &event) == 1 else { throw fault }
        defer { yaml_event_delete(&event) }
        let place = place(of: event.start_mark)
        switch event.type {
        case YAML_SCALAR_EVENT:
            let scalar = event.data.scalar
            let value = String(decoding: UnsafeBufferPointer(start: scalar.value, count: scalar.length), as: UTF8.self)
            let kind = Event.Kind.scalar(value, isPlain: scalar.style == YAML_PLAIN_SCALAR_STYLE && scalar.tag == nil)
            // Text pasted from a web page has these, and YAML takes them for part of a word.
            let isMisread =
                !value.utf8.allSatisfy { $0 < 0x80 } && value.split(separator: ":").contains { $0.hasPrefix("\u{a0}") }
            if isMisread && scalar.style == YAML_PLAIN_SCALAR_STYLE {
                throw Fault(place: place, problem: "a non-breaking space stands where a plain space belongs")
            }
            let end = self.place(of: event.end_mark)
            return Event(kind: kind, place: place, anchor: text(scalar.anchor), tag: text(scalar.tag), end: end)
        case YAML_SEQUENCE_START_EVENT:
            let start = event.data.sequence_start
            return Event(kind: .sequenceStart, place: place, anchor: text(start.anchor), tag: text(start.tag))
        case YAML_MAPPING_START_EVENT:
            let start = event.data.mapping_start
            return Event(kind: .mappingStart, place: place, anchor: text(start.anchor), tag: text(start.tag))
        case YAML_ALIAS_EVENT: return Event(kind: .alias(text(event.data.alias.anchor) ?? ""), place: place)
        case YAML_SEQUENCE_END_EVENT, YAML_MAPPING_END_EVENT: return Event(kind: .collectionEnd, place: place)
        case YAML_DOCUMENT_START_EVENT: return Event(kind: .documentStart, place: place)
        case YAML_STREAM_START_EVENT, YAML_DOCUMENT_END_EVENT: return try next()
        default: return Event(kind: .streamEnd, place: place)
        }
    }

    private var fault: Fault {
        let state = parser.pointee
        var problem = state.problem.map { String(cString: $0) } ?? "out of memory"
        if state.error == YAML_READER_ERROR {
            return Fault(place: place(of: state.mark), problem: problem, byteOffset: state.problem_offset)
        }
        if problem.hasSuffix("cannot start any token") {
            problem = "a tab, `, @ or % cannot start a line or a value"
        } else if problem.hasSuffix("invalid Unicode character escape code") {
            problem =
                "an escape names no character; in place of a pair such as \\ud83d\\ude00, write the character itself"
        } else if let context = state.context {
            problem += " (\(String(cString: context)) from line \(place(of: state.context_mark).line))"
        }
        let isBetweenBrackets = state.flow_level > 0 || problem.contains("while parsing a flow")
        let start = state.context == nil ? nil : place(of: state.context_mark)
        return Fault(
            place: place(of: state.problem_mark), problem: problem, isBetweenBrackets: isBetweenBrackets, start: start)
    }

    private func place(of mark: yaml_mark_t) -> Place {
        Place(file: file, line: mark.line + 1, column: mark.column + 1)
    }

    private func text(_ pointer: UnsafeMutablePointer<yaml_char_t>?) -> String? { pointer.map { String(cString: $0) } }
}
