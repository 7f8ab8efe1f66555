import GuardInput
import GuardModel
import Host
import Support

/// Writes configuration for people to paste.
enum Stanza {
    /// The device's kind, numbered from the second of that kind on.
    static func name(for device: DeviceDescription, among all: [DeviceDescription]) -> String {
        let earlier = all.prefix { $0.paths.first != device.paths.first }.count { $0.kind == device.kind }
        return device.kindName + (earlier == 0 ? "" : "-\(earlier + 1)")
    }

    /// The fewest conditions, steadiest first, that match `device` and none of the `others`.
    static func conditions(singlingOut device: DeviceDescription, among others: [DeviceDescription]) -> [String] {
        var conditions = DeviceEntry.Conditions()
        conditions.name = literal(device.name)
        var settings = ["name: \(quote(literal(device.name)))"]
        var rivals = others.filter { $0.paths.first != device.paths.first && conditions.hold(for: $0) }
        func narrow(_ setting: String, _ change: (inout DeviceEntry.Conditions) -> Void) {
            var narrower = conditions
            change(&narrower)
            let left = rivals.filter(narrower.hold)
            guard left.count < rivals.count else { return }
            conditions = narrower
            rivals = left
            settings.append(setting)
        }
        if let kind = device.kind { narrow("kind: \(kind)") { $0.kind = kind } }
        narrow("id: \(quote(device.id))") {
            $0.vendor = device.vendor
            $0.product = device.product
        }
        if !device.uniq.isEmpty { narrow("uniq: \(quote(literal(device.uniq)))") { $0.uniq = literal(device.uniq) } }
        if !device.phys.isEmpty { narrow("phys: \(quote(literal(device.phys)))") { $0.phys = literal(device.phys) } }
        // The node comes last, because its number changes from boot to boot.
        for path in device.paths.reversed() { narrow("path: \(quote(literal(path)))") { $0.path = literal(path) } }
        return settings
    }

    static func entry(_ name: String, _ settings: [String]) -> String {
        "\(name): {\(settings.joined(separator: ", "))}"
    }

    /// In quotes unless every YAML reader would take it for text.
    static func word(_ text: String) -> String {
        let isPlain =
            text.first?.isLetter == true
            && text.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "-_".contains($0)) }
        let special = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"]
        return isPlain && !special.contains(text.lowercased()) ? text : quote(text)
    }

    /// On one line. YAML refuses some controls as they are, and takes others for line breaks.
    static func quote(_ text: String) -> String {
        let escapes: [Unicode.Scalar: String] = ["\"": #"\""#, "\\": #"\\"#, "\n": #"\n"#, "\t": #"\t"#]
        let spelt = text.unicodeScalars.map { scalar -> String in
            if let escape = escapes[scalar] { return escape }
            let isHidden = scalar.isUnprintable || scalar == "\u{feff}"
            return isHidden ? "\\u" + padded(scalar.value, to: 4, radix: 16) : String(scalar)
        }
        return "\"" + spelt.joined() + "\""
    }

    /// A glob that matches this text alone.
    static func literal(_ text: String) -> String {
        text.unicodeScalars.map { "*?[\\".unicodeScalars.contains($0) ? "\\\($0)" : String($0) }.joined()
    }
}
