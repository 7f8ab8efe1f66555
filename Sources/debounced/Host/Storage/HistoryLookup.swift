import Formats
import Support

/// The events that a client has not seen, as far as the history holds them.
package struct PastEvents: Sendable {
    /// Ready to be sent, the oldest first.
    package let lines: [[UInt8]]
    /// Those that are gone or found no room, whether the client wants them or not.
    package let missed: UInt64

    package init(lines: [[UInt8]], missed: UInt64) {
        self.lines = lines
        self.missed = missed
    }
}

/// The daemon's own questions to the history.
struct HistoryLookup {
    /// A client that wants a rare button must not hold up the writer for long.
    private static let searchLimit: UInt64 = 200_000

    let database: Database

    func lastSeq(of run: Database.Value) throws(Database.Trouble) -> UInt64 {
        UInt64(clamping: try database.value("SELECT max(seq) FROM events WHERE run = ?", [run]).integer ?? 0)
    }

    func highestSeq() throws(Database.Trouble) -> UInt64 {
        let query = "SELECT max((SELECT max(seq) FROM events WHERE run = runs.id)) FROM runs"
        return UInt64(clamping: try database.value(query).integer ?? 0)
    }

    func jumps(of run: Database.Value) throws(Database.Trouble) -> Jumps {
        let rows = try database.rows("SELECT seq, count FROM jumps WHERE run = ? ORDER BY seq", [run])
        return Jumps(
            rows.map {
                Jumps.Mark(seq: UInt64(clamping: $0[0].integer ?? 0), count: UInt64(clamping: $0[1].integer ?? 0))
            })
    }

    /// It may be an event of a later run, which then names the acceptance's instance.
    func hasFinished(instance: String, of seq: UInt64) throws(Database.Trouble) -> Bool {
        try database.value(
            """
            SELECT 1 FROM events JOIN runs ON runs.id = run
            WHERE (run, seq) > (ifnull((SELECT id FROM runs WHERE instance = ?1), 0), ?2) AND event = 'finished'
              AND CASE WHEN json_valid(json) THEN json_extract(json, '$.of') = ?2
                AND ifnull(json_extract(json, '$.instance'), instance) = ?1 END LIMIT 1
            """, [.text(instance), .init(seq)]) != .null
    }

    /// From the subscription's `instance` and `since` up to `end`, the newest that fit. Nil for an unknown instance.
    func events(for wanted: Subscription, upTo end: (instance: String, seq: UInt64, count: UInt64), bytes limit: Int)
        throws(Database.Trouble) -> PastEvents?
    {
        let first = try database.value("SELECT id FROM runs WHERE instance = ?", [.init(wanted.instance)])
        guard first != .null else { return nil }
        let bounds: [Database.Value] = [first, .init(wanted.since ?? 0), .text(end.instance)]
        var all = end.count
        for run in try database.rows("SELECT id FROM runs WHERE id >= ? AND instance != ?", [first, bounds[2]]).joined()
        {
            all &+= try jumps(of: run).count(after: run == first ? wanted.since ?? 0 : 0, upTo: lastSeq(of: run))
        }
        var lines = [[UInt8]]()
        var room = limit
        var seen = UInt64(0)
        try database.run(
            """
            SELECT event, button, json, instance, instr(json, '"instance":') FROM events CROSS JOIN runs ON runs.id = run
            WHERE (run, seq) > (?1, ?2) AND seq NOT NULL AND (instance != ?3 OR seq <= ?4) ORDER BY run DESC, seq DESC
            """, bounds + [.init(end.seq)]
        ) { row in
            if wanted.wants(kind: row[0].text ?? "", button: row[1].text), let json = row[2].text {
                var marks = EventMessage(kind: nil, seq: nil, time: nil, button: nil)
                marks.resent = true
                marks.instance = row[4].integer == 0 ? row[3].text : nil
                let line = Array((marks.jsonText(joining: json) + "\n").utf8)
                room -= line.count
                guard room >= 0 else { return false }
                lines.append(line)
            }
            seen += 1
            return seen < HistoryLookup.searchLimit
        }
        return PastEvents(lines: lines.reversed(), missed: all - min(seen, all))
    }
}
