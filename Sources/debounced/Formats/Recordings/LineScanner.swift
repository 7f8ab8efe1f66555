import GuardModel
import Support

/// Takes words and numbers off a line, past any spaces and in any letter case.
struct LineScanner {
    private let line: ArraySlice<UInt8>
    private var position: Int

    init(_ line: ArraySlice<UInt8>) {
        self.line = line
        position = line.startIndex
    }

    /// This much is left.
    var bytes: ArraySlice<UInt8> { line[position...] }
    var isAtDigit: Bool { byte(at: pastSpaces(position))?.isDigit ?? false }
    /// Whether `#` comes before any word.
    var isComment: Bool { byte(at: end(from: position) { !$0.isInWord && $0 != .hash }) == .hash }

    /// Whether digits are all that is left, but for a comment.
    var isLoneNumber: Bool {
        let digitsEnd = end(from: position) { $0.digitValue != nil }
        return digitsEnd > position && (byte(at: pastSpaces(digitsEnd)) ?? .hash) == .hash
    }

    func bytes(before later: LineScanner) -> ArraySlice<UInt8> { bytes.prefix(max(later.position - position, 0)) }

    /// Whether `phrase`, which is in lower case, has just been passed, with or without spaces in it.
    func follows(_ phrase: String) -> Bool {
        var index = position
        for letter in phrase.utf8.reversed() {
            repeat { index -= 1 } while byte(at: index)?.isSpace == true
            if byte(at: index)?.lowercased != letter { return false }
        }
        return true
    }

    /// `phrase` is in lower case. A space in it matches any amount of space.
    mutating func take(_ phrase: String) -> Bool {
        var index = pastSpaces(position)
        for letter in phrase.utf8 {
            if letter == 0x20 {
                index = pastSpaces(index)
            } else if byte(at: index)?.lowercased == letter {
                index += 1
            } else {
                return false
            }
        }
        position = index
        return true
    }

    /// All that is left.
    mutating func takeText() -> String {
        defer { position = line.endIndex }
        return String(decoding: bytes, as: UTF8.self).trimmed
    }

    /// All that is left, or the part of it that stands in quotes.
    mutating func takeQuotedText() -> String {
        let text = takeText()
        let quotes: Set<Character> = ["\"", "'", "“", "”", "„"]
        guard let first = text.first, quotes.contains(first) else { return text }
        let inner = text.dropFirst()
        return String(inner[..<(inner.lastIndex(where: quotes.contains) ?? inner.endIndex)])
    }

    /// Takes `NAME=` and all that is left.
    mutating func takeAssignment() -> Bool {
        guard byte(at: end(from: position) { $0.isInWord }) == UInt8(ascii: "=") else { return false }
        position = line.endIndex
        return true
    }

    mutating func skip(past character: Unicode.Scalar) -> Bool {
        let wanted = UInt8(ascii: character)
        let index = end(from: position) { $0 != wanted }
        guard index < line.endIndex else { return false }
        position = index + 1
        return true
    }

    mutating func skipPunctuation() { position = end(from: position) { !$0.isInWord } }

    mutating func skipWord() { position = end(from: min(position + 1, line.endIndex)) { $0.isInWord } }

    /// Stops at a `#` too, unless it ends a shell's prompt. It returns false if neither is left.
    mutating func skipToWord() -> Bool {
        while let byte = byte(at: position) {
            if byte.isInWord || (byte == .hash && self.byte(at: position - 1) != UInt8(ascii: "~")) { return true }
            position += 1
        }
        return false
    }

    mutating func skipHashMargin() {
        if isComment && skip(past: "#") { position = end(from: position) { $0 == .hash } }
    }

    /// Passes what the line starts with as `margin` does, such as `> `. Digits may differ, as those of a time do.
    mutating func skip(marginLike margin: ArraySlice<UInt8>) {
        position += zip(bytes, margin).prefix { $0 == $1 || ($0.isDigit && $1.isDigit) }.reduce(0) { count, _ in
            count + 1
        }
    }

    /// It returns nil if there is none, or it does not fit the type.
    mutating func number<Number: FixedWidthInteger>(radix: Int = 10) -> Number? {
        // A word processor makes a dash or a minus sign of the hyphen.
        let isNegative = !isAtDigit && (take("-") || take("–") || take("−"))
        if radix == 16 { _ = take("0x") }
        position = pastSpaces(position)
        guard let (magnitude, _) = digits(radix: radix) else { return nil }
        return Number(exactly: isNegative ? -magnitude : magnitude)
    }

    /// Numbers with commas between, as far as they go.
    mutating func list<Number: FixedWidthInteger>() -> [Number] {
        var numbers: [Number] = []
        numbers.reserveCapacity(5)
        while let number: Number = number() {
            numbers.append(number)
            if !take(",") { break }
        }
        return numbers
    }

    /// Seconds with a fraction, as in `1330495944.185030`.
    mutating func moment() -> Moment? {
        guard let seconds: Int64 = number(), (0..<1_000_000_000_000).contains(seconds), take("."),
            let (fraction, places) = digits(radix: 10), places <= 9
        else { return nil }
        let nanoseconds = (places..<9).reduce(fraction) { value, _ in value * 10 }
        return Moment(microseconds: seconds * 1_000_000 + nanoseconds / 1000)
    }

    private mutating func digits(radix: Int) -> (value: Int64, count: Int)? {
        var value: Int64 = 0
        var count = 0
        while let digit = byte(at: position)?.digitValue, digit < radix {
            guard value < 1 << 56 else { return nil }
            value = value * Int64(radix) + Int64(digit)
            count += 1
            position += 1
        }
        return count > 0 ? (value, count) : nil
    }

    private func byte(at index: Int) -> UInt8? { index >= line.startIndex && index < line.endIndex ? line[index] : nil }

    private func pastSpaces(_ index: Int) -> Int { end(from: index) { $0 == 0x20 || $0 == 0x09 } }

    @inline(__always)
    private func end(from start: Int, while holds: (UInt8) -> Bool) -> Int {
        var index = start
        while index < line.endIndex && holds(line[index]) { index += 1 }
        return index
    }
}

extension UInt8 {
    fileprivate static var hash: UInt8 { 0x23 }

    fileprivate var isDigit: Bool { self >= 0x30 && self <= 0x39 }
    fileprivate var isInWord: Bool { isDigit || (lowercased >= 0x61 && lowercased <= 0x7a) || self == 0x5f }
    fileprivate var lowercased: UInt8 { (0x41...0x5a).contains(self) ? self + 0x20 : self }

    fileprivate var digitValue: Int? {
        if (0x30...0x39).contains(self) { return Int(self - 0x30) }
        return (0x61...0x66).contains(lowercased) ? Int(lowercased - 0x61) + 10 : nil
    }
}
