internal import FoundationEssentials
import GuardModel

extension Encodable {
    /// It is JSON in which nothing can drive a terminal.
    package var jsonText: String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        // Only a number that is not finite can fail.
        let bytes = (try? encoder.encode(self)) ?? Data("null".utf8)
        return String(decoding: bytes, as: UTF8.self).escapingUnprintables { "\\u" + padded($0, to: 4, radix: 16) }
    }

    package var jsonLine: [UInt8] { Array(jsonText.utf8) + [UInt8(ascii: "\n")] }

    /// Adds its fields to an object that has some already, and keeps those as they are written.
    package func jsonText(joining object: String) -> String { object.trimmed.dropLast() + "," + jsonText.dropFirst() }
}

extension Decodable {
    package init(json bytes: some Collection<UInt8>) throws {
        self = try JSONDecoder().decode(Self.self, from: Data(bytes))
    }
}

/// Encodes the fields of several values as one object.
package struct Joined: Encodable {
    private let parts: [(any Encodable)?]

    package init(_ parts: (any Encodable)?...) { self.parts = parts }

    package func encode(to encoder: any Encoder) throws {
        for part in parts { try part?.encode(to: encoder) }
    }
}

/// An object that is only ever written. A field that is nil is left out.
package struct JSONObject: Encodable, ExpressibleByDictionaryLiteral {
    private let fields: [(name: String, value: (any Encodable)?)]

    package init(dictionaryLiteral fields: (String, (any Encodable)?)...) { self.fields = fields }

    package func encode(to encoder: any Encoder) throws {
        var object = encoder.container(keyedBy: Name.self)
        for case (let name, let value?) in fields { try object.encode(value, forKey: Name(stringValue: name)) }
    }

    private struct Name: CodingKey {
        let stringValue: String
        var intValue: Int? { nil }

        init(stringValue: String) { self.stringValue = stringValue }
        init?(intValue: Int) { nil }
    }
}

/// Any value, for what has no fixed shape: the `id` of a request, or a row that another version has stored.
package enum JSON: Codable, Equatable, Sendable {
    case null
    case bool(Bool)
    case whole(Int64)
    case large(UInt64)
    case fraction(Double)
    case string(String)
    case array([JSON])
    case object([String: JSON])

    package init(from decoder: any Decoder) throws {
        let value = try decoder.singleValueContainer()
        self =
            try (value.decodeNil() ? .null : nil) ?? (try? .string(value.decode(String.self)))
            ?? (try? .whole(value.decode(Int64.self))) ?? (try? .bool(value.decode(Bool.self)))
            ?? JSON.rarer(value)
    }

    private static func rarer(_ value: any SingleValueDecodingContainer) throws -> JSON {
        if let number = try? value.decode(UInt64.self) { return .large(number) }
        if let number = try? value.decode(Double.self) { return .fraction(number) }
        if let items = try? value.decode([JSON].self) { return .array(items) }
        return .object(try value.decode([String: JSON].self))
    }

    package func encode(to encoder: any Encoder) throws {
        var value = encoder.singleValueContainer()
        switch self {
        case .null: try value.encodeNil()
        case .bool(let flag): try value.encode(flag)
        case .whole(let number): try value.encode(number)
        case .large(let number): try value.encode(number)
        case .fraction(let number): try value.encode(number)
        case .string(let text): try value.encode(text)
        case .array(let items): try value.encode(items)
        case .object(let fields): try value.encode(fields)
        }
    }

    package var string: String? { if case .string(let text) = self { text } else { nil } }
}

/// It is a number of milliseconds.
extension Interval: Codable {
    public init(from decoder: any Decoder) throws {
        self = try decoder.converted("a length of time") { Interval(milliseconds: $0) }
    }

    public func encode(to encoder: any Encoder) throws { try (Double(microseconds) / 1000).encode(to: encoder) }
}

/// It is a time since the epoch, in RFC 3339.
extension Moment: Codable {
    public init(from decoder: any Decoder) throws { self = try decoder.converted("a time") { Moment(rfc3339: $0) } }

    public func encode(to encoder: any Encoder) throws { try rfc3339.encode(to: encoder) }
}

extension Decoder {
    package func converted<Raw: Decodable, Value>(_ kind: String, by convert: (Raw) -> Value?) throws -> Value {
        guard let value = convert(try Raw(from: self)) else { throw Failure("expected \(kind)") }
        return value
    }
}
