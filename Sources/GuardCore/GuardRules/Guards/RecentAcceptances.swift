import GuardModel

/// The sliding window of `limit: N/WINDOW`. It keeps when they were, so they still count under a changed limit.
///
///     limit: 2/10s   x   x   x       x   x
///     accepted       x   x           x
///     blocked            [-----------)[---)
struct RecentAcceptances {
    /// They come oldest first.
    private(set) var times: ArraySlice<Moment> = []

    mutating func add(at now: Moment, limit: ActionSettings.Limit?) {
        guard let limit, let window = limit.window else { return }
        times = times.drop { $0 + window <= now }.suffix(limit.count - 1)
        times.append(now)
    }

    mutating func forgetLast() { times = times.dropLast() }

    /// So that a longer window does not bring back what had left the shorter one.
    mutating func forgetExpired(at now: Moment, window: Interval) { times = times.drop { $0 + window <= now } }

    /// When a full window next has room.
    func fullUntil(count: Int, window: Interval) -> Moment? {
        times.count >= count ? times.suffix(count).first.map { $0 + window } : nil
    }

    func count(at now: Moment, window: Interval) -> Int { times.drop { $0 + window <= now }.count }
}
