import Formats
import GuardModel
import Support

extension Subcommand {
    static let why: Subcommand = Subcommand(
        name: "why", summary: "Say what blocks a button, which line set that, and its last verdicts",
        operands: "BUTTON",
        operandCount: 1...1, options: [.json, .socket], example: "debounced why pay"
    ) { arguments, output throws(Failure) in
        let reply = try Connection(path: arguments.socketPath).ask(.status(button: arguments.operands.first))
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
        if button.isDown { lines.append("It is held down now.") }
        if button.isStuck { lines.append("One of its inputs is stuck, and is ignored until it comes up.") }
        if let placement = button.placement { lines.append(words(for: placement)) }
        let rows = status.recent.compactMap(row)
        guard !rows.isEmpty else { return lines + ["", "It has had no verdict since the daemon started."] }
        return lines + ["", "Its last verdicts:"] + table(rows)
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
