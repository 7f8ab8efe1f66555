import GuardModel
import Host
import Support

/// Reads a period of a state folder's history, with or without a daemon.
final class PastEvents {
    private static let pageLength: Int = 1000
    /// Up to this many rows are found by their time and sorted, so that rows stored between them cost nothing.
    private static let mostSorted: Int64 = 10000

    let period: Period
    let folder: String
    private let store: ReadOnlyStore
    private let count: Int64
    /// It is that of the period's rows when it was opened. What the daemon adds meanwhile is left out.
    /// It is nil where damage hides them.
    private let ids: (first: Int64, last: Int64)?
    private var hasToldOfDamage: Bool = false

    init(folder: String, period: Period) throws(Failure) {
        store = try ReadOnlyStore(path: folder + "/history.db")
        self.period = period
        self.folder = folder
        let extent = try store.undamagedRows(
            "SELECT count(*), min(id), max(id) FROM events WHERE time BETWEEN ? AND ?",
            [.integer(period.start.microseconds), .integer(period.end.microseconds)])?[0]
        count = extent?[0].integer ?? 0
        ids = extent.map { ($0[1].integer ?? 0, $0[2].integer ?? 0) }
    }

    var files: [String] { store.files }

    /// In the order in which they were stored, whatever the clock did. As in `watch`, events of no button always come.
    ///
    /// Each page is a read of its own: an open one would keep the daemon's log growing for as long as a pager waits.
    func forEachPage(
        of buttons: [String] = [], fields: [StoredField] = StoredField.shown, printing: Bool = false,
        _ take: ([PastEvent]) throws(Failure) -> Void
    ) throws(Failure) {
        let progress = Progress(total: count, besideOutput: printing)
        // A unary plus keeps SQLite from choosing that column's index.
        let (id, time) = count <= PastEvents.mostSorted ? ("+e.id", "e.time") : ("e.id", "+e.time")
        let marks = buttons.map { _ in "?" }.joined(separator: ", ")
        let extracts = fields.map { ", " + $0.extraction }.joined()
        let source = """
            FROM events AS e LEFT JOIN runs ON runs.id = e.run
            WHERE \(id) BETWEEN ? AND ? AND \(time) BETWEEN ? AND ?
            \(buttons.isEmpty ? "" : "AND (+e.button IS NULL OR +e.button IN (\(marks)))")
            ORDER BY \(id) LIMIT \(PastEvents.pageLength)
            """
        guard let ids else { return try salvage(from: 0, of: buttons, take) }
        var next = ids.first
        while true {
            let bounds = [next, ids.last, period.start.microseconds, period.end.microseconds]
            let values = bounds.map(Database.Value.integer) + buttons.map(Database.Value.text)
            // One row that is no JSON fails the whole extraction.
            let extracted = try store.undamagedRows("SELECT \(PastEvent.columns)\(extracts) \(source)", values)
            let page =
                if let extracted { extracted } else {
                    try store.undamagedRows("SELECT \(PastEvent.columns) \(source)", values)
                }
            guard let page else {
                return try salvage(from: next, of: buttons, take)
            }
            try take(page.map { PastEvent($0, extracted: extracted == nil ? [] : fields) })
            progress.advance(by: page.count)
            guard page.count == PastEvents.pageLength, let last = page.last?[6].integer, last < ids.last else {
                return
            }
            next = last + 1
        }
    }

    func forEach(fields: [StoredField] = StoredField.shown, _ take: (PastEvent) -> Void) throws(Failure) {
        try forEachPage(fields: fields) { $0.forEach(take) }
    }

    /// The last scene that was announced before the period.
    func openingScene() throws(Failure) -> String? {
        let query = """
            SELECT \(PastEvent.columns) FROM events AS e LEFT JOIN runs ON runs.id = e.run
            WHERE e.id < ? AND e.event = 'scene' ORDER BY e.id DESC LIMIT 1
            """
        return try store.undamagedRows(query, [.integer(ids?.first ?? 0)])?.first.flatMap {
            PastEvent($0).message.scene
        }
    }

    /// Says that the period has no such thing, and what the history covers.
    func remarkOnNo(_ things: String) throws(Failure) {
        let ends = try store.rows("SELECT (SELECT min(time) FROM events), (SELECT max(time) FROM events)")[0]
            .compactMap(\.integer).map { LocalTime(Moment(microseconds: $0)).text() }
        let extent = ends.isEmpty ? "is empty" : "runs from " + ends.joined(separator: " to ")
        Output.remark("no \(things)\(period.phrase); the history \(extent)")
    }

    private func salvage(from first: Int64, of buttons: [String], _ take: ([PastEvent]) throws(Failure) -> Void)
        throws(Failure)
    {
        if !hasToldOfDamage {
            Output.remark(
                "warning: \(store.files[0]) is damaged, and the rows that cannot be read are left out".printable)
        }
        hasToldOfDamage = true
        var scan = HistoryScan(store.database, from: first)
        while let page = scan.nextPage() {
            try take(
                page.map { PastEvent($0) }.filter { event in
                    period.start <= event.time && event.time <= period.end
                        && (buttons.isEmpty || event.button.map(buttons.contains) ?? true)
                })
        }
    }
}
