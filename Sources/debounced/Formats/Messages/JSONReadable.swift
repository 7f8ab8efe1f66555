import GuardModel
import Support

/// What a client reads from the daemon, which may be newer than it is.
package protocol JSONReadable {
    init(json: JSON) throws(Unreadable)
}

package typealias Message = JSONReadable & JSONWritable & Sendable

/// A field is missing, or holds what this version does not know.
package struct Unreadable: Error {}

extension JSON {
    /// Nil also for a value that cannot be read.
    func optional<Value: JSONReadable>(_ name: String) -> Value? { self[name].flatMap { try? Value(json: $0) } }

    func required<Value: JSONReadable>(_ name: String) throws(Unreadable) -> Value { try known(optional(name)) }

    /// Without the items that cannot be read.
    func list<Value: JSONReadable>(_ name: String) -> [Value] {
        (self[name]?.array ?? []).compactMap { try? Value(json: $0) }
    }

    /// An object whose fields are named after reasons, without those that are unknown.
    func byReason<Value: JSONReadable>() -> [Reason: Value] {
        Reason.allCases.reduce(into: [:]) { $0[$1] = optional($1.rawValue) }
    }
}

private func known<Value>(_ value: Value?) throws(Unreadable) -> Value {
    guard let value else { throw Unreadable() }
    return value
}

extension JSONReadable where Self: RawRepresentable<String> {
    package init(json: JSON) throws(Unreadable) { self = try known(json.string.flatMap(Self.init(rawValue:))) }
}

extension Reason: JSONReadable {}
extension FinishedWork.Outcome: JSONReadable {}

extension String: JSONReadable {
    package init(json: JSON) throws(Unreadable) { self = try known(json.string) }
}

extension Bool: JSONReadable {
    package init(json: JSON) throws(Unreadable) { self = try known(json.bool) }
}

extension Int: JSONReadable {
    package init(json: JSON) throws(Unreadable) { self = try known(json.double.flatMap { Int(exactly: $0) }) }
}

extension UInt64: JSONReadable {
    package init(json: JSON) throws(Unreadable) { self = try known(json.count) }
}

extension Double: JSONReadable {
    package init(json: JSON) throws(Unreadable) { self = try known(json.double) }
}

extension Interval: JSONReadable {
    package init(json: JSON) throws(Unreadable) { self = try known(json.interval) }
}

extension Moment: JSONReadable {
    package init(json: JSON) throws(Unreadable) { self = try known(json.string.flatMap(Moment.init(rfc3339:))) }
}

extension Key: JSONReadable {
    package init(json: JSON) throws(Unreadable) {
        self = try known(json.string.flatMap { try? Key(named: $0.uppercased(), problems: Problems()) })
    }
}
