import Glibc
import Support

/// Reads the rows of a damaged history that can still be read, in the order in which they were stored.
package struct HistoryScan {
    private static let pageLength: Int = 1000
    /// Where the newest id is lost too, the search ends after so many ids in a row that cannot be read.
    private static let longestHole: Int64 = 100_000

    private let database: Database
    private let instances: [Database.Value: Database.Value]
    private let last: Int64?
    /// It is nil at the end.
    private var next: Int64?

    package init(_ database: Database, from first: Int64 = 0) {
        self.database = database
        var instances: [Database.Value: Database.Value] = [:]
        try? database.run("SELECT id, instance FROM runs NOT INDEXED") {
            instances.updateValue($0[1], forKey: $0[0]) == nil
        }
        self.instances = instances
        last = try? database.value("SELECT max(id) FROM events").integer
        next = first
    }

    /// Each row is its time, seq, event, button, JSON, instance and id. It returns nil at the end.
    package mutating func nextPage() -> [[Database.Value]]? {
        guard let start = next else { return nil }
        let query = "SELECT time, seq, event, button, json, run, id FROM events WHERE id >= ? ORDER BY id LIMIT ?"
        next = nil
        // Each id is sought from the top of the tree, so one that lies beyond the damage is found.
        for id in start...max(start, last ?? start + min(HistoryScan.longestHole, .max - start)) {
            var rows: [[Database.Value]] = []
            let isWhole: Void? = try? database.run(query, [.integer(id), .init(HistoryScan.pageLength)]) { row in
                guard row[6].integer ?? -1 >= rows.last?[6].integer ?? id else { return false }
                rows.append(row[..<5] + [instances[row[5]] ?? .null, row[6]])
                return true
            }
            if let found = rows.last?[6].integer, found < .max { next = found + 1 }
            if !rows.isEmpty { return rows }
            if isWhole != nil && id >= last ?? 0 { break }
        }
        return nil
    }
}
