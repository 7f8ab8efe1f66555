import CEvdev
import Glibc

/// The output is UTF-8, whatever the user's locale. Where this one is missing, each character takes one column.
nonisolated(unsafe) private let utf8Locale: locale_t? = newlocale(1 << LC_CTYPE, "C.UTF-8", nil)

extension String {
    /// It is nil if the code page is not installed, or does not have the byte.
    package init?(byte: UInt8, in codePage: String) {
        guard let converter = iconv_open("UTF-8", codePage), Int(bitPattern: converter) != -1 else { return nil }
        defer { iconv_close(converter) }
        var input = CChar(bitPattern: byte)
        var inputLeft = 1
        var output = [CChar](repeating: 0, count: 4)
        var outputLeft = output.count
        let result = withUnsafeMutablePointer(to: &input) { input in
            output.withUnsafeMutableBufferPointer { output in
                var from = Optional(input)
                var to = output.baseAddress
                return iconv(converter, &from, &inputLeft, &to, &outputLeft)
            }
        }
        guard result != -1 else { return nil }
        self.init(decoding: output.dropLast(outputLeft).map(UInt8.init(bitPattern:)), as: UTF8.self)
    }

    /// With control characters spelled out, so that a name cannot forge a log line or drive a terminal.
    package var printable: String { escapingUnprintables { "\\u{\(String($0, radix: 16))}" } }

    func escapingUnprintables(as escape: (UInt32) -> String) -> String {
        guard unicodeScalars.contains(where: \.isUnprintable) else { return self }
        return unicodeScalars.map { $0.isUnprintable ? escape($0.value) : String($0) }.joined()
    }

    /// Each run of white space is one space, and there is none at the ends. Icon fonts and soft hyphens are left out.
    package var tidied: String {
        let visible = unicodeScalars.filter {
            $0.properties.generalCategory != .privateUse
                && !"\u{ad}\u{200b}\u{200e}\u{200f}\u{fffc}".unicodeScalars.contains($0)
        }
        return String(String.UnicodeScalarView(visible)).split(whereSeparator: \.isWhitespace).joined(separator: " ")
    }

    /// Whether it is the glob's own text, or matches the glob, in any letter case.
    package func fits(_ glob: String) -> Bool {
        let earlier = uselocale(utf8Locale)
        defer { uselocale(earlier) }
        let pattern = glob.tidied.lowercased()
        return pattern == lowercased() || fnmatch(pattern, lowercased(), 0) == 0
    }

    /// For a message: quoted, and cut short if it is long.
    package var quoted: String {
        let head = String(String.UnicodeScalarView(unicodeScalars.prefix(80)))
        return "\"\(head.printable)\(head.utf8.count < utf8.count ? "..." : "")\""
    }

    /// As text, or the value of an attribute, in HTML or SVG.
    package var escapedForMarkup: String {
        let entities: [Unicode.Scalar: String] = ["&": "&amp;", "<": "&lt;", ">": "&gt;", "\"": "&quot;"]
        return printable.unicodeScalars.map { entities[$0] ?? String($0) }.joined()
    }

    /// The columns that it takes on a terminal.
    package var width: Int {
        guard !utf8.allSatisfy({ $0 < 0x80 }) else { return count }
        let earlier = uselocale(utf8Locale)
        defer { uselocale(earlier) }
        return reduce(0) { total, character in
            total + max(character.unicodeScalars.first.map { Int(wcwidth(wchar_t($0.value))) } ?? 1, 1)
        }
    }

    package func leftAligned(to columns: Int) -> String {
        self + String(repeating: " ", count: max(columns - width, 0))
    }
    package func rightAligned(to columns: Int) -> String {
        String(repeating: " ", count: max(columns - width, 0)) + self
    }
}

extension StringProtocol {
    package var trimmed: String {
        guard let first = firstIndex(where: { !$0.isWhitespace }), let last = lastIndex(where: { !$0.isWhitespace })
        else { return "" }
        return String(self[first...last])
    }
}

extension Unicode.Scalar {
    /// Controls, line separators and the marks that reverse the direction of text.
    package var isUnprintable: Bool {
        value < 0x20 || (0x7f...0x9f).contains(value) || (0x2028...0x202e).contains(value)
            || (0x2066...0x2069).contains(value) || value == 0xfffe || value == 0xffff
    }
}

package func padded(_ number: some BinaryInteger, to digits: Int, radix: Int = 10) -> String {
    let text = String(number.magnitude, radix: radix)
    return (number < 0 ? "-" : "") + String(repeating: "0", count: max(digits - text.utf8.count, 0)) + text
}

/// It has at most that many `places`, and no trailing zeros.
package func decimal(_ value: Double, places: Int) -> String {
    let scale = pow(10, Double(places))
    guard let units = Int64(exactly: (abs(value) * scale).rounded()) else { return String(value) }
    let (whole, fraction) = units.quotientAndRemainder(dividingBy: Int64(scale))
    var digits = fraction == 0 ? "" : "." + padded(fraction, to: places)
    while digits.utf8.last == UInt8(ascii: "0") { digits.removeLast() }
    return (value < 0 && units > 0 ? "-" : "") + String(whole) + digits
}

extension Double {
    package func rounded(places: Int) -> Double { (self * pow(10, Double(places))).rounded() / pow(10, Double(places)) }
}

/// "a", "a or b", "a, b or c".
package func alternatives(_ words: [String]) -> String {
    guard let last = words.last, words.count > 1 else { return words.first ?? "" }
    return words.dropLast().joined(separator: ", ") + " or " + last
}

package func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }
