import Formats
import GuardModel
import Support

/// What waits to be written to the history. It is bounded, and an entry stays until it is on disk.
struct HistoryInbox {
    enum Entry {
        case event(DatedEvent, settings: HistorySettings, jump: Jumps.Mark?)
        case row(HistoryRow)
        /// What it says depends on the file.
        case start(Moment)
    }

    private static let capacity: Int = 8192
    /// The last places are for acceptances and their outcomes.
    private static let reserved: Int = 2048

    private(set) var entries: ArraySlice<Entry> = [.start(Clock.wall)]
    /// It counts those of this run.
    private(set) var dropped: Int = 0
    private var droppedUnnoted: Int = 0

    mutating func add(_ entry: Entry, isVital: Bool) {
        guard entries.count < HistoryInbox.capacity - (isVital ? 0 : HistoryInbox.reserved) else {
            dropped += 1
            droppedUnnoted += 1
            return
        }
        entries.append(entry)
    }

    /// Not while entries are being written.
    mutating func putFirst(_ rows: [HistoryRow]) { entries.insert(contentsOf: rows.map(Entry.row), at: 0) }

    mutating func end() {
        noteDropped()
        entries.append(.row(HistoryRow("stop")))
    }

    mutating func removeStored(_ count: Int) {
        entries = count < entries.count ? entries.dropFirst(count) : []
        if entries.count < HistoryInbox.reserved { noteDropped() }
    }

    private mutating func noteDropped() {
        guard droppedUnnoted > 0 else { return }
        entries.append(.row(HistoryRow("dropped", ["count": .whole(Int64(droppedUnnoted))])))
        droppedUnnoted = 0
    }
}
