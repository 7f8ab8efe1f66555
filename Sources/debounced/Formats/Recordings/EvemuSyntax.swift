import GuardInput
import Support

/// What `evemu-record` and `evemu-describe` write.
struct EvemuSyntax: LogSyntax {
    /// Bitmaps go on over several lines. Properties are counted under nil.
    private var bitsRead: [UInt16?: Int] = [:]

    static func findEvent(in scanner: inout LineScanner) -> Bool {
        while scanner.skip(past: ":") {
            if scanner.follows("e:") && scanner.isAtDigit { return true }
        }
        return false
    }

    static func mustHoldEvent(_ line: ArraySlice<UInt8>) -> Bool { line.starts(with: "E: ".utf8) }

    static func event(_ scanner: inout LineScanner) -> StampedEvent? {
        guard let time = scanner.moment(), let type: UInt16 = scanner.number(radix: 16),
            let code: UInt16 = scanner.number(radix: 16), let value: Int32 = scanner.number()
        else { return nil }
        return StampedEvent(time: time, event: InputEvent(type, code, value))
    }

    mutating func describe(_ header: inout LogHeader, from scanner: inout LineScanner) -> Bool {
        if scanner.take("n:") {
            header.begin(.name)
            header.device.name = scanner.takeText()
            bitsRead = [:]
        } else if scanner.take("i:") {
            return header.identify(as: (0..<4).compactMap { _ in scanner.number(radix: 16) })
        } else if scanner.take("p:") {
            guard let bits = bits(of: nil, from: &scanner) else { return false }
            header.device.properties.formUnion(bits)
        } else if scanner.take("b:") {
            guard let type: UInt8 = scanner.number(radix: 16), let bits = bits(of: UInt16(type), from: &scanner) else {
                return false
            }
            header.device.codes[UInt16(type), default: []].formUnion(bits)
        } else if scanner.take("a:") {
            guard let code: UInt8 = scanner.number(radix: 16) else { return false }
            // Minimum, maximum, fuzz, flat and, in later versions, resolution.
            let numbers: [Int32] = (0..<5).compactMap { _ in scanner.number() }
            guard numbers.count >= 4 else { return false }
            header.device.axes[UInt16(code)] = Axis(
                minimum: numbers[0], maximum: numbers[1], flat: numbers[3], resolution: numbers.dropFirst(4).first ?? 0)
        } else {
            // The states of LEDs and switches. What is on already presses nothing.
            guard scanner.take("l:") || scanner.take("s:"), let _: UInt16 = scanner.number(radix: 16) else {
                return false
            }
            return (scanner.number() as Int32?) != nil
        }
        return true
    }

    private mutating func bits(of type: UInt16?, from scanner: inout LineScanner) -> [UInt16]? {
        let first = bitsRead[type, default: 0]
        let bytes: [UInt8] = (0..<8).compactMap { _ in scanner.number(radix: 16) }
        guard bytes.count == 8, first < 4096 else { return nil }
        bitsRead[type] = first + 64
        let word: UInt64 = bytes.reversed().reduce(0) { $0 << 8 | UInt64($1) }
        return (0..<64).compactMap { (bit: Int) in word >> UInt64(bit) & 1 == 0 ? nil : UInt16(first + bit) }
    }
}
