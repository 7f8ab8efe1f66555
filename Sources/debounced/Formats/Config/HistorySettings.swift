import GuardModel
import Support

/// How much the history holds.
package struct HistorySettings: Equatable, Sendable {
    private static let longestKeep: Int64 = 3650
    private static let sizes: ClosedRange<Double> = 128e3...1e12
    private static let units: [String: Double] = [
        "b": 1, "k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9, "t": 1e12, "tb": 1e12,
        "ki": 0x1p10, "kib": 0x1p10, "mi": 0x1p20, "mib": 0x1p20, "gi": 0x1p30, "gib": 0x1p30,
    ]

    package var keep: Interval = .seconds(30 * 86400)
    /// In bytes, for all its files together.
    package var size: Int64 = 64_000_000
    package var reveals: Bool = false

    package init() {}

    /// It is nil for `off`.
    init?(_ node: Node, problems: Problems) {
        if node.text != nil {
            let isOn = try? node.boolean()
            if isOn == nil { problems.error(node.place, "history: expected off, or {keep: 30d, size: 64MB}") }
            guard isOn == true else { return nil }
            return
        }
        self = Fields(node, of: .history, problems: problems).applying(Settings.history, to: self)
    }

    static func keep(_ text: String) throws(Failure) -> Interval {
        let length = try Interval(parsing: text, upToDays: longestKeep)
        guard length > .zero else { throw Failure("must be more than 0; history: off keeps nothing") }
        return length
    }

    static func size(_ text: String) throws(Failure) -> Int64 {
        if let cause = commaInNumber(text) { throw Failure(cause) }
        guard let (number, unit) = quantity(text), let scale = units[unit] else {
            throw Failure("\(text.quoted) is not a size; write a number and kB, MB, GB, KiB, MiB or GiB, as in 64MB")
        }
        guard sizes.contains(number * scale) else {
            throw Failure("\(text.quoted) is outside the limits of 128kB and 1TB")
        }
        return Int64(number * scale)
    }
}
