import Formats
import GuardModel
import Support

extension Subcommand {
    static let why: Subcommand = Subcommand(
        name: "why", summary: "Say what blocks a button, which line set that, and its last verdicts",
        operands: "BUTTON",
        operandCount: 1...1, options: [.json, .socket], example: "debounced why pay"
    ) { arguments, output throws(Failure) in
        let request = JSON(["op": "status", "button": arguments.operands.first])
        let status = try Connection(path: arguments.socketPath).ask(request)
        if arguments.has("json") { return try output.bytes(status.line) }
        try output.lines(WhyReport(status: status).lines.map(\.printable))
    }
}

/// Puts the status of one button into plain words.
private struct WhyReport {
    let status: JSON

    private var button: JSON { status["buttons"]?.array?.first ?? .null }
    private var name: String { button["button"]?.string ?? "" }
    private var origins: JSON { status["origins"] ?? .null }

    var lines: [String] {
        var lines = [
            "\(name) is \(button["ready"]?.bool == true ? "ready" : "blocked"). It is defined at \(origins["at"]?.string ?? "")."
        ]
        let isHidden = button["reason"]?.string == Reason.hidden.rawValue
        for blocked in isHidden ? [button] : button["actions"]?.array ?? [] {
            guard let reason = blocked["reason"]?.string.flatMap(Reason.init) else { continue }
            let left = blocked["remaining_ms"]?.interval.map { ", for another \($0.text)" } ?? ""
            lines.append(
                "  \(blocked["action"]?.string.map { $0 + ": " } ?? "")\(reason.rawValue)\(left). \(words(reason, blocked))"
            )
            if let cause = cause(of: blocked) { lines.append("    " + cause) }
        }
        if origins["has_device"]?.bool == false {
            lines.append("No device that is being read can press it. See debounced status and debounced devices.")
        }
        if button["down"]?.bool == true { lines.append("It is held down now.") }
        let verdicts = status["recent"]?.array ?? []
        guard !verdicts.isEmpty else { return lines + ["", "It has had no verdict since the daemon started."] }
        let rows = verdicts.map { verdict in
            [
                "  " + (verdict["time"]?.string.flatMap(Moment.init(rfc3339:)).map(Clock.timeOfDay) ?? ""),
                verdict["action"]?.string ?? "", verdict["event"]?.string ?? "", EventTable.detail(of: verdict),
                cause(of: verdict) ?? "",
            ]
        }
        return lines + ["", "Its last verdicts:"] + table(rows)
    }

    private func cause(of blocked: JSON) -> String? {
        guard let reason = blocked["reason"]?.string else { return nil }
        if reason == Reason.disabled.rawValue && button["enabled_by_request"] != nil { return nil }
        let ofAction = blocked["action"]?.string.flatMap { origins["action_causes"]?[$0]?[reason] }
        guard let cause = ofAction ?? origins["causes"]?[reason], let setting = cause["setting"]?.string else {
            return nil
        }
        return cause["at"]?.string.map { "\(setting) is set at \($0)" } ?? "\(setting) is the built-in value"
    }

    private func words(_ reason: Reason, _ blocked: JSON) -> String {
        let isTimed = blocked["remaining_ms"] != nil
        return switch reason {
        case .disabled:
            "\(button["enabled_by_request"] == nil ? "The configuration" : "A request") disabled it; debounced enable undoes that."
        case .locked:
            isTimed ? "A request locked it for a time." : "A connected client holds a lock; debounced unlock lifts it."
        case .once: "It has had its one use; debounced reset gives it another."
        case .noListener: "It needs an app that subscribes with \"ack\": true, and none has."
        case .busy:
            blocked["work"]?.array.flatMap { work in
                work.isEmpty
                    ? nil
                    : "Its work (seq \(work.map(\.text).joined(separator: ", "))) has not finished; debounced reset cancels it."
            } ?? "Its work goes on, or the daemon has no room for more."
        case .sibling:
            "\(blocked["blocker"]?.string ?? "") is in its group, and \(isTimed ? "in its cooldown" : "is busy or has used its once")."
        case .cooldown: "It was accepted, or came into the scene, a moment ago."
        case .quiet: "It waits for the presses to stop."
        case .limit: isTimed ? "It has used its limit for now." : "It has used its limit; debounced reset clears that."
        case .hidden: "It does not exist in the current scene, \(status["scene"]?.string ?? "")."
        case .chatter, .tooShort, .asleep, .superseded, .cancelled: ""
        }
    }
}
