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
    /// A PIN may be typed on these buttons, so their times are stored to the second.
    package private(set) var keypads: Set<String> = []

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

    mutating func findKeypads(among buttons: [ButtonSettings]) {
        keypads = Set(buttons.filter { $0.mayTakePIN && !(reveals && $0.reveals) }.map(\.name))
    }

    static func keep(_ text: String, problems: Problems) throws(Failure) -> Interval {
        let length = try Interval(parsing: text, upToDays: longestKeep)
        guard length > .zero else { throw Failure("must be more than 0; history: off keeps nothing") }
        guard length < .seconds(3600) else { return length }
        guard problems.takesSafestReading else {
            throw Failure("\(length.text) is shorter than the limit of 1h; m is minutes, so write months as days: 180d")
        }
        return .seconds(Int32(longestKeep) * 86400)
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

extension ButtonSettings {
    /// It stands for several keys, and can be pressed at the pace of typing.
    fileprivate var mayTakePIN: Bool {
        guard !actions.contains(where: \.isDurable) else { return false }
        let isQuick = actions.contains {
            [.press, .tap].contains($0.gesture) && max($0.cooldown, $0.quiet) < ActionSettings.mashPause
        }
        let keys = inputs.count { $0.source.keys.count == 1 && $0.source.keys.allSatisfy { !$0.isStep } }
        return inputs.contains { $0.source == .anywhere || $0.source == .anyKey }
            || (isQuick && (keys > 1 || inputs.contains(where: \.source.isPlace)))
    }
}
