import GuardModel

/// Turns a state into rows. It keeps those that are costly to make, since each press saves the whole state.
struct RowCache {
    private let instance: String
    private var outlines: [ButtonOutline] = []
    private var outlineRows: Set<StateTables.Row> = []
    /// They are kept by the `seq` of their acceptance.
    private var workRows: [UInt64: (work: SavedWork, row: StateTables.Row)] = [:]

    init(instance: String) { self.instance = instance }

    mutating func rows(of stored: StoredState, wallOffset: Interval) -> StateTables.Rows {
        if outlines != stored.state.outlines {
            outlines = stored.state.outlines
            outlineRows = StoredState.rows(of: outlines)
        }
        var rows = stored.otherRows
        rows[.buttons] = outlineRows.isEmpty ? nil : outlineRows
        let known = workRows
        workRows = [:]
        for work in stored.state.work {
            let kept = known[work.acceptance.seq].flatMap { $0.work == work ? $0.row : nil }
            let row = kept ?? StoredState.row(of: work, instance: instance, wallOffset: wallOffset)
            workRows[work.acceptance.seq] = (work, row)
            rows[.work, default: []].insert(row)
        }
        return rows
    }
}
