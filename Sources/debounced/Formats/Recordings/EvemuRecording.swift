import GuardInput
import Support

/// Reads what `evemu-record` and `evemu-describe` write.
final class EvemuRecording: Recording {
    private(set) var description: DeviceDescription?
    private let lines: LineReader
    /// Bitmaps go on over several lines. Properties are counted under nil.
    private var bitsRead: [UInt16?: Int] = [:]

    init(_ lines: LineReader) throws(Failure) {
        self.lines = lines
        var device = DeviceDescription()
        var hasName = false
        while let line = try lines.nextContent() {
            var scanner = LineScanner(line)
            if scanner.take("e:") {
                lines.putBack(line)
                break
            }
            if scanner.take("n:") {
                guard !hasName else { throw failure("a second device is described; evemu has one a file") }
                (device.name, hasName) = (scanner.text, true)
            } else if !describe(&device, from: &scanner) || !scanner.isAtEnd {
                throw failure("\(LineScanner(line).text.quoted) is not a valid line of an evemu description")
            }
            description = device
        }
    }

    func next() throws(Failure) -> StampedEvent? {
        guard let line = try lines.nextContent() else { return nil }
        var scanner = LineScanner(line)
        guard scanner.take("e:"), let time = scanner.moment(), let type: UInt16 = scanner.number(radix: 16),
            let code: UInt16 = scanner.number(radix: 16), let value: Int32 = scanner.number(), scanner.isAtEnd
        else {
            throw failure(
                "expected an event, as in \"E: 0.250000 0001 001e 0001\", not \(LineScanner(line).text.quoted)")
        }
        return StampedEvent(time: time, event: InputEvent(type, code, value))
    }

    func failure(_ cause: String) -> Failure { lines.failure(cause) }

    private func describe(_ device: inout DeviceDescription, from scanner: inout LineScanner) -> Bool {
        if scanner.take("i:") {
            let id: [UInt16] = (0..<4).compactMap { _ in scanner.number(radix: 16) }
            guard id.count == 4 else { return false }
            (device.bus, device.vendor, device.product, device.version) = (id[0], id[1], id[2], id[3])
        } else if scanner.take("p:") {
            return readBits(into: &device.properties, of: nil, from: &scanner)
        } else if scanner.take("b:") {
            guard let type: UInt8 = scanner.number(radix: 16) else { return false }
            return readBits(into: &device.codes[UInt16(type), default: []], of: UInt16(type), from: &scanner)
        } else if scanner.take("a:") {
            guard let code: UInt8 = scanner.number(radix: 16) else { return false }
            // Minimum, maximum, fuzz, flat and, in later versions, resolution.
            let numbers: [Int32] = (0..<5).compactMap { _ in scanner.number() }
            guard numbers.count >= 4 else { return false }
            device.axes[UInt16(code)] = Axis(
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

    private func readBits(into set: inout Set<UInt16>, of type: UInt16?, from scanner: inout LineScanner) -> Bool {
        for _ in 0..<8 {
            let first = bitsRead[type, default: 0]
            guard let byte: UInt8 = scanner.number(radix: 16), first < 4096 else { return false }
            for bit in 0..<8 where byte & (1 << bit) != 0 { set.insert(UInt16(first + bit)) }
            bitsRead[type] = first + 8
        }
        return true
    }
}
