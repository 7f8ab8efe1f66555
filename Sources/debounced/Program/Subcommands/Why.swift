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
    let status: StatusReply
    let button: ButtonReport
    let origins: OriginsReport

    var lines: [String] {
        var lines = ["\(button.name) is \(button.isReady ? "ready" : "blocked"). It is defined at \(origins.place)."]
        if button.block?.reason == .hidden {
            lines += explain(button.block, of: nil)
        } else {
            lines += button.actions.flatMap { explain($0.block, of: $0) }
        }
        if let wait = origins.entryWait, button.actions.contains(where: { $0.block?.reason == .cooldown }) {
            lines.append("    For when its scene comes, \(wait.setting) is set at \(wait.place ?? "")")
        }
        if !origins.hasDevice {
            lines.append("No device that is being read can press it. See debounced status and debounced devices.")
        }
        lines += confirmation + button.actions.compactMap(switchState)
        if button.enabledByRequest == true {
            lines.append(
                "A request has enabled it, whatever its file says; debounced enable --as-configured ends that.")
        }
        if button.isDown { lines.append("It is held down now.") }
        if button.isStuck { lines.append("One of its inputs is stuck, and is ignored until it comes up.") }
        if let placement = button.placement { lines.append(words(for: placement)) }
        lines += failure + (status.storage?.problems ?? []).map { "Warning: " + $0 }
        let rows = status.recent.compactMap(row)
        guard !rows.isEmpty else { return lines + ["", "It has had no verdict since the daemon started."] }
        let reasons = status.recent.compactMap { $0.event.verdict?.block?.reason }
        let notes = Reason.allCases.filter(reasons.contains).compactMap(note)
        return lines + ["", "Its last verdicts:"] + table(rows) + (notes.isEmpty ? [] : [""] + notes)
    }

    /// An accepted press whose command failed looks to its user like one that did nothing.
    private var failure: [String] {
        guard let last = status.lastFinished, case .finished(let work) = last.event.body, work.outcome != .ok else {
            return []
        }
        let time = last.wallTime.map { " at " + Clock.timeOfDay($0) } ?? ""
        let head = "Its last work, for \(work.action), ended\(time) with the outcome \(work.outcome.rawValue)"
        guard let exit = work.exit else { return [head + "."] }
        return [
            head + " and exit status \(exit).",
            "    The daemon's log has what the command printed: sudo journalctl -u debounced",
        ]
    }

    private var confirmation: [String] {
        guard let isArmed = button.isArmed else { return [] }
        let head =
            isArmed
            ? "It is armed: the same gesture again, after a pause, confirms it."
            : "It is not armed: a first gesture only arms it, and a second confirms."
        return [head]
            + button.actions.compactMap { cause(of: Block(.unconfirmed), action: $0.name) }.map { "    " + $0 }
    }

    private func switchState(of action: ActionStatus) -> String? {
        guard action.gesture == .change else { return nil }
        let last = action.state.map { "last fired \($0.switchState)" } ?? "has not fired yet"
        return "\(action.name) follows a switch, and \(last)."
            + (action.block == nil ? "" : " The newest state waits until it is free.")
    }

    /// For the reasons that never block a button, and that their setting alone does not explain.
    private func note(on reason: Reason) -> String? {
        let words: String? =
            switch reason {
            case .unconfirmed: "It was a first gesture, or came too soon or too late after one."
            case .notTogether: "The chord's keys went down too far apart, or one has not been up since it last counted."
            case .reversed: "The step went against the one before, sooner than the device's reversal allows."
            case .partial:
                "The code was cut off by the scanner's gap, lost keys or was too long. "
                    + "If the scanner sends no Enter, set until: gap."
            default: nil
            }
        return words.map { "\(reason.rawValue): \($0)" }
    }

    private func words(for placement: Placement) -> String {
        guard case .at(let rectangle) = placement else {
            return "A client has hidden its rectangle, so no touch reaches it."
        }
        let (x, y, width, height) = rectangle.fractions
        let sides = zip(Vocabulary.region, [x, y, width, height]).map { "\($0): \(decimal($1 * 100, places: 1))%" }
        return "A client has placed its rectangle at {\(sides.joined(separator: ", "))}."
    }

    private func explain(_ block: Block?, of action: ActionStatus?) -> [String] {
        guard let block else { return [] }
        let left = block.remaining.map { ", for another \($0.text)" } ?? ""
        let words = block.words(for: button, work: action?.work ?? [], scene: status.scene)
        let line = "  \(action.map { $0.name + ": " } ?? "")\(block.reason.rawValue)\(left). \(words)"
        return cause(of: block, action: action?.name).map { [line, "    " + $0] } ?? [line]
    }

    private func row(of dated: DatedEvent) -> [String]? {
        guard let verdict = dated.event.verdict else { return nil }
        let time = dated.wallTime.map(Clock.timeOfDay) ?? ""
        let cause = verdict.block.flatMap { self.cause(of: $0, action: verdict.action) } ?? ""
        return ["  " + time, verdict.action ?? "", dated.event.kind.rawValue, EventTable.detail(of: verdict), cause]
    }

    private func cause(of block: Block, action: String?) -> String? {
        if block.reason == .disabled && button.enabledByRequest != nil { return nil }
        guard let cause = origins.cause(of: block.reason, action: action) else { return nil }
        return cause.place.map { "\(cause.setting) is set at \($0)" } ?? "\(cause.setting) is the built-in value"
    }
}
