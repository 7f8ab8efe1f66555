import GuardModel

/// The sliding window of `limit: N/WINDOW`.
///
///     limit: 2/10s   x   x   x       x   x
///     accepted       x   x           x
///     blocked            [-----------)[---)
struct RecentAcceptances {
    /// When each acceptance leaves the window, soonest first.
    private var expiries: ArraySlice<Moment> = []

    mutating func add(at now: Moment, limit: ActionSettings.Limit?) {
        guard let limit, let window = limit.window else { return }
        expiries = expiries.drop { $0 <= now }.suffix(limit.count - 1)
        expiries.append(now + window)
    }

    /// When a full window next has room.
    func fullUntil(limit: ActionSettings.Limit?) -> Moment? {
        guard let limit, expiries.count >= limit.count else { return nil }
        return expiries.first
    }

    func count(at now: Moment) -> Int { expiries.drop { $0 <= now }.count }
}
