import GuardCore

/// A JSON value that keeps the order of its fields and the spelling of its numbers.
///
/// Foundation's coders do neither, and would take a third of the daemon's memory.
enum JSON: Equatable, Sendable {
    struct Field: Equatable, Sendable {
        let name: String
        let value: JSON
    }

    case null
    case bool(Bool)
    case number(String)
    case string(String)
    case array([JSON])
    case object([Field])

    /// An object. Fields that are nil are left out.
    init(_ fields: KeyValuePairs<String, (any JSONValue)?>) {
        self = .object(fields.compactMap { name, value in value.map { Field(name: name, value: $0.json) } })
    }

    /// An object, in name order.
    init(_ dictionary: [String: some JSONValue]) {
        self = .object(dictionary.sorted { $0.key < $1.key }.map { Field(name: $0.key, value: $0.value.json) })
    }

    var fields: [Field]? { if case .object(let fields) = self { fields } else { nil } }
    var array: [JSON]? { if case .array(let items) = self { items } else { nil } }
    var string: String? { if case .string(let text) = self { text } else { nil } }
    var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
    var double: Double? { if case .number(let text) = self { Double(text) } else { nil } }

    var count: UInt64? {
        guard case .number(let text) = self else { return nil }
        return UInt64(text) ?? Double(text).flatMap { UInt64(exactly: $0) }
    }

    var interval: Interval? { double.flatMap { Interval(milliseconds: $0) } }

    subscript(name: String) -> JSON? { fields?.first { $0.name == name }?.value }

    /// The fields of both objects.
    static func + (first: JSON, second: JSON) -> JSON { .object((first.fields ?? []) + (second.fields ?? [])) }

    /// With its newline.
    var line: [UInt8] {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(256)
        write(to: &bytes)
        bytes.append(UInt8(ascii: "\n"))
        return bytes
    }

    var text: String { String(decoding: line.dropLast(), as: UTF8.self) }

    private func write(to bytes: inout [UInt8]) {
        switch self {
        case .null: bytes += "null".utf8
        case .bool(let value): bytes += (value ? "true" : "false").utf8
        case .number(let text): bytes += text.utf8
        case .string(let text): bytes.append(json: text)
        case .array(let items):
            bytes.append(UInt8(ascii: "["))
            for (index, item) in items.enumerated() {
                if index > 0 { bytes.append(UInt8(ascii: ",")) }
                item.write(to: &bytes)
            }
            bytes.append(UInt8(ascii: "]"))
        case .object(let fields):
            bytes.append(UInt8(ascii: "{"))
            for (index, field) in fields.enumerated() {
                if index > 0 { bytes.append(UInt8(ascii: ",")) }
                bytes.append(json: field.name)
                bytes.append(UInt8(ascii: ":"))
                field.value.write(to: &bytes)
            }
            bytes.append(UInt8(ascii: "}"))
        }
    }
}

protocol JSONValue {
    var json: JSON { get }
}

extension JSON: JSONValue {
    var json: JSON { self }
}

extension String: JSONValue {
    var json: JSON { .string(self) }
}

extension Bool: JSONValue {
    var json: JSON { .bool(self) }
}

extension Int: JSONValue {
    var json: JSON { .number(String(self)) }
}

extension UInt64: JSONValue {
    var json: JSON { .number(String(self)) }
}

extension Array: JSONValue where Element: JSONValue {
    var json: JSON { .array(map(\.json)) }
}

/// In milliseconds.
extension Interval: JSONValue {
    var json: JSON { .number(decimal(microseconds, places: 3)) }
}
