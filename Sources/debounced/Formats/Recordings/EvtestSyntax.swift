import GuardInput
import GuardModel
import Support

/// What `evtest` prints.
struct EvtestSyntax: LogSyntax {
    /// Some versions print the name of the event type that has the code's number.
    private static let syncNames: KeyValuePairs<String, UInt16> = [
        "syn_report": SyncCode.report, "report sync": SyncCode.report, "ev_syn": SyncCode.report, "syn_config": 1,
        "syn_mt_report": SyncCode.contactReport, "config sync": SyncCode.contactReport,
        "ev_rel": SyncCode.contactReport, "syn_dropped": SyncCode.dropped, "ev_abs": SyncCode.dropped,
    ]
    private static let chatter: [String] = [
        "input driver version", "supported events:", "properties:", "testing ...", "key repeat handling:",
    ]

    private var type: UInt16?
    private var axis: UInt16?
    private var minimum: Int32?

    static func findEvent(in scanner: inout LineScanner) -> Bool {
        while scanner.skip(past: ":") {
            if scanner.take("time") { return true }
        }
        return false
    }

    static func event(_ scanner: inout LineScanner) -> StampedEvent? {
        guard let time = scanner.moment(), scanner.take(",") else { return nil }
        guard scanner.take("type") else {
            scanner.skipPunctuation()
            let code = syncNames.first { scanner.take($0.key) }?.value
            return code.map { StampedEvent(time: time, event: InputEvent(EventType.sync, $0, 0)) }
        }
        guard let type: UInt16 = scanner.number(), scanner.skip(past: ","), scanner.take("code"),
            let code: UInt16 = scanner.number(), scanner.skip(past: ","), scanner.take("value")
        else { return nil }
        // MSC_RAW and MSC_SCAN are printed in hex.
        let isHex = type == EventType.misc && (code == 3 || code == 4)
        let value: Int32? =
            isHex ? (scanner.number(radix: 16) as UInt32?).map(Int32.init(bitPattern:)) : scanner.number()
        return value.map { StampedEvent(time: time, event: InputEvent(type, code, $0)) }
    }

    mutating func describe(_ header: inout LogHeader, from scanner: inout LineScanner) -> Bool {
        if scanner.take("input device id:") {
            let words = ["bus", "vendor", "product", "version"]
            return header.identify(as: words.compactMap { scanner.take($0) ? scanner.number(radix: 16) : nil })
        } else if scanner.take("input device name:") {
            header.begin(.name)
            header.device.name = scanner.takeQuotedText()
        } else if scanner.take("event type") || scanner.take("repeat type") {
            type = scanner.number()
            axis = nil
            return type != nil
        } else if scanner.take("event code") {
            guard let listed = type, let code: UInt16 = scanner.number() else { return false }
            // The name still tells the type where the line above it was cut out.
            let type = scanner.take("(abs_") ? EventType.absolute : listed
            header.device.codes[type, default: []].insert(code)
            axis = type == EventType.absolute ? code : nil
            minimum = nil
        } else if scanner.take("property type") {
            guard let property: UInt16 = scanner.number() else { return false }
            header.device.properties.insert(property)
        } else if let part = ["value", "min", "max", "fuzz", "flat", "resolution", "repeat code"].first(where: {
            scanner.take($0)
        }) {
            guard let value: Int32 = scanner.number() else { return false }
            if let axis { set(part, of: axis, to: value, in: &header) }
        } else {
            return EvtestSyntax.chatter.contains { scanner.take($0) }
        }
        return true
    }

    /// Once an axis has its range, another range belongs to an axis whose line was cut out.
    private mutating func set(_ part: String, of code: UInt16, to value: Int32, in header: inout LogHeader) {
        switch part {
        case "value" where minimum == nil: header.startValues[code] = value
        case "min" where minimum == nil: minimum = value
        case "value", "min": axis = nil
        case "max": header.device.axes[code] = minimum.map { Axis(minimum: $0, maximum: value) }
        case "flat": header.device.axes[code]?.flat = value
        case "resolution": header.device.axes[code]?.resolution = value
        default: break
        }
    }
}
