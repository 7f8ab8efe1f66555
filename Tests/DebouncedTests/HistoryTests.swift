import Dispatch
import Glibc
import GuardModel
import Testing

@testable import Formats
@testable import Host
@testable import Support

private final class Folder {
    /// In memory, where thousands of syncs cost nothing.
    let path = "/dev/shm/debounced-\(UInt64.random(in: 0 ... .max))"

    init() throws { try Files.makeFolder(path) }

    deinit {
        for name in (try? Files.names(in: path)) ?? [] { unlink(path + "/" + name) }
        rmdir(path)
    }
}

/// A machine that stores a row each half hour, under the default `keep` of 30 days.
private final class Kiosk {
    static let hour: Int64 = 3_600_000_000
    static let day = 24 * hour
    static let firstDay: Int64 = 20_000 * day

    /// The true time, and how far the wall clock is from it.
    var time = firstDay
    var error: Int64 = 0
    private let folder: Folder
    private var bootTime = firstDay
    private var file: HistoryFile?

    init() throws { folder = try Folder() }

    private var now: HistoryClock.Now {
        .init(
            boot: "\(bootTime)", sinceBoot: Moment(microseconds: time - bootTime),
            wall: Moment(microseconds: time + error))
    }

    /// In days, of the oldest row.
    var oldestAge: Double {
        get throws {
            let stored = try file?.database.value("SELECT json_extract(json, '$.at') FROM events ORDER BY id LIMIT 1")
            return Double(time - (try #require(stored?.integer))) / Double(Kiosk.day)
        }
    }

    var hasFirstRow: Bool { get throws { try file?.database.value("SELECT min(id) FROM events") == .integer(1) } }

    func run(hours: Int) throws {
        for _ in 0..<hours * 2 {
            try press()
            time += Kiosk.hour / 2
        }
        try press()
    }

    func press() throws {
        let file =
            try file ?? HistoryFile(path: folder.path + "/h.db", instance: "\(time)", settings: .init(), now: now)
        self.file = file
        try file.store([HistoryRow("press", at: now.wall, ["at": .whole(Int64(Int(time)))])], now: now)
        while try file.purge(now: now) {}
    }

    func crash() { file = nil }

    func cutPower(hours: Int64) {
        time += hours * Kiosk.hour
        (file, bootTime) = (nil, time)
    }
}

struct HistoryPurgeTests {
    static let errors = [365 * Kiosk.day, 31 * Kiosk.day, -365 * Kiosk.day, -Kiosk.firstDay, 9000 * 365 * Kiosk.day]

    @Test func aMachineThatStaysOnKeepsExactlyThatLong() throws {
        let kiosk = try Kiosk()
        try kiosk.run(hours: 32 * 24)
        #expect((29.9...30).contains(try kiosk.oldestAge))
    }

    @Test(arguments: [2, 10], [false, true])
    func aKioskThatIsOffEachNightPurges(hours: Int, bootsIn1970: Bool) throws {
        let kiosk = try Kiosk()
        for _ in 0..<45 {
            kiosk.cutPower(hours: Int64(24 - hours))
            kiosk.error = bootsIn1970 ? -kiosk.time : 0
            try kiosk.press()
            kiosk.error = 0
            try kiosk.run(hours: hours)
        }
        #expect((29...(hours == 2 ? 36 : 32)).contains(try kiosk.oldestAge))
    }

    @Test(arguments: errors, [false, true])
    func aClockThatIsWrongForAWhilePurgesNothing(error: Int64, atBoot: Bool) throws {
        let kiosk = try Kiosk()
        for _ in 0..<3 {
            if atBoot { kiosk.cutPower(hours: 12) }
            kiosk.error = error
            try kiosk.run(hours: 3)
            kiosk.error = 0
            try kiosk.run(hours: 10)
        }
        #expect(try kiosk.hasFirstRow)
    }

    @Test func aWrongClockAfterALongSilencePurgesNothing() throws {
        let kiosk = try Kiosk()
        try kiosk.run(hours: 10)
        kiosk.time += 2 * Kiosk.day
        kiosk.error = 365 * Kiosk.day
        try kiosk.run(hours: 1)
        #expect(try kiosk.hasFirstRow)
    }

    @Test func rowsOf1970LastAsLongAsAnyOther() throws {
        let kiosk = try Kiosk()
        kiosk.error = -Kiosk.firstDay
        try kiosk.run(hours: 48)
        kiosk.error = 0
        try kiosk.run(hours: 48)
        #expect(try kiosk.hasFirstRow)
        kiosk.time += 28 * Kiosk.day
        try kiosk.press()
        #expect((29.9...30).contains(try kiosk.oldestAge))
    }

    @Test func rowsFromTheFutureDoNotStayForEver() throws {
        let kiosk = try Kiosk()
        kiosk.error = 365 * Kiosk.day
        try kiosk.run(hours: 1)
        kiosk.error = 0
        try kiosk.run(hours: 10)
        kiosk.cutPower(hours: 40 * 24)
        try kiosk.run(hours: 3)
        #expect(try kiosk.hasFirstRow)
        try kiosk.run(hours: 2)
        #expect(try !kiosk.hasFirstRow)
    }

    @Test func timeWithoutADaemonCountsWithinOneBoot() throws {
        let kiosk = try Kiosk()
        try kiosk.press()
        kiosk.crash()
        kiosk.time += 31 * Kiosk.day
        try kiosk.press()
        #expect(try kiosk.oldestAge == 0)
    }
}

struct HistoryTests {
    private let accepted = #"{"event":"accepted","seq":4,"time":"2026-03-01T09:30:00.250Z","button":"a","code":"9"}"#
    private let finished = #"{"event":"finished","seq":1,"button":"a","of":4,"instance":"one"}"#

    private func close(_ history: History) {
        let closed = DispatchSemaphore(value: 0)
        history.close(within: .seconds(600)) { closed.signal() }
        closed.wait()
    }

    @Test func eventsOfEarlierRunsAreStoredOnceAndBeforeTheStart() throws {
        let folder = try Folder()
        for instance in ["three", "four"] {
            let history = History(folder: try StateFolder(folder.path), instance: instance, settings: .init())
            let (one, two) = (EventID(instance: "one", seq: 4), EventID(instance: "two", seq: 4))
            #expect(history.finished(among: [one]).isEmpty == (instance == "three"))
            history.keep([("one", accepted + "\n"), ("two", finished), ("two", "nonsense")]) { _ in }
            #expect(history.finished(among: [one, two]) == [one] && history.highestSeq == 4)
            close(history)
        }
        let rows = try Database(reading: folder.path + "/history.db").rows(
            "SELECT event, time, json FROM events ORDER BY id")
        #expect(rows.map { $0[0].text } == ["accepted", "finished", "start", "stop", "start", "stop"])
        #expect(rows[0][2].text?.contains("code") == false)
        #expect(rows[0][1] == .integer(1_772_357_400_250_000))
    }

    @Test func itSaysHowFarItHasStored() throws {
        let folder = try Folder()
        let history = History(folder: try StateFolder(folder.path), instance: "one", settings: .init())
        let stored = Locked<[UInt64]>([])
        history.keep([("earlier", accepted)]) { seq in stored.with { $0.append(seq) } }
        #expect(history.finished(among: [EventID(instance: "earlier", seq: 4)]).isEmpty)
        for seq: UInt64 in 1...2 {
            history.add(DatedEvent(Event(seq: seq, time: Clock.now, body: .scene("a")), wallOffset: .zero))
        }
        close(history)
        #expect(stored.with { $0 } == [0, 2])
        #expect(history.health == .init(state: .ok, isLost: false, message: nil))
    }

    @Test func itsHealthTellsOffFromFailingFromLost() throws {
        let folder = try Folder()
        try Files.replace(folder.path + "/history.db", with: Array(repeating: 7, count: 999))
        let histories = try [("/dev/null/state", nil), ("/dev/null/state", HistorySettings()), (folder.path, .init())]
            .map {
                History(folder: try StateFolder($0), instance: "a", settings: $1)
            }
        histories.forEach(close)
        #expect(histories.map(\.health.state) == [.off, .failing, .ok])
        #expect(histories.map(\.health.isLost) == [false, false, true])
    }

    @Test(arguments: 0..<50 as Range<UInt64>) func jumpsCountOnlyTheEventsThatExisted(seed: UInt64) {
        var (jumps, seqs) = (Jumps(), [UInt64]())
        for step in 0..<UInt64(40) {
            seqs.append((seqs.last ?? 0) + ((seed &* 2_654_435_761 >> (step % 24)) % 4 == 0 ? 7 : 1))
            _ = jumps.note(seqs[seqs.count - 1])
        }
        for start in 0...seqs[39] {
            #expect(jumps.count(after: start, upTo: seqs[39]) == UInt64(seqs.count { $0 > start }))
        }
    }

    @Test(arguments: [("64MB", 64_000_000), ("1.5 gb", 1_500_000_000), ("2MiB", 2 << 20), ("500k", 500_000)])
    func sizes(text: String, bytes: Int64) throws {
        #expect(try load("history: {size: \(text), keep: 3650d}").history?.size == bytes)
    }
}
