import GuardInput
import GuardModel
import Support

/// What `libinput record` writes, taken line by line, since a paste is seldom valid YAML any more.
struct LibinputSyntax: LogSyntax {
    private enum Section { case codes, axes, other }

    /// The keys that say nothing of use, and what HID reports and libinput's own events start with.
    private static let chatter: [String] = [
        "version:", "libinput:", "git:", "system:", "os:", "kernel:", "dmi:", "devices:", "evdev:", "udev:", "quirks:",
        "events:", "hid:", "hidraw", "virtual:", "time:", "0x",
    ]

    private var section: Section = .other
    /// The event type whose list of codes goes on in the next line.
    private var openList: UInt16?

    /// A list that stands by itself, and is no key's value.
    static func findEvent(in scanner: inout LineScanner) -> Bool {
        while scanner.skip(past: "[") {
            var ahead = scanner
            if !scanner.follows(":[") && !scanner.follows("[[") && !scanner.follows(",["),
                (ahead.number() as Int64?) != nil, ahead.take(",")
            {
                return true
            }
        }
        return false
    }

    static func event(_ scanner: inout LineScanner) -> StampedEvent? {
        let numbers: [Int64] = scanner.list()
        return scanner.take("]") ? event(from: numbers) : nil
    }

    /// From the seconds, microseconds, type, code and value.
    static func event(from numbers: [Int64]) -> StampedEvent? {
        guard numbers.count == 5, (0..<1_000_000_000_000).contains(numbers[0]), (0..<1_000_000).contains(numbers[1]),
            let type = UInt16(exactly: numbers[2]), let code = UInt16(exactly: numbers[3]),
            let value = Int32(exactly: numbers[4])
        else { return nil }
        let time = Moment(microseconds: numbers[0] * 1_000_000 + numbers[1])
        return StampedEvent(time: time, event: InputEvent(type, code, value))
    }

    mutating func describe(_ header: inout LogHeader, from scanner: inout LineScanner) -> Bool {
        if LibinputSyntax.chatter.contains(where: { scanner.take($0) }) {
            section = .other
            openList = nil
        } else if scanner.take("ndevices:") {
            guard let count: Int = scanner.number() else { return false }
            header.deviceCount = count
        } else if scanner.take("node:") {
            header.begin(.node)
            header.device.paths = [scanner.takeQuotedText()]
        } else if scanner.take("name:") {
            header.begin(.name)
            header.device.name = scanner.takeQuotedText()
        } else if scanner.take("id: [") {
            return header.identify(as: scanner.list())
        } else if scanner.take("properties:") {
            if scanner.take("[") { header.device.properties = Set(scanner.list()) }
        } else if scanner.take("codes:") {
            section = .codes
        } else if scanner.take("absinfo:") {
            section = .axes
            openList = nil
        } else if scanner.take(Calibration.udevProperty.lowercased() + "=") {
            header.device.calibration = Calibration(udevValue: scanner.takeText())
            return header.device.calibration != nil
        } else {
            return scanner.isAtDigit ? readList(into: &header.device, from: &scanner) : scanner.takeAssignment()
        }
        return true
    }

    private mutating func readList(into device: inout DeviceDescription, from scanner: inout LineScanner) -> Bool {
        var ahead = scanner
        if let number: UInt16 = ahead.number(), ahead.take(": [") {
            scanner = ahead
            if section == .axes {
                let info: [Int32] = scanner.list()
                guard info.count == 5 else { return false }
                device.axes[number] = Axis(minimum: info[0], maximum: info[1], flat: info[3], resolution: info[4])
                return true
            }
            // Where the line `absinfo:` was cut out, a type seems to come twice.
            openList = section == .codes && device.codes[number] == nil ? number : nil
        } else if !ahead.take(",") && !ahead.take("]") {
            return false
        }
        guard let type = openList else { return false }
        device.codes[type, default: []].formUnion(scanner.list() as [UInt16])
        if scanner.take("]") { openList = nil }
        return true
    }
}
