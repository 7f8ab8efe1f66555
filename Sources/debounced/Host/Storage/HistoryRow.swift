import Formats
import GuardModel
import Support

/// One row of the table `events`.
struct HistoryRow: Sendable {
    /// The history may store these fields of a request, under these names. In a row, `ok` is the daemon's answer.
    private static let requestFields: [String: String] = [
        "op": "op", "button": "button", "group": "group", "all": "all", "action": "action", "force": "force",
        "of": "of",
        "ok": "succeeded", "instance": "instance", "scene": "scene", "device": "device", "for_ms": "for_ms",
        "as_configured": "as_configured",
    ]
    /// A client chooses the names in a request, even one that is refused.
    private static let longestName: Int = 256

    /// It is nil for the present run.
    var instance: String?
    /// It counts since the epoch.
    let time: Moment
    let seq: UInt64?
    let event: String
    let button: String?
    let json: String
    /// The latest jump of its run's `seq`, up to this event.
    var jump: Jumps.Mark?

    /// It is nil for a message that is no event.
    init?(_ exact: EventMessage, settings: HistorySettings) {
        let message = exact.button.map(settings.keypads.contains) == true ? exact.withoutRhythm : exact
        guard let kind = message.kind, message.seq != nil else { return nil }
        time = message.time ?? Clock.wall
        seq = message.seq
        event = kind
        button = message.button
        json = message.forHistory(reveals: settings.reveals).jsonText
    }

    /// It takes a row of `HistoryScan`.
    init?(stored row: [Database.Value]) {
        guard let time = row[0].integer, let event = row[2].text, let json = row[4].text else { return nil }
        instance = row[5].text ?? "unknown"
        self.time = Moment(microseconds: time)
        seq = row[1].integer.map { UInt64(clamping: $0) }
        self.event = event
        button = row[3].text
        self.json = json
    }

    /// What is no published event.
    init(_ event: String, at time: Moment = Clock.wall, _ details: [String: JSON?] = [:]) {
        self.time = time
        self.event = event
        seq = nil
        button = details["button"]??.string
        let head: [String: JSON] = ["event": .string(event), "time": .string(time.rfc3339)]
        json = head.merging(details.compactMapValues { $0 }) { own, _ in own }.jsonText
    }

    init(_ request: Request, uid: UInt32?, signal: String?, refusal: RequestError?) {
        var details: [String: JSON?] = [
            "signal": signal.map(JSON.string), "uid": uid.map { .whole(Int64($0)) }, "ok": .bool(refusal == nil),
            "error": refusal.map { .string($0.code.rawValue) },
        ]
        for (name, value) in (try? [String: JSON](json: request.jsonLine)) ?? [:] {
            guard let stored = HistoryRow.requestFields[name] else { continue }
            let head = value.string.map { String.UnicodeScalarView($0.unicodeScalars.prefix(HistoryRow.longestName)) }
            details[stored] = head.map { .string(String($0)) } ?? value
        }
        self.init("request", details)
    }
}
