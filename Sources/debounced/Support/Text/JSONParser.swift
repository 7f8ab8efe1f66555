/// Reads RFC 8259 JSON, strictly: a repeated field or broken UTF-8 is an error.
package struct JSONParser {
    package enum Fault: Error, Equatable {
        case tooDeep
        case syntax(String)

        package var message: String {
            switch self {
            case .tooDeep: "nested deeper than the limit of \(JSONParser.nestingLimit)"
            case .syntax(let message): message
            }
        }
    }

    static let nestingLimit: Int = 32

    private var rest: ArraySlice<UInt8>
    private let length: Int

    package static func parse(_ bytes: ArraySlice<UInt8>) throws(Fault) -> JSON {
        var parser = JSONParser(rest: bytes, length: bytes.count)
        _ = parser.take("\u{feff}")
        let value = try parser.value(depth: 0)
        parser.skipSpace()
        guard parser.rest.isEmpty else { throw parser.expected("the end") }
        return value
    }

    private mutating func value(depth: Int) throws(Fault) -> JSON {
        skipSpace()
        if take("{") { return .object(try fields(depth: depth + 1)) }
        if take("[") { return .array(try items(depth: depth + 1)) }
        if take("\"") { return .string(try string()) }
        if take("true") { return .bool(true) }
        if take("false") { return .bool(false) }
        if take("null") { return .null }
        return .number(try number())
    }

    private mutating func fields(depth: Int) throws(Fault) -> [JSON.Field] {
        var fields: [JSON.Field] = []
        var names: Set<String> = []
        while try hasNext(before: "}", isFirst: fields.isEmpty, depth: depth) {
            guard take("\"") else { throw expected("a field name in double quotes") }
            let name = try string()
            guard names.insert(name).inserted else { throw .syntax("the field \(name.quoted) is repeated") }
            skipSpace()
            guard take(":") else { throw expected("\":\"") }
            fields.append(JSON.Field(name: name, value: try value(depth: depth)))
        }
        return fields
    }

    private mutating func items(depth: Int) throws(Fault) -> [JSON] {
        var items: [JSON] = []
        while try hasNext(before: "]", isFirst: items.isEmpty, depth: depth) { items.append(try value(depth: depth)) }
        return items
    }

    private mutating func hasNext(before end: String, isFirst: Bool, depth: Int) throws(Fault) -> Bool {
        guard depth <= JSONParser.nestingLimit else { throw .tooDeep }
        skipSpace()
        if take(end) { return false }
        guard isFirst || take(",") else { throw expected("\",\" or \"\(end)\"") }
        skipSpace()
        return true
    }

    private mutating func number() throws(Fault) -> String {
        let start = rest
        _ = take("-")
        guard take("0") || takeDigits() else { throw expected("a value") }
        if take(".") && !takeDigits() { throw expected("a digit") }
        if take("e") || take("E") {
            _ = take("+") || take("-")
            guard takeDigits() else { throw expected("a digit") }
        }
        return String(decoding: start.dropLast(rest.count), as: UTF8.self)
    }

    private mutating func string() throws(Fault) -> String {
        var bytes: [UInt8] = []
        while let byte = rest.first, byte >= 0x20 {
            rest.removeFirst()
            if byte == UInt8(ascii: "\"") {
                guard let text = String(validating: bytes, as: UTF8.self) else { throw expected("valid UTF-8") }
                return text
            }
            if byte == UInt8(ascii: "\\") { bytes += try escape().utf8 } else { bytes.append(byte) }
        }
        throw expected("a closing quote")
    }

    private mutating func escape() throws(Fault) -> Unicode.Scalar {
        let plain: KeyValuePairs<String, Unicode.Scalar> = [
            "\"": "\"", "\\": "\\", "/": "/", "b": "\u{8}", "f": "\u{c}", "n": "\n", "r": "\r", "t": "\t",
        ]
        for (letter, scalar) in plain where take(letter) { return scalar }
        guard take("u"), var code = takeHex() else { throw expected("an escape such as \\n or \\u00e9") }
        if (0xd800..<0xdc00).contains(code), take("\\u"), let low = takeHex(), (0xdc00..<0xe000).contains(low) {
            code = 0x10000 + (code - 0xd800) << 10 + (low - 0xdc00)
        }
        guard let scalar = Unicode.Scalar(code) else { throw expected("both halves of a surrogate pair") }
        return scalar
    }

    private mutating func takeHex() -> UInt32? {
        let digits = String(decoding: rest.prefix(4), as: UTF8.self)
        guard digits.count == 4, digits.allSatisfy(\.isHexDigit), let code = UInt32(digits, radix: 16) else {
            return nil
        }
        rest.removeFirst(4)
        return code
    }

    private mutating func takeDigits() -> Bool {
        let before = rest.count
        rest = rest.drop { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) }
        return rest.count < before
    }

    private mutating func take(_ text: String) -> Bool {
        guard rest.starts(with: text.utf8) else { return false }
        rest.removeFirst(text.utf8.count)
        return true
    }

    private mutating func skipSpace() { rest = rest.drop { $0 == 0x20 || $0 == 0x09 || $0 == 0x0a || $0 == 0x0d } }

    private func expected(_ what: String) -> Fault { .syntax("expected \(what) at byte \(length - rest.count + 1)") }
}
