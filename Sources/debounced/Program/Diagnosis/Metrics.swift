import Formats
import GuardModel
import Support

/// A status in Prometheus's text format. It has no timestamps, which the textfile collector refuses.
enum Metrics {
    private struct Sample {
        let labels: KeyValuePairs<String, String>
        let value: String

        init(_ labels: KeyValuePairs<String, String>, _ value: String) {
            self.labels = labels
            self.value = value
        }
    }

    static func lines(of status: StatusReply) -> [String] {
        func each(that count: String? = nil, _ value: (ButtonReport) -> UInt64) -> [Sample] {
            status.buttons.filter { value($0) > 0 || count.map($0.canCount) ?? true }.map {
                Sample(["button": $0.name], String(value($0)))
            }
        }
        let rejected: [Sample] = status.buttons.flatMap { button in
            // A series must exist before its first rise, or rate() misses that.
            Set(Reason.allCases.map(\.rawValue).filter(button.canCount) + button.counts.rejected.keys).sorted().map {
                Sample(["button": button.name, "reason": $0], String(button.counts.rejected[$0] ?? 0))
            }
        }
        let usesLeft: [Sample] = status.buttons.flatMap { button in
            button.actions.compactMap { action in
                action.usesLeft.map { Sample(["button": button.name, "action": action.name], String($0)) }
            }
        }
        func byEntry(_ value: (DeviceReport) -> UInt64) -> [Sample] {
            var sums = Dictionary((status.entries ?? []).map { ($0, 0 as UInt64) }, uniquingKeysWith: +)
            for device in status.devices { sums[device.device, default: 0] &+= value(device) }
            return sums.sorted { $0.key < $1.key }.map { Sample(["device": $0.key], String($0.value)) }
        }
        func flag(_ isSet: (StorageReport) -> Bool) -> [Sample] {
            status.storage.map { [Sample([:], isSet($0) ? "1" : "0")] } ?? []
        }
        let controls = [status.controls].compactMap { $0 }
        let config = [status.config].compactMap { $0 }
        let access = Set(status.devices.map { [$0.device, $0.access] }).sorted { $0.lexicographicallyPrecedes($1) }
        let info = Sample(["version": status.version, "scene": status.scene], "1")
        return [
            family("info", "The daemon's version and scene.", [info]),
            family(
                "config_info", "The hash of the loaded configuration.", config.map { Sample(["hash": $0.hash], "1") }),
            family(
                "reload_failed", "Whether the files had errors when they were last read.",
                config.map { Sample([:], $0.reloadFailed ? "1" : "0") }),
            family(
                "config_last_good", "Whether the daemon started on the last good configuration, and still has it.",
                config.map { Sample([:], $0.isLastGood ? "1" : "0") }),
            family(
                "device_access", "The access with which each entry's devices are read.",
                access.map { Sample(["device": $0[0], "access": $0[1]], "1") }),
            family("devices", "Devices being read, by entry.", byEntry { _ in 1 }),
            family(
                "stuck", "Keys and contacts that stay down, and are ignored.", byEntry { UInt64(clamping: $0.stuck) }),
            family(
                "dropped_total", "Times that the kernel dropped events, because they were not read in time.",
                byEntry(\.dropped)),
            family("accepted_total", "Accepted gestures.", each { $0.counts.accepted }),
            family(
                "failed_total", "Work that has failed or timed out.", each(that: "failed") { $0.counts.failed ?? 0 }),
            family("rejected_total", "Rejections. Rising chatter is a wearing switch.", rejected),
            family(
                "button_ready", "Whether the button would take a press.", each { $0.ready ? 1 : 0 }
            ),
            family("button_down", "Whether the button is held down.", each { $0.down ? 1 : 0 }),
            family(
                "button_stuck", "Whether one of its inputs is stuck.", each(that: "stuck") { $0.stuck == true ? 1 : 0 }),
            family("uses_left", "Acceptances left under once or limit.", usesLeft),
            family(
                "controls_seen", "Whether the helper sees the app's controls.",
                controls.map { Sample(["sight": $0.sight.rawValue], $0.sight == .seen ? "1" : "0") }),
            family(
                "control_unseen", "A button whose control has not been on the screen since the start.",
                controls.flatMap(\.unseen).map { Sample(["button": $0], "1") }),
            family(
                "controls_late_total", "Touches for which the helper's answer was late.",
                controls.map { Sample([:], String($0.late)) }),
            family("state_failing", "Whether the state cannot be stored.", flag { $0.state == .failing }),
            family("state_lost", "Whether stored state could not be read.", flag(\.isStateLost)),
            family("state_in_ram", "Whether a reboot would lose the state.", flag { $0.isInRAM == true }),
            family("history_failing", "Whether the history cannot be stored.", flag { $0.history == .failing }),
            family("history_lost", "Whether some of the history is lost.", flag(\.isHistoryLost)),
        ].flatMap { $0 }
    }

    private static func family(_ name: String, _ help: String, _ samples: [Sample]) -> [String] {
        guard !samples.isEmpty else { return [] }
        let head = [
            "# HELP debounced_\(name) \(help)",
            "# TYPE debounced_\(name) \(name.hasSuffix("_total") ? "counter" : "gauge")",
        ]
        return head
            + samples.map { sample in
                let labels = sample.labels.map { "\($0.key)=\"\(escape($0.value))\"" }.joined(separator: ",")
                return "debounced_\(name)\(labels.isEmpty ? "" : "{\(labels)}") \(sample.value)"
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

extension ButtonReport {
    fileprivate func canCount(_ name: String) -> Bool { possible?.contains(name) ?? true }
}
