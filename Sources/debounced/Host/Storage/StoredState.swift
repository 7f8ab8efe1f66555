import Formats
import GuardModel
import Support

/// Names an acceptance, or any other event, across restarts.
package struct EventID: Hashable, Sendable {
    package let instance: String
    package let seq: UInt64

    package init(instance: String, seq: UInt64) {
        self.instance = instance
        self.seq = seq
    }
}

/// All that `state.db` holds, and its rows.
package struct StoredState: Sendable {
    private typealias Value = Database.Value

    package var state: SavedState = SavedState()
    /// The commands that run.
    package var processes: [EventID: ProcessIdentity] = [:]
    /// The events of durable actions, as JSON, until the history has them.
    package var events: [EventID: String] = [:]
    /// No event has had a higher `seq`. Earlier releases did not store it.
    package var lastSeq: UInt64?
    /// The `state.json` that has been taken over.
    var imported: String?
    /// Rows that made no sense.
    private(set) var unreadable: Int = 0

    // These two are needed only while the rows are read.
    private var overrides: Set<String> = []
    private var outlines: [(position: Int, outline: ButtonOutline)] = []

    /// The stored moments become this boot's.
    init(_ contents: StateTables.Contents) {
        let clock = contents.clock.map { Columns(row: $0, shift: .zero) }
        var shift = Interval.zero
        if let monotonic = clock?.moment(1), let wall = clock?.moment(2) {
            shift = ClockReading(boot: clock?.text(0), monotonic: monotonic, wall: wall).shift(to: .now)
        }
        for (table, own) in contents.rows {
            for row in own where read(Columns(row: row, shift: shift), of: table) == nil { unreadable += 1 }
        }
        state.enabled.formUnion(overrides.intersection(state.disabled))
        state.outlines = outlines.sorted { $0.position < $1.position }.map(\.outline)
        outlines = []
        func order(_ work: SavedWork) -> (Moment, UInt64) { (work.started ?? .never, work.acceptance.seq) }
        state.work.sort { order($0) < order($1) }
        // Their ends were not synced, so they may be long over.
        let queues = Set(state.work.filter { $0.started == nil }.map(\.acceptance.verdict?.button))
        if !ClockReading.isThisBoot(clock?.text(0)) {
            state.work.removeAll { $0.endsWithBoot && !queues.contains($0.acceptance.verdict?.button) }
        }
    }

    /// The highest `seq` that any of its rows names.
    package var highestSeq: UInt64 { (events.keys.map(\.seq) + state.work.map(\.acceptance.seq)).max() ?? 0 }

    /// False for rows that only tell of plain commands, which no power cut leaves running. They are not worth a sync.
    static func outlastsBoot(_ rows: StateTables.Rows) -> Bool {
        rows.keys.contains { $0 != .processes && $0 != .work }
            || rows[.work]?.contains { work(Columns(row: $0, shift: .zero), instance: "")?.endsWithBoot != true }
                == true
    }

    static func rows(of outlines: [ButtonOutline]) -> Set<StateTables.Row> {
        Set(
            outlines.enumerated().map { position, outline in
                let actions = outline.actions.map {
                    StoredAction(
                        action: $0.name, gesture: $0.gesture.rawValue, enabled: $0.isEnabled, rationed: $0.isRationed)
                }
                return [
                    Value(outline.name), Value(position), Value(outline.inputs), Value(outline.scenes.jsonText),
                    Value(outline.group), Value(actions.jsonText),
                ]
            })
    }

    /// Work with no run of its own is that of `instance`.
    static func row(of work: SavedWork, instance: String, wallOffset: Interval) -> StateTables.Row {
        let accepted = DatedEvent(work.acceptance, wallOffset: work.run.map(\.wallOffset) ?? wallOffset)
        let ack: Value =
            switch work.ack {
            case .within(let limit): Value(limit.microseconds)
            case .forever: Value("forever")
            case .gone(let limit, let area): Value(StoredWait(within: limit, area: area).jsonText)
            case nil: .null
            }
        return [
            Value(work.run?.instance ?? instance), Value(work.acceptance.seq), Value(accepted.message.jsonText),
            Value(work.action),
            Value(work.group), Value(work.isDurable), Value(work.started), Value(work.hasCommand), ack,
            Value(work.outcome.rawValue), Value(work.exit),
        ]
    }

    /// All its rows but those of the outlines and the work.
    var otherRows: StateTables.Rows {
        var rows: StateTables.Rows = [:]
        func add(_ table: StateTables.Table, _ row: Value...) { rows[table, default: []].insert(row) }
        for button in state.enabled.union(state.disabled) {
            add(.enabled, Value(button), Value(!state.disabled.contains(button)))
        }
        for button in state.enabled.intersection(state.disabled) { add(.overrides, Value(button)) }
        for group in state.disabledGroups { add(.disabledGroups, Value(group)) }
        if let lastSeq { add(.sequence, Value("seq"), Value(lastSeq)) }
        for one in state.acceptances {
            add(
                .acceptances, Value(one.button), Value(one.action), Value(one.place.text), Value(one.time),
                Value(one.isRepeat))
        }
        for (button, uses) in state.uses {
            for (action, count) in uses { add(.uses, Value(button), Value(action), Value(count)) }
        }
        if let scene = state.scene { add(.scene, Value(scene), Value(ClockReading.thisBoot)) }
        var copies: [StateTables.Row: Int] = [:]
        for timer in state.timers {
            let key =
                [timer.button, timer.action, timer.kind.rawValue, timer.place.text].map { Value($0) } + [
                    Value(timer.end)
                ]
            // A limit can hold several acceptances of one moment.
            copies[key, default: 0] += 1
            rows[.timers, default: []].insert(key + [Value(copies[key]), Value(timer.length.microseconds)])
        }
        for lock in state.locks {
            let (kind, name) = lock.scope.words
            add(.locks, Value(kind), Value(name), Value(lock.end), Value(lock.exempt.sorted().jsonText))
        }
        for owed in state.releases { add(.releases, Value(owed.button), Value(owed.action), Value(owed.device ?? "")) }
        for (id, process) in processes {
            add(
                .processes, Value(id.instance), Value(id.seq), Value(process.pid), Value(process.born),
                Value(ClockReading.thisBoot))
        }
        for (id, json) in events { add(.events, Value(id.instance), Value(id.seq), Value(json)) }
        if let imported { add(.imported, Value(imported)) }
        return rows
    }

    /// It returns nil for a row that makes no sense.
    private mutating func read(_ row: Columns, of table: StateTables.Table) -> Void? {
        guard let first = row.text(0) else { return nil }
        let id = row.number(1, as: UInt64.self).map { EventID(instance: first, seq: $0) }
        switch table {
        case .enabled:
            guard let isEnabled = row.flag(1) else { return nil }
            if isEnabled { state.enabled.insert(first) } else { state.disabled.insert(first) }
        case .overrides: overrides.insert(first)
        case .disabledGroups: state.disabledGroups.insert(first)
        case .sequence: return id.map { lastSeq = $0.seq }
        case .buttons: return StoredState.outline(row, name: first).map { outlines.append($0) }
        case .acceptances:
            guard let action = row.text(1), let place = row.text(2).flatMap(SavedTimer.Place.init(text:)),
                let time = row.moment(3), let isRepeat = row.flag(4)
            else { return nil }
            state.acceptances.append(
                SavedAcceptance(button: first, action: action, place: place, time: time, isRepeat: isRepeat))
        case .uses:
            guard let action = row.text(1), let count = row.number(2, as: Int.self), count >= 0 else { return nil }
            state.uses[first, default: [:]][action] = count
        case .scene: if ClockReading.isThisBoot(row.text(1)) { state.scene = first }
        case .timers:
            guard let action = row.text(1), let kind = row.text(2).flatMap(SavedTimer.Kind.init(rawValue:)),
                let place = row.text(3).flatMap(SavedTimer.Place.init(text:)), let end = row.moment(4),
                let length = row.length(6)
            else { return nil }
            state.timers.append(
                SavedTimer(button: first, action: action, kind: kind, place: place, end: end, length: length))
        case .locks:
            guard let name = row.text(1), let end = row.moment(2), let exempt: Set<String> = row.json(3),
                let scope = [Scope.all, .group(name), .button(name)].first(where: { $0.words.kind == first })
            else { return nil }
            state.locks.append(SavedLock(scope: scope, end: end, exempt: exempt))
        case .releases:
            guard let action = row.text(1), let device = row.text(2) else { return nil }
            state.releases.insert(OwedRelease(button: first, action: action, device: device.isEmpty ? nil : device))
        case .work: return StoredState.work(row, instance: first).map { state.work.append($0) }
        case .processes:
            guard let id, let pid = row.number(2, as: Int32.self), let born = row.number(3, as: UInt64.self) else {
                return nil
            }
            if ClockReading.isThisBoot(row.text(4)) { processes[id] = ProcessIdentity(pid: pid, born: born) }
        case .events: return id.map { events[$0] = row.text(2) }
        case .imported: imported = first
        }
        return ()
    }

    private static func outline(_ row: Columns, name: String) -> (Int, ButtonOutline)? {
        guard let position = row.number(1, as: Int.self), let scenes: [String] = row.json(3),
            let list: [StoredAction] = row.json(5)
        else { return nil }
        let actions = list.compactMap { stored in
            GestureKind(rawValue: stored.gesture).map {
                ButtonOutline.Action(
                    name: stored.action, gesture: $0, isEnabled: stored.enabled, isRationed: stored.rationed)
            }
        }
        let outline = ButtonOutline(
            name: name, inputs: row.text(2), scenes: scenes, group: row.text(4), actions: actions)
        return (position, outline)
    }

    private static func work(_ row: Columns, instance: String) -> SavedWork? {
        guard let accepted = (row.json(2) as EventMessage?)?.dated, let action = row.text(3),
            let isDurable = row.flag(5), let hasCommand = row.flag(7),
            let outcome = row.text(9).flatMap(FinishedWork.Outcome.init(rawValue:))
        else { return nil }
        var work = SavedWork(acceptance: accepted.event, action: action)
        work.run = EarlierRun(instance: instance, wallOffset: accepted.wallTime.map { $0 - accepted.event.time })
        work.group = row.text(4)
        work.isDurable = isDurable
        work.started = row.moment(6)
        work.hasCommand = hasCommand
        work.ack = row.text(8) == nil ? row.length(8).map { .within($0) } : .forever
        if let wait: StoredWait = row.json(8) { work.ack = .gone(within: wait.within, from: wait.area) }
        work.outcome = outcome
        work.exit = row.number(10, as: Int.self)
        return work
    }
}

private struct StoredWait: Codable {
    let within: Interval
    let area: Rectangle?
}

private struct StoredAction: Codable {
    let action: String
    let gesture: String
    let enabled: Bool
    let rationed: Bool
}

/// One row, which a person may have edited.
private struct Columns {
    let row: StateTables.Row
    let shift: Interval

    func text(_ index: Int) -> String? { row.dropFirst(index).first?.text }
    func flag(_ index: Int) -> Bool? { number(index, as: Int64.self).map { $0 != 0 } }
    func moment(_ index: Int) -> Moment? { number(index, as: Int64.self).map { Moment(microseconds: $0) + shift } }
    func json<Value: Decodable>(_ index: Int) -> Value? { text(index).flatMap { try? Value(json: $0.utf8) } }

    func length(_ index: Int) -> Interval? {
        number(index, as: Int64.self).map { min(Interval(microseconds: max($0, 0)), Limits.longestInterval) }
    }

    func number<Number: BinaryInteger>(_ index: Int, as type: Number.Type) -> Number? {
        row.dropFirst(index).first?.integer.flatMap { Number(exactly: $0) }
    }
}

extension SavedWork {
    fileprivate var endsWithBoot: Bool { !isDurable && ack == nil && started != nil }
}

extension Database.Value {
    init(_ moment: Moment?) { self.init(moment?.microseconds) }
}

extension Scope {
    fileprivate var words: (kind: String, name: String) {
        switch self {
        case .button(let name): ("button", name)
        case .group(let name): ("group", name)
        case .all: ("all", "")
        }
    }
}

extension SavedTimer.Place {
    fileprivate var text: String {
        switch self {
        case .whole: ""
        case .key(.key(let code)): "key \(code)"
        // `any` takes no other kind.
        case .key: ""
        case .code(let digest): "code \(digest)"
        case .spot(let point): "spot \(point.fractions.x) \(point.fractions.y)"
        }
    }

    fileprivate init?(text: String) {
        let words = text.split(separator: " ")
        if words.isEmpty {
            self = .whole
        } else if words.count == 2, words[0] == "key", let code = UInt16(words[1]) {
            self = .key(.key(code))
        } else if words.count == 2, words[0] == "code", let digest = UInt64(words[1]) {
            self = .code(digest)
        } else if words.count == 3, words[0] == "spot", let x = Double(words[1]), let y = Double(words[2]) {
            self = .spot(Point(x: x, y: y))
        } else {
            return nil
        }
    }
}
