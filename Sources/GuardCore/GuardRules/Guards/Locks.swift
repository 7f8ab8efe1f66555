import GuardModel

/// What `lock` requests have asked for. Each lock stands once, under its scope, and whether a button is locked is
/// worked out from that.
final class Locks {
    private struct Lock {
        /// It is nil once the client that set a timed lock has gone.
        var client: ClientID?
        /// It is nil lasts as long as the client.
        let end: Moment?
        /// The buttons within its scope that have been unlocked since.
        var exempt: Set<String> = []

        /// Whether it holds wherever and whenever the other does.
        func covers(_ other: Lock) -> Bool {
            guard client == other.client, exempt.isSubset(of: other.exempt) else { return false }
            guard let end, let otherEnd = other.end else { return end == other.end }
            return end >= otherEnd
        }
    }

    var isLearning: Bool = false
    private let timers: Timers
    private let buttons: Buttons
    private let saves: Saves
    private var locks: [Scope: [Lock]] = [:]
    /// Until then some lock may hold, so that a press need not look at other times.
    private var horizon: Moment = .longAgo

    init(_ shared: SharedOwners) {
        timers = shared.timers
        buttons = shared.buttons
        saves = shared.saves
    }

    var timed: [SavedLock] {
        locks.flatMap { scope, list in
            list.filter(isRunning).compactMap { lock in
                lock.end.map { SavedLock(scope: scope, end: $0, exempt: lock.exempt) }
            }
        }
    }

    /// `never` while a connected client holds a lock on its button.
    func end(on action: ActionID) -> Moment {
        if isLearning && buttons[buttons[action].button].actions.contains(where: { buttons[$0].hasWork }) {
            return .never
        }
        return timers.now < horizon ? end(on: buttons[action].button) : .longAgo
    }

    @inline(never)
    private func end(on button: ButtonID) -> Moment {
        var latest = Moment.longAgo
        let name = buttons[button].settings.name
        func consider(_ scope: Scope) {
            for lock in locks[scope] ?? [] where !lock.exempt.contains(name) {
                latest = max(latest, lock.end ?? .never)
            }
        }
        consider(.all)
        consider(.button(name))
        if let group = buttons[button].settings.group { consider(.group(group)) }
        return latest
    }

    func hasUntimed(of client: ClientID) -> Bool {
        locks.values.joined().contains { $0.client == client && $0.end == nil }
    }

    func add(_ scope: Scope, for duration: Interval?, client: ClientID) throws(Refusal) {
        let lock = Lock(client: client, end: duration.map { timers.now + $0 })
        defer { tidy() }
        // Locking again what was partly unlocked mends that lock, and is no further one.
        let others = (locks[scope] ?? []).filter { $0.exempt.isEmpty || !lock.covers($0) }
        let held = locks.reduce(0) { total, entry in
            total + (entry.key == scope ? others : entry.value).count { $0.client == client && isRunning($0) }
        }
        guard held < Limits.locksPerClient else { throw .tooManyLocks }
        locks[scope] = others + [lock]
        if duration != nil { saves.noteLastingChange(.sync) }
    }

    func restore(_ saved: SavedLock) {
        let end = min(saved.end, timers.now + Limits.longestInterval)
        locks[saved.scope, default: []].append(Lock(end: end, exempt: saved.exempt))
        tidy()
    }

    func adopt(_ succession: Succession) {
        let former = locks
        locks = [:]
        for (scope, list) in former {
            locks[succession.scope(scope), default: []] += list.map {
                Lock(client: $0.client, end: $0.end, exempt: Set($0.exempt.map(succession.button)))
            }
        }
    }

    /// A lock that reaches beyond the scope goes on for its other buttons.
    func lift(from lifted: Scope, timedOnly: Bool) {
        if !timed.isEmpty { saves.noteLastingChange(.sync) }
        let names = Set(self.names(in: lifted))
        for (scope, list) in locks {
            let reached = scope == lifted || lifted == .all ? [] : self.names(in: scope)
            let freed = reached.filter(names.contains)
            guard scope == lifted || lifted == .all || !freed.isEmpty else { continue }
            locks[scope] = list.compactMap { lock in
                guard !timedOnly || lock.end != nil else { return lock }
                var rest = lock
                rest.exempt.formUnion(freed)
                return reached.allSatisfy(rest.exempt.contains) ? nil : rest
            }
        }
        tidy()
    }

    /// True if the client had any. Its timed locks stay, unless others cover them, so that they cannot pile up.
    func clientLeft(_ client: ClientID) -> Bool {
        let own = locks.filter { $0.value.contains { $0.client == client } }
        for (scope, list) in own {
            var kept = list.filter { $0.client != client }
            for var orphan in list where orphan.client == client && orphan.end != nil {
                orphan.client = nil
                if !kept.contains(where: { $0.covers(orphan) }) { kept = kept.filter { !orphan.covers($0) } + [orphan] }
            }
            locks[scope] = kept
        }
        if !own.isEmpty { tidy() }
        return !own.isEmpty
    }

    private func names(in scope: Scope) -> [String] {
        (buttons.buttons(in: scope) ?? []).map { buttons[$0].settings.name }
    }

    private func isRunning(_ lock: Lock) -> Bool { lock.end.map { timers.now < $0 } ?? true }

    private func tidy() {
        horizon = .longAgo
        for (scope, list) in locks {
            if list.isEmpty || !list.allSatisfy(isRunning) {
                let running = list.filter(isRunning)
                locks[scope] = running.isEmpty ? nil : running
            }
            for lock in list { horizon = max(horizon, lock.end ?? .never) }
        }
    }
}
