import GuardModel

/// Says what blocks an action, and keeps the state of the guards that belong to a whole action.
final class Guards {
    private struct State {
        /// The guards that it has, as bits.
        var guards: UInt32 = 0
        /// Whether it has a timer that must survive a restart.
        var keepsTimers: Bool = false
        var entryEnd: Moment = .longAgo
        var recent: RecentAcceptances = RecentAcceptances()
        var recentInGroup: RecentAcceptances = RecentAcceptances()
        var confirmation: Confirmation = Confirmation()
    }

    private static let oldestPress: Interval = .seconds(10)

    private let timers: Timers
    private let buttons: Buttons
    private let staleButtons: StaleButtons
    private let lasting: LastingState
    private let locks: Locks
    private let listeners: Listeners
    private let work: WorkTable
    private let scopes: TimerScopes
    private let groups: Groups
    private let gate: DurableGate
    private let saves: Saves
    /// By attempt, the guards that stop it, as bits.
    private let stoppers: Buffer<UInt32> = Buffer(
        Guard.Attempt.allCases.map { attempt in Guards.bits { $0.stops(attempt) } })
    /// They are listed by action.
    private var states: Buffer<State> = Buffer()

    init(
        _ shared: SharedOwners, lasting: LastingState, locks: Locks, listeners: Listeners, work: WorkTable,
        scopes: TimerScopes,
        gate: DurableGate
    ) {
        self.gate = gate
        saves = shared.saves
        timers = shared.timers
        buttons = shared.buttons
        staleButtons = shared.staleButtons
        self.lasting = lasting
        self.locks = locks
        self.listeners = listeners
        self.work = work
        self.scopes = scopes
        groups = Groups(shared, lasting: lasting, work: work, gate: gate)
    }

    /// The first guard that stops the attempt now. Without a scope, no one key or spot is meant.
    func obstacle(to attempt: Guard.Attempt, of action: ActionID, in scope: TimerScope? = nil, gesture: Gesture.ID = 0)
        -> Obstacle?
    {
        var rest = states[action].guards & stoppers[Int(attempt.rawValue)]
        while rest != 0, let cause = Guard(rawValue: UInt8(truncatingIfNeeded: rest.trailingZeroBitCount)) {
            rest &= rest &- 1
            let end = end(of: cause, on: action, in: scope, gesture: gesture)
            // The pause after a sibling's press would make the LED blink.
            guard timers.now < end, attempt != .light || cause != .sibling || end == .never else { continue }
            return Obstacle(end: end, cause: cause)
        }
        return nil
    }

    /// A mash is asked about last, since it says the least.
    @inline(__always)
    func obstacle(to press: Press?, of action: ActionID, in scope: TimerScope, gesture: Gesture.ID = 0) -> Obstacle? {
        let other = obstacle(to: .gesture, of: action, in: scope, gesture: gesture)
        guard let press, other == nil || other?.cause == .stopping else { return other }
        if press.began < press.entryEnd {
            return Obstacle(end: timers.now + (press.entryEnd - press.began), cause: .entry)
        }
        let end = max(
            buttons[action].settings.rejectsMashes ? press.mashEnd : .longAgo,
            buttons[action].settings.gesture == .press ? press.edgeEnd : .longAgo)
        guard press.began < end else { return other }
        return Obstacle(end: timers.now + (end - press.began), cause: .quiet)
    }

    /// Whether a gesture would wait for the action's work to end.
    func gathers(_ action: ActionID) -> Bool { wouldGather(action) && obstacle(to: .gathering, of: action) == nil }

    func allowsRepeat(of action: ActionID) -> Bool { !wouldGather(action) && obstacle(to: .again, of: action) == nil }

    func explain(_ obstacle: Obstacle, to action: ActionID, gesture: Gesture.ID = 0) -> Block {
        Block(
            obstacle.cause.reason, remaining: obstacle.end == .never ? nil : obstacle.end - timers.now,
            blocker: obstacle.cause == .sibling ? groups.blocker(of: action, gesture: gesture) : nil)
    }

    func usesLeft(of action: ActionID) -> Int? {
        if let allowed = buttons[action].settings.allowedUses { return max(allowed - lasting.uses(of: action), 0) }
        guard let limit = buttons[action].settings.limit, let window = limit.window else { return nil }
        return max(limit.count - states[action].recent.count(at: timers.now, window: window), 0)
    }

    /// It returns nil for a button without `confirm`.
    func isArmed(_ button: ButtonID) -> Bool? {
        guard buttons[button].hasConfirm else { return nil }
        return buttons[button].actions.contains { timers.now < armedUntil($0) }
    }

    func keepsTimers(of action: ActionID) -> Bool { states[action].keepsTimers }
    func recentAcceptances(of action: ActionID, for kind: SavedTimer.Kind) -> ArraySlice<Moment> {
        (kind == .limit ? states[action].recent : states[action].recentInGroup).times
    }

    /// They must come in the order of their ends. Whatever the clocks have done, none began in the future.
    func restore(_ timer: SavedTimer, of action: ActionID) {
        guard timer.end > timers.now else { return }
        let start = min(timer.end + (Moment.zero - (.zero + timer.length)), timers.now)
        let settings = buttons[action].settings
        if timer.kind == .sharedLimit {
            return states[action].recentInGroup.add(at: start, limit: settings.sharedLimit)
        }
        if timer.kind == .limit {
            if settings.limit != nil && settings.limit?.window == nil { lasting.use(action) }
            return states[action].recent.add(at: start, limit: settings.limit)
        }
        let end = start + settings.length(of: timer.kind)
        scopes.restore(timer.kind, of: action, at: timer.place, until: end)
        if timer.kind == .cooldown { groups.prolongCooldown(of: action, to: end) }
    }

    /// Restored uses and work block their siblings too.
    func stateWasRestored() { groups.engageAll() }

    /// When time alone next changes what blocks the button or its siblings.
    func nextChange(of button: ButtonID, in scope: TimerScope?) -> Moment? {
        var soonest = Moment.never
        for action in buttons[button].actions {
            for cause in Guard.allCases where states[action].guards & 1 << cause.rawValue != 0 {
                // A sibling's cooldown is for that sibling to time.
                let end =
                    cause == .sibling
                    ? groups.cooldownEnd(of: action)
                    : cause == .unconfirmed ? armedUntil(action) : end(of: cause, on: action, in: scope, gesture: 0)
                if end > timers.now { soonest = min(end, soonest) }
            }
        }
        return soonest == .never ? nil : soonest
    }

    func gestureWasJudged(_ gesture: Gesture, by action: ActionID, _ obstacle: Obstacle?, at moment: Moment) {
        scopes.gestureWasJudged(gesture, by: action, obstacle, at: moment)
        states[action].confirmation.gestureWasJudged(
            at: moment, in: gesture.scope, asUnconfirmed: obstacle?.cause == .unconfirmed)
        if states[action].keepsTimers && buttons[action].settings.keeps(.quiet) { saves.request() }
        guard obstacle == nil else { return }
        groups.prolongCooldown(of: action, to: moment + buttons[action].settings.cooldown)
        states[action].entryEnd = .longAgo
    }

    /// Makes the timers that the gesture started last that long from now, or their own length if that is less.
    func prolongTimers(of action: ActionID, after gesture: Gesture, _ obstacle: Obstacle?, by length: Interval) {
        var hasChanged = scopes.prolongTimers(of: action, after: gesture, obstacle, by: length)
        if obstacle == nil
            && groups.prolongCooldown(of: action, to: timers.now + min(length, buttons[action].settings.cooldown))
        {
            hasChanged = true
        }
        if hasChanged { staleButtons.addWithSiblings(gesture.button) }
        if hasChanged && states[action].keepsTimers { saves.request() }
    }

    /// Repeats and releases too.
    func actionWasAccepted(_ action: ActionID, at moment: Moment) {
        states[action].recent.add(at: moment, limit: buttons[action].settings.limit)
        states[action].recentInGroup.add(at: moment, limit: buttons[action].settings.sharedLimit)
        if states[action].keepsTimers { saves.request(buttons[action].settings.isQuota ? .writeFirst : []) }
        lasting.use(action)
        groups.actionWasAccepted(action)
    }

    /// The action's last acceptance has clicked nothing, so it uses nothing up.
    func giveBack(_ action: ActionID) {
        states[action].recent.forgetLast()
        states[action].recentInGroup.forgetLast()
        lasting.giveBackUse(of: action)
        groups.clearCooldown(of: action)
        scopes.clear(buttons[action].button)
        staleButtons.addWithSiblings(buttons[action].button)
        saves.request()
    }

    /// So that the second half of a double tap cannot fall through to it.
    func startEntryWait(of button: ButtonID, forAtMost length: Interval) {
        for action in buttons[button].actions {
            let wait = buttons[button].settings.entryWait(of: buttons[action].settings)
            states[action].entryEnd = max(states[action].entryEnd, timers.now + min(wait, length))
        }
    }

    func reset(_ button: ButtonID) {
        for action in buttons[button].actions {
            states[action] = freshState(of: action)
            groups.clearCooldown(of: action)
        }
    }

    /// Whoever enables the button again does not expect a single press to fire it.
    func disarm(_ button: ButtonID) {
        for action in buttons[button].actions { states[action].confirmation = Confirmation() }
    }

    func adopt(_ changes: Buttons.Changes) {
        for action in changes.newActions { states.put(freshState(of: action), at: action.value) }
        for (action, before) in changes.changedActions {
            var state = freshState(of: action)
            let settings = buttons[action].settings
            let entryWait = buttons[buttons[action].button].settings.entryWait(of: settings)
            state.entryEnd = min(states[action].entryEnd, timers.now + entryWait)
            states[action].recent.forgetExpired(at: timers.now, window: before.length(of: .limit))
            if settings.limit?.window != nil {
                state.recent = states[action].recent
            } else if settings.limit != nil {
                for _ in states[action].recent.times { lasting.use(action) }
            }
            state.recentInGroup = states[action].recentInGroup
            states[action] = state
        }
        groups.adopt(changes)
    }

    /// Until when the guard blocks the action.
    @inline(__always)
    private func end(of cause: Guard, on action: ActionID, in scope: TimerScope?, gesture: Gesture.ID) -> Moment {
        switch cause {
        case .stale: timers.now + Guards.oldestPress < timers.present ? .never : .longAgo
        case .disabled: lasting.isEnabled(action) ? .longAgo : .never
        case .locked: locks.end(on: action)
        case .unknown: saves.isStateKnown ? .longAgo : .never
        case .once: lasting.uses(of: action) == 0 ? .longAgo : .never
        case .noListener: listeners.hasOne(for: buttons[action].button) ? .longAgo : .never
        case .busy: work.takesMore(of: action) && !gate.isHolding(action) ? .longAgo : .never
        case .stopping: work.isClosed ? .never : .longAgo
        case .noRoom: work.hasRoom(for: action) ? .longAgo : .never
        case .sibling: groups.end(on: action, gesture: gesture)
        case .entry: states[action].entryEnd
        case .cooldown: scopes.timers(of: action, in: scope).cooldownEnd
        case .quiet: scopes.timers(of: action, in: scope).quietEnd
        case .limit: limitEnd(on: action)
        case .sharedLimit: sharedLimitEnd(on: action)
        case .unconfirmed:
            states[action].confirmation.confirms(at: timers.now, in: scope, under: buttons[action].settings.confirm)
                ? .longAgo : .never
        }
    }

    private func armedUntil(_ action: ActionID) -> Moment {
        states[action].confirmation.end(under: buttons[action].settings.confirm)
    }

    @inline(never)
    private func limitEnd(on action: ActionID) -> Moment {
        guard let limit = buttons[action].settings.limit else { return .longAgo }
        guard let window = limit.window else { return lasting.uses(of: action) < limit.count ? .longAgo : .never }
        return states[action].recent.fullUntil(count: limit.count, window: window) ?? .longAgo
    }

    @inline(never)
    private func sharedLimitEnd(on action: ActionID) -> Moment {
        guard let limit = buttons[action].settings.sharedLimit, let group = buttons[buttons[action].button].group else {
            return .longAgo
        }
        let members = buttons.members(of: group).flatMap { buttons[$0].actions }
        guard let window = limit.window else {
            return members.map(lasting.uses).reduce(0, +) < limit.count ? .longAgo : .never
        }
        let newest = members.flatMap { states[$0].recentInGroup.times }.sorted().suffix(limit.count)
        return newest.count < limit.count ? .longAgo : newest[newest.startIndex] + window
    }

    private func wouldGather(_ action: ActionID) -> Bool {
        buttons[action].settings.whileBusy == .gather && work.isBusy(action)
    }

    private func freshState(of action: ActionID) -> State {
        let own = buttons[action].settings
        let button = buttons[buttons[action].button].settings
        return State(
            guards: Guards.bits { $0.isSet(on: own, of: button) },
            keepsTimers: own.keeps(.cooldown) || own.keeps(.quiet) || own.keeps(.limit) || own.keeps(.sharedLimit))
    }

    private static func bits(where isChosen: (Guard) -> Bool) -> UInt32 {
        Guard.allCases.reduce(0) { isChosen($1) ? $0 | 1 << $1.rawValue : $0 }
    }
}
