import GuardModel
import Support

/// Takes words and numbers off a line, past any spaces and in any letter case.
struct LineScanner {
    private var rest: ArraySlice<UInt8>

    init(_ line: ArraySlice<UInt8>) { rest = line }

    /// True also where only a comment is left.
    var isAtEnd: Bool { rest.first { !$0.isSpace }.map { $0 == UInt8(ascii: "#") } ?? true }
    var text: String { String(decoding: rest, as: UTF8.self).trimmed }

    /// `phrase` is in lower case. A space in it matches any amount of space.
    mutating func take(_ phrase: String) -> Bool {
        var after = rest.drop(while: \.isSpace)
        for letter in phrase.utf8 {
            if letter == 0x20 {
                after = after.drop(while: \.isSpace)
            } else if after.popFirst()?.lowercased != letter {
                return false
            }
        }
        rest = after
        return true
    }

    mutating func skip(past character: Unicode.Scalar) -> Bool {
        guard let index = rest.firstIndex(of: UInt8(ascii: character)) else { return false }
        rest = rest[(index + 1)...]
        return true
    }

    /// Nil if there is none, or it does not fit the type.
    mutating func number<Number: FixedWidthInteger>(radix: Int = 10) -> Number? {
        let isNegative = take("-")
        if radix == 16 { _ = take("0x") }
        rest = rest.drop(while: \.isSpace)
        guard let (magnitude, _) = digits(radix: radix) else { return nil }
        return Number(exactly: isNegative ? -magnitude : magnitude)
    }

    /// Seconds with a fraction, as in `1330495944.185030`.
    mutating func moment() -> Moment? {
        guard let seconds: Int64 = number(), (0..<1_000_000_000_000).contains(seconds),
            rest.popFirst() == UInt8(ascii: "."),
            let (fraction, places) = digits(radix: 10), places <= 9
        else { return nil }
        let nanoseconds = (places..<9).reduce(fraction) { value, _ in value * 10 }
        return Moment(microseconds: seconds * 1_000_000 + nanoseconds / 1000)
    }

    private mutating func digits(radix: Int) -> (value: Int64, count: Int)? {
        var value: Int64 = 0
        var count = 0
        while let digit = rest.first?.digitValue, digit < radix {
            guard value < 1 << 56 else { return nil }
            value = value * Int64(radix) + Int64(digit)
            count += 1
            rest.removeFirst()
        }
        return count > 0 ? (value, count) : nil
    }
}

extension UInt8 {
    fileprivate var lowercased: UInt8 { (0x41...0x5a).contains(self) ? self + 0x20 : self }

    fileprivate var digitValue: Int? {
        if (0x30...0x39).contains(self) { return Int(self - 0x30) }
        return (0x61...0x66).contains(lowercased) ? Int(lowercased - 0x61) + 10 : nil
    }
}
