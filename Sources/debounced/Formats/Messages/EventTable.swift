import GuardModel
import Support

/// Events as rows for people, one at a time.
package struct EventTable: Sendable {
    package enum TimeBase {
        case wall, calendar, recording
    }

    private let nameWidth: Int
    private let seqWidth: Int
    private let clock: TimeBase
    private let usesColour: Bool

    /// `names` are those that may come, and `seq` is a typical one, so that the columns fit them.
    package init(names: [String], seq: UInt64 = 0, clock: TimeBase, usesColour: Bool) {
        seqWidth = max(String(seq).count, 5)
        nameWidth = min(max(names.map(\.printable.width).max() ?? 0, 8), 32)
        self.clock = clock
        self.usesColour = usesColour
    }

    /// An action that is named after its gesture says little, unless it is not the usual one.
    package static func label(button: String, action: String?) -> String {
        action == nil || action == GestureKind.press.rawValue ? button : "\(button)/\(action ?? "")"
    }

    package var header: String {
        row(seq: "#", time: "TIME", name: "BUTTON", gap: "GAP", verdict: "VERDICT ", detail: "REASON")
    }

    /// It returns nil for `state` events, which would only repeat what the other rows say.
    package func row(_ dated: DatedEvent) -> String? {
        let event = dated.event
        guard event.kind != .state else { return nil }
        var action: String?
        var gap: Interval?
        if case .verdict(let verdict) = event.body {
            action = verdict.action
            gap = verdict.gap
        }
        if case .finished(let work) = event.body { action = work.action }
        return row(
            seq: String(event.seq), time: time(of: dated),
            name: event.button.map { EventTable.label(button: $0, action: action) } ?? "", gap: gap,
            kind: event.kind.rawValue, detail: EventTable.detail(of: event.body))
    }

    /// For an event of any kind, known or not.
    package func row(seq: String, time: String, name: String, gap: Interval?, kind: String, detail: String) -> String {
        let colour: Colour =
            kind == Event.Kind.accepted.rawValue ? .green : kind == Event.Kind.rejected.rawValue ? .red : .dim
        return row(
            seq: seq, time: time, name: name, gap: gap?.text ?? "",
            verdict: colour.paint(kind.printable.leftAligned(to: 8), if: usesColour), detail: detail)
    }

    package static func detail(of block: Block) -> String {
        listed([
            block.reason.rawValue, block.blocker.map { "blocked by \($0)" }, block.remaining.map { "\($0.text) left" },
        ])
    }

    package static func detail(of verdict: Verdict) -> String {
        let text = listed([
            verdict.block.map { detail(of: $0) },
            verdict.losesCount || (verdict.block == nil && verdict.count > 1) ? "stands for \(verdict.count)" : nil,
            verdict.state?.switchState, verdict.isRepeat ? "repeat" : nil, verdict.isInterrupted ? "interrupted" : nil,
        ])
        let position = (verdict.point?.publishedFractions).map { x, y in
            "at \(decimal(x * 100, places: 0))% \(decimal(y * 100, places: 0))%"
        }
        return (verdict.code.map { "code \($0.quoted)" } ?? verdict.key?.name ?? position).map {
            "\(text) (\($0))".trimmed
        } ?? text
    }

    package static func detail(of body: Event.Body) -> String {
        switch body {
        case .verdict(let verdict): detail(of: verdict)
        case .finished(let work):
            listed([
                "#\(work.of) \(work.outcome.rawValue)", work.exit.flatMap { $0 == 0 ? nil : "exit \($0)" },
                work.instance.map { _ in "from before a restart" }, "took \(work.duration.text)",
            ]) + (work.complaint.map { ": " + $0.error + ($0.remedy.map { ". " + $0 } ?? "") } ?? "")
        case .state(_, let reason, _): reason?.rawValue ?? ""
        case .device(let name, let isPresent): "\(name), \(isPresent ? "plugged in" : "gone")"
        case .stuck(let device, _, let isDown): "\(device), \(isDown ? "stays down, and is ignored" : "has come up")"
        case .forwarded: "became a drag, and the app got it"
        case .dragged: "became a drag"
        case .wake(let name), .scene(let name), .idle(let name): name
        case .reload(let succeeded): succeeded ? "ok" : "failed"
        }
    }

    private static func listed(_ parts: [String?]) -> String { parts.compactMap { $0 }.joined(separator: ", ") }

    private func time(of dated: DatedEvent) -> String {
        guard clock == .recording else { return dated.wallTime?.timeOfDay ?? "" }
        let microseconds = dated.event.time.microseconds
        return "\(microseconds / 1_000_000).\(padded(microseconds / 1000 % 1000, to: 3))s"
    }

    private func row(seq: String, time: String, name: String, gap: String, verdict: String, detail: String) -> String {
        let start = [
            seq.rightAligned(to: seqWidth), time.rightAligned(to: clock == .calendar ? 23 : clock == .wall ? 12 : 9),
            name.printable.leftAligned(to: nameWidth),
            gap.rightAligned(to: 7), verdict,
        ]
        return (start + (detail.isEmpty ? [] : [detail.printable])).joined(separator: "  ")
    }
}

extension Configuration {
    package var actionLabels: [String] {
        buttons.flatMap { button in button.actions.map { EventTable.label(button: button.name, action: $0.name) } }
    }
}
