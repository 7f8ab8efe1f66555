import GuardModel

extension Interval {
    private static let units: [(name: String, microseconds: Int64)] = [
        ("d", 86_400_000_000), ("h", 3_600_000_000), ("m", 60_000_000), ("s", 1_000_000), ("ms", 1000), ("us", 1),
    ]

    /// Reads `500ms`, `0.5 s`, `2 seconds`, `1m30s` or `0`.
    package init(parsing text: String, upToDays days: Int64 = Limits.longestInterval.microseconds / 86_400_000_000)
        throws(Failure)
    {
        let exact = try WrittenDuration.microseconds(in: text)
        let microseconds = exact.rounded()
        guard microseconds <= Double(days) * 86_400e6 else {
            throw Failure("\(text.quoted) is longer than the limit of \(days) days")
        }
        guard microseconds > 0 || exact == 0 else { throw Failure("\(text.quoted) is less than a microsecond") }
        self.init(microseconds: Int64(microseconds))
    }

    package init?(milliseconds: Double) {
        guard let microseconds = Int64(exactly: (milliseconds * 1000).rounded()) else { return nil }
        self.init(microseconds: microseconds)
    }

    /// Rounded for people, and still a valid setting: `380ms`, `1.5s`, `10m`.
    package var text: String {
        let unit = Interval.units.dropLast().first { $0.microseconds <= microseconds } ?? ("ms", 1000)
        let value = Double(microseconds) / Double(unit.microseconds)
        return decimal(value, places: value >= 100 ? 0 : value >= 10 ? 1 : 2) + unit.name
    }
}

/// Numbers and units of time, from the largest unit down.
private enum WrittenDuration {
    private static let units: [(names: [String], microseconds: Double)] = [
        (["w", "wk", "wks", "week", "weeks"], 604_800e6), (["d", "day", "days"], 86_400e6),
        (["h", "hr", "hrs", "hour", "hours"], 3600e6), (["m", "min", "mins", "minute", "minutes"], 60e6),
        (["s", "sec", "secs", "second", "seconds"], 1e6),
        (["ms", "msec", "msecs", "millis", "millisecond", "milliseconds"], 1e3),
        (["us", "\u{b5}s", "\u{3bc}s", "usec", "usecs", "microsecond", "microseconds"], 1),
    ]

    static func microseconds(in text: String) throws(Failure) -> Double {
        if let cause = commaInNumber(text) { throw Failure(cause) }
        var rest = text.trimmed.lowercased()[...]
        var total = 0.0
        var lastScale = Double.infinity
        repeat {
            let digits = rest.prefix { $0.isASCII && ($0.isNumber || $0 == ".") }
            rest = rest[digits.endIndex...].drop(while: \.isWhitespace)
            let unit = String(rest.prefix(while: \.isLetter))
            rest = rest.dropFirst(unit.count).drop(while: \.isWhitespace)
            if rest.hasPrefix("and ") { rest = rest.dropFirst("and ".count) }
            guard let number = Double(digits), !unit.isEmpty || rest.isEmpty else {
                throw Failure("\(text.quoted) is not a duration; write a number and a unit, such as 500ms or 1m30s")
            }
            if unit.isEmpty {
                if number == 0 { break }
                let example = lastScale.isInfinite ? "\(digits.prefix(20))ms or \(digits.prefix(20))s" : "1m30s"
                throw Failure("\(text.quoted) needs a unit: us, ms, s, m, h or d, as in \(example)")
            }
            guard let scale = units.first(where: { $0.names.contains(unit) })?.microseconds else {
                throw Failure("\(unit.quoted) is not a unit of time; use us, ms, s, m, h or d")
            }
            guard scale < lastScale else {
                throw Failure("\(text.quoted) must name each unit once, the largest first, as in 1m30s")
            }
            total = total + number * scale
            lastScale = scale
        } while !rest.isEmpty
        return total
    }
}

/// What to tell someone who wrote `0,5s`. It is not read as a point, since `1,500ms` has two meanings.
package func commaInNumber(_ text: String) -> String? {
    let halves = text.trimmed.split(separator: ",", omittingEmptySubsequences: false)
    guard halves.count == 2, halves[0].last?.isNumber == true, halves[1].first?.isNumber == true else { return nil }
    let pointed = halves.joined(separator: ".")
    let joined = halves.joined()
    return halves[1].prefix(while: \.isNumber).count == 3 && halves[0] != "0"
        ? "\(text.quoted) has a decimal comma or a thousands separator; write \(pointed.quoted) or \(joined.quoted)"
        : "\(text.quoted) has a decimal comma; write \(pointed.quoted)"
}

/// Splits `12.5 PX` into a number that is not negative, and its unit in lower case.
package func quantity(_ text: String) -> (number: Double, unit: String)? {
    let text = text.trimmed
    let digits = text.prefix { $0.isASCII && ($0.isNumber || $0 == ".") }
    let unit = text[digits.endIndex...].trimmed.lowercased()
    guard let number = Double(digits), !unit.contains(where: \.isNumber) else { return nil }
    return (min(number, .greatestFiniteMagnitude), unit)
}
