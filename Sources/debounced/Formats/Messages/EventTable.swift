import GuardModel
import Support

/// Events as rows for people, one at a time. It takes JSON, which is all that `watch` has.
package struct EventTable: Sendable {
    package enum TimeBase {
        case wall, recording
    }

    private let nameWidth: Int
    private let clock: TimeBase
    private let usesColour: Bool

    /// `names` are those that may come, so that the column can fit them.
    package init(names: [String], clock: TimeBase, usesColour: Bool) {
        nameWidth = min(max(names.map(\.printable.width).max() ?? 0, 8), 32)
        (self.clock, self.usesColour) = (clock, usesColour)
    }

    /// An action that is named after its gesture says little, unless it is not the usual one.
    package static func label(button: String, action: String?) -> String {
        action == nil || action == GestureKind.press.rawValue ? button : "\(button)/\(action ?? "")"
    }

    package var header: String {
        row(seq: "#", time: "TIME", name: "BUTTON", gap: "GAP", verdict: "VERDICT ", detail: "REASON")
    }

    /// Nil for `state` events, which would only repeat what the other rows say.
    package func row(_ event: JSON) -> String? {
        guard let kind = event["event"]?.string, kind != "state" else { return nil }
        let colour: Colour = kind == "accepted" ? .green : kind == "rejected" ? .red : .dim
        return row(
            seq: event["seq"]?.text ?? "", time: time(of: event),
            name: event["button"]?.string.map { EventTable.label(button: $0, action: event["action"]?.string) } ?? "",
            gap: event["gap_ms"]?.interval?.text ?? "", verdict: colour.paint(kind.leftAligned(to: 8), if: usesColour),
            detail: EventTable.detail(of: event))
    }

    package static func detail(of event: JSON) -> String {
        let parts: [String?] = [
            event["reason"]?.string,
            event["blocker"]?.string.map { "blocked by \($0)" },
            event["remaining_ms"]?.interval.map { "\($0.text) left" },
            event["count"]?.count.flatMap { $0 > 1 ? "stands for \($0)" : nil },
            event["repeat"].map { _ in "repeat" },
            event["interrupted"].map { _ in "interrupted" },
            event["outcome"]?.string.map { "#\(event["of"]?.text ?? "") \($0)" },
            event["exit"].flatMap { $0.count == 0 ? nil : "exit \($0.text)" },
            event["duration_ms"]?.interval.map { "took \($0.text)" },
            event["button"] == nil ? (event["device"] ?? event["scene"])?.string : nil,
            event["present"]?.bool.map { $0 ? "plugged in" : "unplugged" },
            event["ok"]?.bool.map { $0 ? "ok" : "failed" },
        ]
        let text = parts.compactMap { $0 }.joined(separator: ", ")
        let position = [event["x"], event["y"]].compactMap { $0?.double.map { decimal($0 * 100, places: 0) + "%" } }
        guard let input = event["key"]?.string ?? (position.isEmpty ? nil : "at " + position.joined(separator: " "))
        else { return text }
        return "\(text) (\(input))".trimmed
    }

    private func time(of event: JSON) -> String {
        let moment = Moment.zero + (event["t_ms"]?.interval ?? .zero)
        guard clock == .recording else { return Clock.timeOfDay(moment + Clock.wallOffset) }
        return "\(moment.microseconds / 1_000_000).\(padded(moment.microseconds / 1000 % 1000, to: 3))s"
    }

    private func row(seq: String, time: String, name: String, gap: String, verdict: String, detail: String) -> String {
        let start = [
            seq.rightAligned(to: 5), time.rightAligned(to: clock == .wall ? 12 : 9),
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
