import DebouncedClient
import Formats
import GuardModel
import Support

extension Subcommand {
    static let why: Subcommand = Subcommand(
        name: "why", summary: "Say what blocks a button, which line set that, and its last verdicts",
        operands: "BUTTON",
        operandCount: 1...1, options: [.json, .socket], example: "debounced why pay"
    ) { arguments, output throws(Failure) in
        let reply = try Connection(path: arguments.socketPath).statusWithNotice(of: arguments.operands.first)
        if arguments.has("json") { return try output.bytes(reply.bytes) }
        let status = try reply.read(as: StatusReply.self)
        guard let button = status.buttons.first, let origins = status.origins else {
            throw Failure("the daemon no longer has that button")
        }
        try output.lines(WhyReport(status: status, button: button, origins: origins).lines.map(\.printable))
    }
}

/// Puts the status of one button into plain words.
private struct WhyReport {
    /// These never block a button, and their setting alone does not explain them.
    private static let obscure: [Reason] = [.notTogether, .reversed, .partial, .unconfirmed]

    let status: StatusReply
    let button: ButtonReport
    let origins: OriginsReport

    var lines: [String] {
        var lines = ["\(button.name) is \(button.ready ? "ready" : "blocked"). It is defined at \(origins.place)."]
        if button.block?.reason == .hidden {
            lines += explain(button.block, of: nil)
        } else {
            lines += button.actions.flatMap { explain($0.block, of: $0) }
        }
        if let wait = origins.entryWait, button.actions.contains(where: { $0.block?.reason == .cooldown }) {
            lines.append("    For when it appears, \(wait.setting) is set at \(wait.at ?? "")")
        }
        if !origins.hasDevice {
            lines.append("No device that is being read can press it. See debounced status and debounced devices.")
        }
        if origins.usesControls == true { lines += status.controls?.sentences(about: button.name) ?? [] }
        lines += confirmation + button.actions.compactMap(switchState)
        if button.enabledByRequest == true {
            lines.append(
                "A request has enabled it, whatever its file says; debounced enable --as-configured ends that.")
        }
        if button.down { lines.append("It is held down now.") }
        if button.stuck == true { lines.append("One of its inputs is stuck, and is ignored until it comes up.") }
        if let placement = button.placed { lines.append(words(for: placement)) }
        lines += failure + (status.storage?.problems ?? []).map { "Warning: " + $0 }
        let recent = status.recent.compactMap(\.dated)
        let rows = recent.compactMap(row)
        guard !rows.isEmpty else { return lines + ["", "It has had no verdict since the daemon started."] }
        let reasons = recent.compactMap { $0.event.verdict?.block?.reason }
        let notes = WhyReport.obscure.filter(reasons.contains).map { "\($0.rawValue): \($0.meaning)" }
        return lines + ["", "Its last verdicts:"] + table(rows) + (notes.isEmpty ? [] : [""] + notes)
    }

    /// An accepted press whose command failed looks to its user like one that did nothing.
    private var failure: [String] {
        guard let last = status.lastFinished?.dated, case .finished(let work) = last.event.body, work.outcome != .ok
        else {
            return []
        }
        let time = last.wallTime.map { " at " + $0.timeOfDay } ?? ""
        let head = "Its last work, for \(work.action), ended\(time) with the outcome \(work.outcome.rawValue)"
        let complaint = [work.complaint?.error, work.complaint?.remedy].compactMap { $0.map { "    " + $0 } }
        guard let exit = work.exit else { return [head + "."] + complaint }
        return [head + " and exit status \(exit)."] + complaint + [
            "    The daemon's log has what the command printed: sudo journalctl -u debounced"
        ]
    }

    private var confirmation: [String] {
        guard let isArmed = button.armed else { return [] }
        let head =
            isArmed
            ? "It is armed: the same gesture again, after a pause, confirms it."
            : "It is not armed: a first gesture only arms it, and a second confirms."
        return [head]
            + button.actions.compactMap { cause(of: Block(.unconfirmed), action: $0.name) }.map { "    " + $0 }
    }

    private func switchState(of action: ActionReport) -> String? {
        guard action.gesture == GestureKind.change.rawValue else { return nil }
        let last = action.state.map { "last fired \($0)" } ?? "has not fired yet"
        return "\(action.name) follows a switch, and \(last)."
            + (action.block == nil ? "" : " The newest state waits until it is free.")
    }

    private func words(for block: Block, work: [UInt64]) -> String {
        let isTimed = block.remaining != nil
        let seqs = work.map { String($0) }.joined(separator: ", ")
        let blocker = block.blocker ?? ""
        return switch block.reason {
        case .disabled:
            "\(button.enabledByRequest == nil ? "The configuration" : "A request") disabled it; debounced enable undoes that."
        case .locked:
            isTimed ? "A request locked it for a time." : "A connected client holds a lock; debounced unlock lifts it."
        case .noListener where !work.isEmpty:
            "It needs an app that subscribes with \"ack\": true, and its work (seq \(seqs)) has not finished."
        case .busy where !work.isEmpty: "Its work (seq \(seqs)) has not finished; debounced reset cancels it."
        case .sibling where isTimed: "\(blocker) is in its group, and in its cooldown."
        case .sibling:
            "\(blocker) is in its group, and is busy or has used its once. debounced reset \(blocker) frees it, even if a reload has removed it."
        case .limit: isTimed ? "It has used its limit for now." : "It has used its limit; debounced reset clears that."
        case .hidden: "It does not exist in the current scene, \(status.scene)."
        default: block.reason.meaning
        }
    }

    private func words(for placement: Placement) -> String {
        guard case .at(let rectangle) = placement else {
            return "A client has hidden its rectangle, so no touch reaches it."
        }
        let (x, y, width, height) = rectangle.fractions
        let sides = zip(Section.region.settings, [x, y, width, height]).map {
            "\($0): \(decimal($1 * 100, places: 1))%"
        }
        return "A client has placed its rectangle at {\(sides.joined(separator: ", "))}."
    }

    private func explain(_ block: Block?, of action: ActionReport?) -> [String] {
        guard let block else { return [] }
        let left = block.remaining.map { ", for another \($0.text)" } ?? ""
        let words = words(for: block, work: action?.work ?? [])
        let line = "  \(action.map { $0.name + ": " } ?? "")\(block.reason.rawValue)\(left). \(words)"
        return cause(of: block, action: action?.name).map { [line, "    " + $0] } ?? [line]
    }

    private func row(of dated: DatedEvent) -> [String]? {
        guard let verdict = dated.event.verdict else { return nil }
        let time = dated.wallTime?.timeOfDay ?? ""
        let isCurrent = verdict.configuration == nil || verdict.configuration == status.config?.hash
        let cause = verdict.block.flatMap {
            isCurrent ? self.cause(of: $0, action: verdict.action) : "before the last edit"
        }
        let detail = EventTable.detail(of: verdict)
        return ["  " + time, verdict.action ?? "", dated.event.kind.rawValue, detail, cause ?? ""]
    }

    private func cause(of block: Block, action: String?) -> String? {
        if block.reason == .disabled && button.enabledByRequest != nil { return nil }
        if block.reason == .cooldown && origins.usesControls == true && origins.entryWait == nil {
            let usual = origins.cause(of: .cooldown, action: action).map(words)
            return (usual.map { $0 + ", and " } ?? "") + "a control that has just appeared waits for its entry_wait"
        }
        return origins.cause(of: block.reason, action: action).map(words)
    }

    private func words(for cause: OriginsReport.Cause) -> String {
        cause.at.map { "\(cause.setting) is set at \($0)" } ?? "\(cause.setting) is the built-in value"
    }
}
