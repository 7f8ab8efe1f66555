package typealias ClientID = UInt64

/// The buttons that a request is about.
package enum Scope: Hashable, Sendable {
    case button(String)
    case group(String)
    case all
}

/// What `lock` requests have asked for. Each button keeps a digest of these, in a `ButtonLock`.
struct Locks {
    struct Lock {
        let scope: Scope
        /// Nil once the client that set a timed lock has gone.
        var client: ClientID?
        /// Nil lasts as long as the client.
        let end: Moment?
    }

    private(set) var all: [Lock] = []

    /// False if the client has too many already.
    mutating func add(_ lock: Lock, at now: Moment) -> Bool {
        all.removeAll { $0.end.map { $0 <= now } ?? false }
        guard all.count(where: { $0.client == lock.client }) < Limits.locksPerClient else { return false }
        all.append(lock)
        return true
    }

    mutating func remove(where isLifted: (Lock) -> Bool) { all.removeAll(where: isLifted) }

    /// True if the client had any. Its timed locks stay, one for each scope, so that they cannot pile up.
    mutating func clientLeft(_ client: ClientID) -> Bool {
        guard all.contains(where: { $0.client == client }) else { return false }
        var orphans: [Scope: Moment] = [:]
        for lock in all where lock.client == client || lock.client == nil {
            if let end = lock.end { orphans[lock.scope] = max(end, orphans[lock.scope] ?? end) }
        }
        all.removeAll { $0.client == client || $0.client == nil }
        all += orphans.map { Lock(scope: $0.key, client: nil, end: $0.value) }
        return true
    }
}

struct ButtonLock {
    var holders: Set<ClientID> = []
    var end: Moment?

    mutating func add(_ lock: Locks.Lock) {
        if let timed = lock.end {
            end = max(timed, end ?? timed)
        } else if let client = lock.client {
            holders.insert(client)
        }
    }

    func block(at now: Moment) -> Block? {
        if !holders.isEmpty { return Block(.locked) }
        return now.remaining(until: end).map { Block(.locked, remaining: $0) }
    }
}
