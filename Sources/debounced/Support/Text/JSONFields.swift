import GuardModel

/// An object that is being filled, field by field.
package protocol JSONFields {
    mutating func add(_ name: StaticString, _ text: String)
    mutating func add(_ name: StaticString, _ flag: Bool)
    /// `units` divided by ten to the power of `places`.
    mutating func add(_ name: StaticString, units: Int64, places: Int)
    /// In RFC 3339.
    mutating func add(_ name: StaticString, instant sinceEpoch: Moment)
}

extension JSONFields {
    package mutating func add(_ name: StaticString, units: Int64) { add(name, units: units, places: 0) }

    /// In milliseconds. Nil is left out.
    package mutating func add(_ name: StaticString, _ interval: Interval?) {
        if let interval { add(name, units: interval.microseconds, places: 3) }
    }
}

extension [JSON.Field]: JSONFields {
    package mutating func add(_ name: StaticString, _ text: String) {
        append(JSON.Field(name: "\(name)", value: .string(text)))
    }

    package mutating func add(_ name: StaticString, _ flag: Bool) {
        append(JSON.Field(name: "\(name)", value: .bool(flag)))
    }

    package mutating func add(_ name: StaticString, units: Int64, places: Int) {
        append(JSON.Field(name: "\(name)", value: .number(decimal(units, places: places))))
    }

    package mutating func add(_ name: StaticString, instant sinceEpoch: Moment) {
        add(name, spelt { $0.append(rfc3339: sinceEpoch) })
    }
}

/// Goes straight to bytes, since building a `JSON` first would be most of a press's way to a client.
package struct JSONLine: JSONFields {
    private var bytes: [UInt8] = []

    package init() { bytes.reserveCapacity(256) }

    package mutating func add(_ name: StaticString, _ text: String) {
        begin(name)
        bytes.append(json: text)
    }

    package mutating func add(_ name: StaticString, _ flag: Bool) {
        begin(name)
        bytes.append(literal: flag ? "true" : "false")
    }

    package mutating func add(_ name: StaticString, units: Int64, places: Int) {
        begin(name)
        bytes.append(decimal: units, places: places)
    }

    package mutating func add(_ name: StaticString, instant sinceEpoch: Moment) {
        begin(name)
        bytes.append(literal: "\"")
        bytes.append(rfc3339: sinceEpoch)
        bytes.append(literal: "\"")
    }

    /// It must have a field.
    package mutating func finish() -> [UInt8] {
        bytes.append(literal: "}\n")
        return bytes
    }

    @inline(never)
    private mutating func begin(_ name: StaticString) {
        bytes.append(literal: bytes.isEmpty ? "{\"" : ",\"")
        bytes.append(literal: name)
        bytes.append(literal: "\":")
    }
}
