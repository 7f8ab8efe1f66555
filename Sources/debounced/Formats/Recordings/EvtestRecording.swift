import GuardInput
import GuardModel
import Support

/// Reads what `evtest` prints.
final class EvtestRecording: Recording {
    private(set) var description: DeviceDescription?
    private let lines: LineReader
    private var device: DeviceDescription = DeviceDescription()
    private var type: UInt16?
    private var axis: UInt16?

    init(_ lines: LineReader) throws(Failure) {
        self.lines = lines
        while let line = try lines.nextContent() {
            var scanner = LineScanner(line)
            if scanner.take("event:") {
                lines.putBack(line)
                break
            }
            guard describe(from: &scanner) else {
                throw failure("\(LineScanner(line).text.quoted) is not as evtest prints it")
            }
        }
        guard !device.codes.isEmpty else {
            throw failure("evtest's list of supported events is missing; keep everything that it prints")
        }
        description = device
    }

    func next() throws(Failure) -> StampedEvent? {
        while let line = try lines.nextContent() {
            var scanner = LineScanner(line)
            // What Ctrl-C and an unplug leave behind.
            _ = scanner.take("^c")
            if scanner.isAtEnd || scanner.take("expected") || scanner.take("evtest:") { continue }
            guard scanner.take("event: time"), let time = scanner.moment(), scanner.take(","),
                let event = event(&scanner)
            else { throw failure("expected a whole \"Event: time ...\" line, not \(LineScanner(line).text.quoted)") }
            return StampedEvent(time: time, event: event)
        }
        return nil
    }

    func failure(_ cause: String) -> Failure { lines.failure(cause) }

    private func event(_ scanner: inout LineScanner) -> InputEvent? {
        guard scanner.take("type") else {
            while scanner.take("-") || scanner.take("+") || scanner.take(">") {}
            let codes: KeyValuePairs<String, UInt16> = [
                "syn_report": SyncCode.report, "report sync": SyncCode.report, "syn_config": 1,
                "syn_mt_report": SyncCode.contactReport, "config sync": SyncCode.contactReport,
                "syn_dropped": SyncCode.dropped,
            ]
            return codes.first { scanner.take($0.key) }.map { InputEvent(EventType.sync, $0.value, 0) }
        }
        guard let type: UInt16 = scanner.number(), scanner.skip(past: ","), scanner.take("code"),
            let code: UInt16 = scanner.number(), scanner.skip(past: ","), scanner.take("value")
        else { return nil }
        // MSC_RAW and MSC_SCAN are printed in hex.
        let isHex = type == EventType.misc && (code == 3 || code == 4)
        let value: Int32? =
            isHex ? (scanner.number(radix: 16) as UInt32?).map(Int32.init(bitPattern:)) : scanner.number()
        guard let value, scanner.isAtEnd else { return nil }
        return InputEvent(type, code, value)
    }

    /// False for a line that is meant for this reader but broken. evtest's other chatter is passed over.
    private func describe(from scanner: inout LineScanner) -> Bool {
        if scanner.take("input device id:") {
            let id: [UInt16] = ["bus", "vendor", "product", "version"].compactMap {
                scanner.take($0) ? scanner.number(radix: 16) : nil
            }
            guard id.count == 4 else { return false }
            (device.bus, device.vendor, device.product, device.version) = (id[0], id[1], id[2], id[3])
        } else if scanner.take("input device name:") {
            let name = scanner.text
            device.name = name.hasPrefix("\"") && name.hasSuffix("\"") ? String(name.dropFirst().dropLast()) : name
        } else if scanner.take("event type") {
            (type, axis) = (scanner.number(), nil)
            return type != nil
        } else if scanner.take("event code") {
            guard let type, let code: UInt16 = scanner.number() else { return false }
            device.codes[type, default: []].insert(code)
            axis = type == EventType.absolute ? code : nil
        } else if scanner.take("property type") {
            guard let property: UInt16 = scanner.number() else { return false }
            device.properties.insert(property)
        } else if let axis {
            let parts: KeyValuePairs<String, WritableKeyPath<Axis, Int32>> = [
                "min": \.minimum, "max": \.maximum, "flat": \.flat, "resolution": \.resolution,
            ]
            guard let part = parts.first(where: { scanner.take($0.key) })?.value else { return true }
            guard let value: Int32 = scanner.number(), scanner.isAtEnd else { return false }
            device.axes[axis, default: Axis(minimum: 0, maximum: 0)][keyPath: part] = value
        }
        return true
    }
}
