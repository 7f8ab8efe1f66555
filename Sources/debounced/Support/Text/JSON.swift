import GuardModel

/// A JSON value that keeps the order of its fields and the spelling of its numbers.
///
/// Foundation's coders do neither, and would take a third of the daemon's memory.
package enum JSON: Equatable, Sendable {
    package struct Field: Equatable, Sendable {
        package let name: String
        package let value: JSON

        package init(name: String, value: JSON) { (self.name, self.value) = (name, value) }
    }

    case null
    case bool(Bool)
    case number(String)
    case string(String)
    case array([JSON])
    case object([Field])

    /// An object. Fields that are nil are left out.
    package init(_ fields: KeyValuePairs<String, (any JSONValue)?>) {
        self = .object(fields.compactMap { name, value in value.map { Field(name: name, value: $0.json) } })
    }

    /// An object, in name order.
    package init(_ dictionary: [String: some JSONValue]) {
        self = .object(dictionary.sorted { $0.key < $1.key }.map { Field(name: $0.key, value: $0.value.json) })
    }

    package var fields: [Field]? { if case .object(let fields) = self { fields } else { nil } }
    package var array: [JSON]? { if case .array(let items) = self { items } else { nil } }
    package var string: String? { if case .string(let text) = self { text } else { nil } }
    package var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
    package var double: Double? { if case .number(let text) = self { Double(text) } else { nil } }

    package var count: UInt64? {
        guard case .number(let text) = self else { return nil }
        return UInt64(text) ?? Double(text).flatMap { UInt64(exactly: $0) }
    }

    package var interval: Interval? { double.flatMap { Interval(milliseconds: $0) } }

    package subscript(name: String) -> JSON? { fields?.first { $0.name == name }?.value }

    /// With its newline.
    package var line: [UInt8] { JSONWriter.line(of: self) }

    package var text: String { String(decoding: line.dropLast(), as: UTF8.self) }
}

package protocol JSONValue {
    var json: JSON { get }
}

extension JSON: JSONValue {
    package var json: JSON { self }
}

extension String: JSONValue {
    package var json: JSON { .string(self) }
}

extension Bool: JSONValue {
    package var json: JSON { .bool(self) }
}

extension Int: JSONValue {
    package var json: JSON { .number(String(self)) }
}

extension UInt64: JSONValue {
    package var json: JSON { .number(String(self)) }
}

extension Array: JSONValue where Element: JSONValue {
    package var json: JSON { .array(map(\.json)) }
}

/// In milliseconds.
extension Interval: JSONValue {
    package var json: JSON { .number(decimal(microseconds, places: 3)) }
}
