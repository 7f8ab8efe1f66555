import GuardInput
import Support

/// Writes a device and its events as `evemu-record` would.
package struct EvemuWriter {
    private let output: Output

    package init(_ device: DeviceDescription, to output: Output) throws(Failure) {
        self.output = output
        let id = [device.bus, device.vendor, device.product, device.version].map { padded($0, to: 4, radix: 16) }
        try output.lines(["# EVEMU 1.3", "N: \(device.name.printable)", "I: \(id.joined(separator: " "))"])
        try writeBits(device.properties, as: "P:")
        try writeBits(Set(device.codes.keys).union([EventType.sync]), as: "B: 00")
        for (type, codes) in device.codes.sorted(by: { $0.key < $1.key }) {
            try writeBits(codes, as: "B: \(padded(type, to: 2, radix: 16))")
        }
        for (code, axis) in device.axes.sorted(by: { $0.key < $1.key }) {
            try output.line(
                "A: \(padded(code, to: 2, radix: 16)) \(axis.minimum) \(axis.maximum) 0 \(axis.flat) \(axis.resolution)"
            )
        }
    }

    package func write(_ events: some Sequence<StampedEvent>) throws(Failure) {
        for stamped in events {
            let (seconds, microseconds) = stamped.time.microseconds.quotientAndRemainder(dividingBy: 1_000_000)
            let event = stamped.event
            let what = "\(padded(event.type, to: 4, radix: 16)) \(padded(event.code, to: 4, radix: 16))"
            try output.line(
                "E: \(seconds).\(padded(microseconds, to: 6)) \(what) \(padded(event.value, to: event.value < 0 ? 3 : 4))"
            )
        }
    }

    package func finish() throws(Failure) { try output.flush() }

    private func writeBits(_ bits: Set<UInt16>, as prefix: String) throws(Failure) {
        var bytes = [UInt8](repeating: 0, count: (Int(bits.max() ?? 0) / 64 + 1) * 8)
        for bit in bits { bytes[Int(bit) / 8] |= 1 << (bit % 8) }
        for start in stride(from: 0, to: bytes.count, by: 8) {
            try output.line(
                ([prefix] + bytes[start..<start + 8].map { padded($0, to: 2, radix: 16) }).joined(separator: " "))
        }
    }
}
