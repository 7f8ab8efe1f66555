import Formats
import Glibc
import GuardModel
import Host
import Support

/// A row of the history. Its kind, reason and outcome stay text, since another version may have written it.
final class PastEvent {
    /// `init` takes these, the id, and then any extracted fields.
    static let columns: String = "e.time, e.seq, e.event, e.button, e.json, runs.instance, e.id"
    /// Fields that the table has columns for, or no use for.
    private static let tabled: Set<String> = ["event", "seq", "t_ms", "time", "instance", "button", "action", "gap_ms"]

    let time: Moment
    let seq: Int64?
    let kind: String
    let button: String?
    /// The run that published it.
    let instance: String?
    /// It is as it was published, when only work from before a restart had an `instance`.
    let message: EventMessage
    private let stored: String

    init(_ row: [Database.Value], extracted: [StoredField] = []) {
        time = Moment(microseconds: row[0].integer ?? 0)
        seq = row[1].integer
        kind = row[2].text ?? ""
        button = row[3].text
        stored = row[4].text ?? ""
        instance = row[5].text
        var message = EventMessage(kind: kind, seq: seq.map(UInt64.init(clamping:)), time: time, button: button)
        if !extracted.isEmpty && StoredField.kinds.contains(kind) {
            message.sinceStart = .zero
            for (field, value) in zip(extracted, row.suffix(extracted.count)) where value != .null {
                field.set(&message, value)
            }
        } else if let decoded = try? EventMessage(json: stored.utf8) {
            message = decoded
        }
        self.message = message
    }

    /// It holds the fields of other versions too, and is slow to make.
    private(set) lazy var fields: [String: JSON] = {
        var fields = (try? [String: JSON](json: stored.utf8)) ?? [:]
        if fields.isEmpty {
            let columns = EventMessage(kind: kind, seq: message.seq, time: time, button: button)
            fields = (try? [String: JSON](json: columns.jsonLine)) ?? [:]
            fields["unreadable"] = .bool(true)
        }
        fields["instance"] = fields["instance"] ?? instance.map(JSON.string)
        return fields
    }()

    var action: String? { message.action }
    var device: String? { message.device }
    var gap: Interval? { message.gap }
    var isVerdict: Bool { kind == Event.Kind.accepted.rawValue || kind == Event.Kind.rejected.rawValue }
    var isUncleanStart: Bool { kind == "start" && fields["clean"] == .bool(false) }
    var label: String { button.map { EventTable.label(button: $0, action: action) } ?? "" }

    var isRequest: Bool { kind == "request" }
    /// The table leaves these out, as that of `watch` does.
    var isPlainState: Bool { kind == Event.Kind.state.rawValue && message.dated != nil }

    /// It is nil unless it is a rejection.
    var reason: String? { kind == Event.Kind.rejected.rawValue ? message.reason ?? "unknown" : nil }

    /// A verdict on what a person did, and not on a `trigger`, a `repeat` or an interruption.
    var isByHand: Bool {
        isVerdict && device != nil && message.isRepeat != true && message.interrupted != true
    }

    /// Where a tap landed, if that was kept.
    var position: (x: Double, y: Double)? {
        guard isByHand, let x = message.x, let y = message.y else { return nil }
        return (min(max(x, 0), 1), min(max(y, 0), 1))
    }

    /// The rest of its row in the table.
    var detail: String {
        let parts: [String?]
        if let known = message.dated {
            let words = EventTable.detail(of: known.event.body)
            guard let isDelivered = message.delivered else { return words }
            parts = [words.isEmpty ? nil : words, isDelivered ? "the app got it" : "kept from the app"]
        } else if kind == "start" {
            let lastStop = isUncleanStart ? "after a crash or power cut (the last stop was not clean)" : nil
            parts = [lastStop] + words(but: ["clean"])
        } else if isRequest {
            let all = fields
            let usual: [String: JSON] = ["force": .bool(false), "succeeded": .bool(true)]
            let unsaid = usual.filter { all[$0.key] == $0.value }.keys
            let maker = if case .whole(let uid) = all["uid"] { PastEvent.maker(uid: uid) } else { String?.none }
            parts =
                [all["op"]?.string] + words(but: ["op", "uid", "ok"] + unsaid)
                + [maker, message.ok == false ? "refused" : nil]
        } else if kind == Event.Kind.finished.rawValue, let of = message.of, let outcome = message.outcome {
            let took = message.duration.map { "took \($0.text)" }
            let age = message.instance.map { _ in "from before a restart" }
            parts = ["#\(of) \(outcome)"] + words(but: ["of", "outcome", "duration_ms"]) + [age, took]
        } else {
            parts = [message.reason] + words(but: ["reason"] + (isVerdict ? ["device"] : []))
        }
        return parts.compactMap { $0 }.joined(separator: ", ")
    }

    private func words(but shown: [String]) -> [String?] {
        let rest = fields.filter { !PastEvent.tabled.contains($0.key) && !shown.contains($0.key) }
        return rest.sorted { ($0.key == "group" ? "" : $0.key) < ($1.key == "group" ? "" : $1.key) }.map {
            name, value in
            if name.hasSuffix("_ms"), let interval = try? Interval(json: value.jsonLine) {
                return "\(name.dropLast(3)) \(interval.text)"
            }
            return value == .bool(true) ? name : "\(name) \(value.string ?? value.jsonText)"
        }
    }

    private static func maker(uid: Int64) -> String {
        guard let name = uid_t(exactly: uid).flatMap({ getpwuid($0) })?.pointee.pw_name else { return "by uid \(uid)" }
        return "by \(String(cString: name)) (uid \(uid))"
    }
}
