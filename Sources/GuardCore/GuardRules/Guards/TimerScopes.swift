import GuardModel

/// The gestures of a button that share their timers.
enum TimerScope: Comparable {
    case shared
    /// One key of `any`, or one code.
    case key(Key)
    /// One spot of `anywhere`.
    case spot(UInt64)

    var key: Key? { if case .key(let key) = self { key } else { nil } }
}

/// One action's `cooldown` and `quiet` in one scope.
///
///     gestures   x  x  x      x  x
///     cooldown   [--------)   [--------)     from each acceptance
///     quiet      [--[--[---)  [--[---)       from each gesture
struct GuardTimers {
    fileprivate(set) var cooldownEnd: Moment = .longAgo
    fileprivate(set) var quietEnd: Moment = .longAgo

    fileprivate var end: Moment { max(cooldownEnd, quietEnd) }
}

extension Moment {
    /// Moves the end of a running timer whose setting has changed, so that it still counts from its start.
    mutating func follow(from old: Interval, to new: Interval, now: Moment) {
        if self > now { self = self + ((.zero + new) - (.zero + old)) }
    }
}

/// Says which scope a press is in, and keeps each scope's timers.
final class TimerScopes {
    private struct Scoped {
        let action: ActionID
        let scope: TimerScope
        var timers: GuardTimers = GuardTimers()
    }

    private struct Spot {
        struct Place {
            let point: Point
            /// It is nil after a restart, when devices have new ids.
            let device: DeviceID?
            let press: PressID
            /// No earlier contact's timers run here.
            let isFirst: Bool
            var control: ControlMark?
        }

        let scope: TimerScope
        let button: ButtonID
        /// It is nil until a contact is accepted or waits there.
        var place: Place?
        /// When its last timer runs out.
        var end: Moment = .longAgo
        var lastLanding: Moment = .longAgo
        /// The gestures and tap runs that wait there.
        var holds: Int = 0
    }

    /// Beyond this a button's oldest spots are forgotten, so that a tiny `radius` cannot make each tap slower.
    private static let spotLimit: Int = 1024

    private let clock: Timers
    private let buttons: Buttons
    private let codes: ScannedCodes
    /// They are listed by action.
    private var shared: Buffer<GuardTimers> = Buffer()
    /// Of keys and spots, while they run.
    private var scoped: Buffer<Scoped> = Buffer()
    private var spots: Buffer<Spot> = Buffer()
    private var lastSpot: UInt64 = 0

    init(_ shared: SharedOwners) {
        clock = shared.timers
        buttons = shared.buttons
        codes = shared.codes
    }

    var holdCount: Int { spots.array.reduce(0) { $0 + $1.holds } }

    /// A contact that is near no running spot gets a fresh scope.
    func scope(of press: Press, on button: ButtonID) -> TimerScope {
        guard press.isWildcard else { return .shared }
        if let key = press.key { return .key(key) }
        var nearest: TimerScope?
        var least = Int64.max
        for index in spots.indices where spots[index].button == button && isRunning(spots[index]) && !press.isTyping {
            guard let distance = distance(of: press, from: spots[index]), distance < least else { continue }
            nearest = spots[index].scope
            least = distance
        }
        if let nearest { return nearest }
        lastSpot += 1
        return .spot(lastSpot)
    }

    /// None run without a scope.
    func timers(of action: ActionID, in scope: TimerScope?) -> GuardTimers {
        guard let scope else { return GuardTimers() }
        if case .shared = scope { return shared[action] }
        return index(of: action, in: scope).map { scoped[$0].timers } ?? GuardTimers()
    }

    /// A rejection leaves the cooldown as it is.
    func gestureWasJudged(_ gesture: Gesture, by action: ActionID, _ obstacle: Obstacle?, at moment: Moment) {
        restartTimers(of: action, after: gesture, obstacle, from: moment, forAtMost: Limits.longestInterval)
        if let spot = spot(for: gesture), takesSpot(action, obstacle) { place(spot, at: gesture.press) }
    }

    /// It returns false if that changes nothing. A spot that has run out comes back.
    func prolongTimers(of action: ActionID, after gesture: Gesture, _ obstacle: Obstacle?, by length: Interval) -> Bool
    {
        let before = timers(of: action, in: gesture.scope)
        restartTimers(of: action, after: gesture, obstacle, from: clock.now, forAtMost: length)
        if let spot = spot(for: gesture), spots[spot].place == nil, takesSpot(action, obstacle) {
            place(spot, at: gesture.press)
        }
        let after = timers(of: action, in: gesture.scope)
        return after.cooldownEnd > max(before.cooldownEnd, clock.now)
            || after.quietEnd > max(before.quietEnd, clock.now)
    }

    /// A spot lasts while something waits there.
    func hold(for gesture: Gesture) {
        guard let spot = spot(for: gesture) else { return }
        spots[spot].holds += 1
        place(spot, at: gesture.press)
    }

    func release(for gesture: Gesture) {
        if let spot = spots.firstIndex(where: { $0.scope == gesture.scope }) { spots[spot].holds -= 1 }
    }

    /// A drag leaves no spot, unless it went on from an earlier tap's.
    func forgetSpot(of press: PressID) {
        for index in spots.indices where spots[index].place?.press == press && spots[index].place?.isFirst == true {
            spots[index].place = nil
        }
    }

    func forget(_ scope: TimerScope) { scoped.removeAll { $0.scope == scope } }

    func clear(_ button: ButtonID) {
        for action in buttons[button].actions { shared[action] = GuardTimers() }
        scoped.removeAll { buttons[$0.action].button == button }
        spots.removeAll { $0.button == button }
    }

    func adopt(_ changes: Buttons.Changes) {
        for action in changes.newActions { shared.put(GuardTimers(), at: action.value) }
        scoped.removeAll { changes.goneActions.contains($0.action) }
        for (action, before) in changes.changedActions {
            let settings = buttons[action].settings
            func follow(_ timers: inout GuardTimers) {
                timers.cooldownEnd.follow(from: before.cooldown, to: settings.cooldown, now: clock.now)
                timers.quietEnd.follow(from: before.quiet, to: settings.quiet, now: clock.now)
            }
            follow(&shared[action])
            for index in scoped.indices where scoped[index].action == action {
                follow(&scoped[index].timers)
                keepSpot(scoped[index].scope, until: scoped[index].timers.end)
            }
        }
    }

    /// The action's timers, each under a name that outlives the daemon.
    func running(of action: ActionID) -> [(SavedTimer.Place, GuardTimers)] {
        let own = scoped.filter { $0.action == action }
        return [(.whole, shared[action])] + own.compactMap { one in place(of: one.scope).map { ($0, one.timers) } }
    }

    /// Where the gesture's timers will run once it is accepted.
    func place(of gesture: Gesture) -> SavedTimer.Place {
        if case .spot = gesture.scope, let press = gesture.press { return .spot(press.start) }
        return place(of: gesture.scope) ?? .whole
    }

    func restore(_ kind: SavedTimer.Kind, of action: ActionID, at place: SavedTimer.Place, until end: Moment) {
        let scope = restoreScope(at: place, of: buttons[action].button)
        var timers = timers(of: action, in: scope)
        if kind == .cooldown {
            timers.cooldownEnd = max(timers.cooldownEnd, end)
        } else {
            timers.quietEnd = max(timers.quietEnd, end)
        }
        store(timers, of: action, in: scope)
        keepSpot(scope, until: end)
    }

    func restoreScope(at place: SavedTimer.Place, of button: ButtonID) -> TimerScope {
        switch place {
        case .whole: .shared
        case .key(let key): .key(key)
        case .code(let digest): .key(codes.key(withDigest: digest))
        case .spot(let point): restoreSpot(of: button, at: point)
        }
    }

    /// It returns nil if the contact is not in the spot. Where both are on controls, the spot is the control.
    private func distance(of press: Press, from spot: Spot) -> Int64? {
        guard let place = spot.place, place.device ?? press.device == press.device, place.control?.isKey != true else {
            return nil
        }
        if let own = press.control, let control = place.control { return own.isSame(as: control) ? 0 : nil }
        let pause = spot.holds > 0 ? .zero : press.began - spot.lastLanding
        return press.source.reach.ofSpot(after: pause).nearness(of: press.start, to: place.point)
    }

    private func keepSpot(_ scope: TimerScope, until end: Moment) {
        for index in spots.indices where spots[index].scope == scope { spots[index].end = max(spots[index].end, end) }
    }

    private func place(of scope: TimerScope) -> SavedTimer.Place? {
        switch scope {
        case .shared: .whole
        case .key(let key): codes.digest(of: key).map { .code($0) } ?? .key(key)
        case .spot: spots.first { $0.scope == scope }?.place.map { .spot($0.point) }
        }
    }

    private func restoreSpot(of button: ButtonID, at point: Point) -> TimerScope {
        if let spot = spots.first(where: { $0.button == button && $0.place?.point == point }) {
            return spot.scope
        }
        lastSpot += 1
        let place = Spot.Place(point: point, device: nil, press: 0, isFirst: false)
        spots.append(Spot(scope: .spot(lastSpot), button: button, place: place))
        return .spot(lastSpot)
    }

    private func restartTimers(
        of action: ActionID, after gesture: Gesture, _ obstacle: Obstacle?, from start: Moment,
        forAtMost length: Interval
    ) {
        var timers = timers(of: action, in: gesture.scope)
        timers.quietEnd = max(timers.quietEnd, start + min(length, buttons[action].settings.quiet))
        if obstacle == nil {
            timers.cooldownEnd = max(timers.cooldownEnd, start + min(length, buttons[action].settings.cooldown))
        }
        store(timers, of: action, in: gesture.scope)
        if let spot = spot(for: gesture) { spots[spot].end = max(spots[spot].end, timers.end) }
    }

    /// Under `quiet` a spot follows the contacts that it rejects too, so that a mash that wanders still acts once.
    private func takesSpot(_ action: ActionID, _ obstacle: Obstacle?) -> Bool {
        guard let cause = obstacle?.cause else { return true }
        return buttons[action].settings.quiet > .zero && (cause.reason == .cooldown || cause == .quiet)
    }

    private func store(_ timers: GuardTimers, of action: ActionID, in scope: TimerScope) {
        if case .shared = scope { return shared[action] = timers }
        let now = clock.now
        scoped.removeAll { $0.timers.end <= now || ($0.action == action && $0.scope == scope) }
        if timers.end > now { scoped.append(Scoped(action: action, scope: scope, timers: timers)) }
    }

    /// Makes it if need be. It returns nil for a gesture that has no spot.
    private func spot(for gesture: Gesture) -> Int? {
        guard case .spot = gesture.scope else { return nil }
        let landing = gesture.press?.began ?? .longAgo
        if let index = spots.firstIndex(where: { $0.scope == gesture.scope }) {
            spots[index].lastLanding = max(spots[index].lastLanding, landing)
            return index
        }
        spots.removeAll { !isRunning($0) }
        if spots.count >= TimerScopes.spotLimit { makeRoom(on: gesture.button) }
        spots.append(Spot(scope: gesture.scope, button: gesture.button, lastLanding: landing))
        return spots.count - 1
    }

    private func makeRoom(on button: ButtonID) {
        guard spots.count(where: { $0.button == button }) >= TimerScopes.spotLimit else { return }
        let idle = spots.indices.lazy.filter { self.spots[$0].button == button && self.spots[$0].holds == 0 }
        guard let index = idle.first(where: { spots[$0].place == nil }) ?? idle.first else { return }
        let forgotten = spots.remove(at: index).scope
        scoped.removeAll { $0.scope == forgotten }
    }

    private func place(_ spot: Int, at press: Press?) {
        guard let press, !press.isDrag, spots[spot].place?.press != press.id else { return }
        let isFirst = spots[spot].place == nil
        spots[spot].place = Spot.Place(
            point: press.start, device: press.device, press: press.id, isFirst: isFirst, control: press.control)
    }

    private func isRunning(_ spot: Spot) -> Bool { spot.holds > 0 || spot.end > clock.now }

    private func index(of action: ActionID, in scope: TimerScope) -> Int? {
        scoped.indices.first { scoped[$0].action == action && scoped[$0].scope == scope }
    }
}
