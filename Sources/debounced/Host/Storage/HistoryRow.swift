import Formats
import GuardModel
import Support

/// One row of the table `events`.
struct HistoryRow: Sendable {
    private static let secrets: Set<String> = ["key", "x", "y", "code"]
    /// A client chooses the names in a request, even one that is refused.
    private static let longestName: Int = 256

    /// Nil for the present run.
    var instance: String?
    /// Since the epoch.
    let time: Moment
    let seq: UInt64?
    let event: String
    let button: String?
    let json: String
    /// The latest jump of its run's `seq`, up to this event.
    var jump: Jumps.Mark?

    /// Nil for a line that is no event.
    init?(line: ArraySlice<UInt8>, time: Moment? = nil, reveals: Bool) {
        guard let fields = try? JSONParser.parse(line).fields else { return nil }
        let object = JSON.object(fields.filter { reveals || !HistoryRow.secrets.contains($0.name) })
        guard let event = object["event"]?.string, let seq = object["seq"]?.count else { return nil }
        self.time = time ?? object["time"]?.string.flatMap(Moment.init(rfc3339:)) ?? Clock.wall
        (self.seq, self.event, button, json) = (seq, event, object["button"]?.string, object.text)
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
    init(_ event: String, at time: Moment = Clock.wall, _ details: JSON = .object([])) {
        let head = JSONWriter.line { object in
            object.add("event", event)
            object.add("time", instant: time)
        }
        let fields = ((try? JSONParser.parse(head[...]))?.fields ?? []) + (details.fields ?? [])
        (self.time, seq, self.event) = (time, nil, event)
        (button, json) = (details["button"]?.string, JSON.object(fields).text)
    }

    init(_ request: Request, uid: UInt32?, signal: String?, refusal: RequestError?) {
        let asked = ((try? JSONParser.parse(request.line[...]))?.fields ?? []).filter { $0.name != "region" }
        let fields = asked.map { field in
            let name = field.value.string.map { String.UnicodeScalarView($0.unicodeScalars.prefix(Self.longestName)) }
            // In a row, `ok` is the daemon's answer.
            return JSON.Field(
                name: field.name == "ok" ? "succeeded" : field.name, value: name.map { String($0).json } ?? field.value)
        }
        let answer = JSON([
            "signal": signal, "uid": uid.map(UInt64.init), "ok": refusal == nil, "error": refusal?.code.rawValue,
        ])
        self.init("request", .object(fields + (answer.fields ?? [])))
    }
}
