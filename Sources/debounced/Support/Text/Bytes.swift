import Glibc
import GuardModel

/// Spells values out with no string in between.
extension [UInt8] {
    /// One shared copy is quicker than dozens of cold ones.
    @inline(never)
    mutating func append(literal: StaticString) { literal.withUTF8Buffer { append(contentsOf: $0) } }

    /// `units` divided by ten to the power of `places`, with no trailing zeros.
    mutating func append(decimal units: Int64, places: Int) {
        var (magnitude, places, scale) = (units.magnitude, places, UInt64(1))
        while places > 0 && magnitude % 10 == 0 { (magnitude, places) = (magnitude / 10, places - 1) }
        for _ in 0..<places { scale *= 10 }
        if units < 0 { append(literal: "-") }
        append(digits: magnitude / scale, atLeast: 1)
        guard places > 0 else { return }
        append(literal: ".")
        append(digits: magnitude % scale, atLeast: places)
    }

    /// In UTC, such as `2026-03-01T09:30:00.250Z`.
    mutating func append(rfc3339 sinceEpoch: Moment) {
        var seconds = time_t(clamping: sinceEpoch.microseconds / 1_000_000)
        var parts = tm()
        gmtime_r(&seconds, &parts)
        func append(_ number: some BinaryInteger, digits: Int, then separator: StaticString) {
            self.append(digits: UInt64(clamping: number), atLeast: digits)
            self.append(literal: separator)
        }
        append(Int64(parts.tm_year) + 1900, digits: 4, then: "-")
        append(parts.tm_mon + 1, digits: 2, then: "-")
        append(parts.tm_mday, digits: 2, then: "T")
        append(parts.tm_hour, digits: 2, then: ":")
        append(parts.tm_min, digits: 2, then: ":")
        append(parts.tm_sec, digits: 2, then: ".")
        append(sinceEpoch.microseconds / 1000 % 1000, digits: 3, then: "Z")
    }

    /// As a JSON string, in which nothing can drive a terminal.
    mutating func append(json text: String) {
        append(literal: "\"")
        var text = text
        let isPlain = text.withUTF8 { bytes in
            let isPlain = bytes.allSatisfy {
                (0x20..<0x7f).contains($0) && $0 != UInt8(ascii: "\"") && $0 != UInt8(ascii: "\\")
            }
            if isPlain { append(contentsOf: bytes) }
            return isPlain
        }
        if !isPlain { for scalar in text.unicodeScalars { append(escaping: scalar) } }
        append(literal: "\"")
    }

    private mutating func append(escaping scalar: Unicode.Scalar) {
        guard !scalar.isUnprintable else { return self += ("\\u" + padded(scalar.value, to: 4, radix: 16)).utf8 }
        if scalar == "\"" || scalar == "\\" { append(literal: "\\") }
        self += scalar.utf8
    }

    private mutating func append(digits number: UInt64, atLeast digits: Int) {
        if number >= 10 || digits > 1 { append(digits: number / 10, atLeast: digits - 1) }
        append(UInt8(ascii: "0") + UInt8(number % 10))
    }
}

func spelt(_ spell: (inout [UInt8]) -> Void) -> String {
    var bytes: [UInt8] = []
    spell(&bytes)
    return String(decoding: bytes, as: UTF8.self)
}
