import GuardModel
import Support

/// A status in Prometheus's text format. It has no timestamps, which the textfile collector refuses.
enum Metrics {
    private struct Sample {
        let labels: KeyValuePairs<String, String>
        let value: String

        init(_ labels: KeyValuePairs<String, String>, _ value: String) { (self.labels, self.value) = (labels, value) }
    }

    static func lines(of status: JSON) -> [String] {
        let buttons = (status["buttons"]?.array ?? []).map { (name: $0["button"]?.string ?? "", json: $0) }
        func each(_ value: (JSON) -> String?) -> [Sample] {
            buttons.compactMap { button in value(button.json).map { Sample(["button": button.name], $0) } }
        }
        let rejected: [Sample] = buttons.flatMap { button in
            let counts = button.json["counts"]?["rejected"]
            // A series must exist before its first rise, or rate() misses that.
            let reasons = Set((counts?.fields ?? []).map(\.name)).union([Reason.chatter.rawValue]).sorted()
            return reasons.map { Sample(["button": button.name, "reason": $0], counts?[$0]?.text ?? "0") }
        }
        let usesLeft: [Sample] = buttons.flatMap { button in
            (button.json["actions"]?.array ?? []).compactMap { action in
                action["uses_left"].map {
                    Sample(["button": button.name, "action": action["action"]?.string ?? ""], $0.text)
                }
            }
        }
        var present = Dictionary((status["entries"]?.array ?? []).map { ($0.string ?? "", 0) }, uniquingKeysWith: +)
        for device in status["devices"]?.array ?? [] { present[device["device"]?.string ?? "", default: 0] += 1 }
        let devices: [Sample] = present.sorted { $0.key < $1.key }.map { Sample(["device": $0.key], String($0.value)) }
        let info = Sample(["version": status["version"]?.string ?? "", "scene": status["scene"]?.string ?? ""], "1")
        return [
            family("info", "The daemon's version and scene.", [info]),
            family("devices", "Devices being read, by entry.", devices),
            family("accepted_total", "Accepted gestures.", each { $0["counts"]?["accepted"]?.text }),
            family("rejected_total", "Rejections. Rising chatter is a wearing switch.", rejected),
            family(
                "button_ready", "Whether the button would take a press.", each { $0["ready"]?.bool == true ? "1" : "0" }
            ),
            family("button_down", "Whether the button is held down.", each { $0["down"]?.bool == true ? "1" : "0" }),
            family("uses_left", "Acceptances left under once or limit.", usesLeft),
        ].flatMap { $0 }
    }

    private static func family(_ name: String, _ help: String, _ samples: [Sample]) -> [String] {
        let head = [
            "# HELP debounced_\(name) \(help)",
            "# TYPE debounced_\(name) \(name.hasSuffix("_total") ? "counter" : "gauge")",
        ]
        return head
            + samples.map { sample in
                "debounced_\(name){\(sample.labels.map { "\($0.key)=\"\(escape($0.value))\"" }.joined(separator: ","))} \(sample.value)"
            }
    }

    /// The format has three escapes. Other control characters are spelled out, to keep them off a terminal.
    private static func escape(_ text: String) -> String {
        text.unicodeScalars.map { scalar in
            switch scalar {
            case "\n": "\\n"
            case "\"", "\\": "\\\(scalar)"
            default: (scalar.isUnprintable ? "\\" : "") + String(scalar).printable
            }
        }.joined()
    }
}
