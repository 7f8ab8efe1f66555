import GuardModel

/// Every guard, in the order in which they give their reasons.
enum Guard: UInt8, CaseIterable {
    case disabled, locked, once, noListener, busy
    /// The daemon's own limits.
    case noRoom
    case sibling
    /// The cooldown that a button starts in when its scene comes. It blocks no sibling.
    case entry
    case cooldown, quiet, limit

    /// What wants to get past the guards.
    enum Attempt: UInt8, CaseIterable {
        case gesture
        /// A repeat of a press that was accepted.
        case again
        /// A trigger with `force`.
        case force
        /// Waiting under `gather`, which is pointless if the end of the work would not help.
        case gathering
        /// Lighting an LED that has `when: available`.
        case light
    }

    var reason: Reason {
        switch self {
        case .disabled: .disabled
        case .locked: .locked
        case .once: .once
        case .noListener: .noListener
        case .busy, .noRoom: .busy
        case .sibling: .sibling
        case .entry, .cooldown: .cooldown
        case .quiet: .quiet
        case .limit: .limit
        }
    }

    fileprivate func stops(_ attempt: Attempt) -> Bool {
        switch self {
        case .disabled: true
        case .locked: attempt != .force
        case .once, .noListener: attempt != .force && attempt != .again
        case .busy, .limit: attempt != .force && attempt != .gathering
        case .noRoom: attempt != .gathering
        case .sibling: attempt == .gesture || attempt == .light
        case .entry, .cooldown, .quiet: attempt == .gesture
        }
    }

    /// False where the settings leave it off, so that a press need not ask it.
    fileprivate func isSet(on action: ActionSettings, of button: ButtonSettings) -> Bool {
        switch self {
        case .disabled, .locked, .busy, .noRoom: true
        case .once: action.once
        case .noListener: action.ack != nil
        case .sibling: button.group != nil && action.gesture != .release
        case .entry: button.scenes != nil && action.gesture != .release
        case .cooldown: action.cooldown > .zero
        case .quiet: action.quiet > .zero
        case .limit: action.limit != nil
        }
    }
}

/// The guard that blocks an action. `Guards.explain` turns it into words.
struct Obstacle {
    /// `never` where time alone does not lift it.
    let end: Moment
    let cause: Guard
}

/// Says what blocks an action, and keeps the state of the guards that belong to a whole action.
final class Guards {
    private struct State {
        /// The guards that it has, as bits.
        var guards: UInt32 = 0
        var entryEnd: Moment = .longAgo
        var recent: RecentAcceptances = RecentAcceptances()
    }

    private let timers: Timers
    private let buttons: Buttons
    private let reviews: Reviews
    private let memory: Memory
    private let locks: Locks
    private let listeners: Listeners
    private let work: WorkTable
    private let scopes: TimerScopes
    private let groups: Groups
    /// By attempt, the guards that stop it, as bits.
    private let stoppers: Buffer<UInt32> = Buffer(
        Guard.Attempt.allCases.map { attempt in Guards.bits { $0.stops(attempt) } })
    /// By action.
    private var states: Buffer<State> = Buffer()

    init(_ basics: Basics, memory: Memory, locks: Locks, listeners: Listeners, work: WorkTable, scopes: TimerScopes) {
        (timers, buttons, reviews) = (basics.timers, basics.buttons, basics.reviews)
        (self.memory, self.locks, self.listeners, self.work, self.scopes) = (memory, locks, listeners, work, scopes)
        groups = Groups(basics, memory: memory, work: work)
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

    /// Whether a gesture would wait for the action's work to end.
    func gathers(_ action: ActionID) -> Bool { wouldGather(action) && obstacle(to: .gathering, of: action) == nil }

    func allowsRepeat(of action: ActionID) -> Bool { !wouldGather(action) && obstacle(to: .again, of: action) == nil }

    func explain(_ obstacle: Obstacle, to action: ActionID, gesture: Gesture.ID = 0) -> Block {
        Block(
            obstacle.cause.reason, remaining: obstacle.end == .never ? nil : obstacle.end - timers.now,
            blocker: obstacle.cause == .sibling ? groups.blocker(of: action, gesture: gesture) : nil)
    }

    func usesLeft(of action: ActionID) -> Int? {
        if let allowed = buttons[action].settings.allowedUses { return max(allowed - memory.uses(of: action), 0) }
        return buttons[action].settings.limit.map { max($0.count - states[action].recent.count(at: timers.now), 0) }
    }

    /// When time alone next changes what blocks the button or its siblings.
    func nextChange(of button: ButtonID, in scope: TimerScope?) -> Moment? {
        var soonest = Moment.never
        for action in buttons[button].actions {
            for cause in Guard.allCases where states[action].guards & 1 << cause.rawValue != 0 {
                // A sibling's cooldown is for that sibling to time.
                let end =
                    cause == .sibling
                    ? groups.cooldownEnd(of: action) : end(of: cause, on: action, in: scope, gesture: 0)
                if end > timers.now { soonest = min(end, soonest) }
            }
        }
        return soonest == .never ? nil : soonest
    }

    func gestureWasJudged(_ gesture: Gesture, by action: ActionID, _ obstacle: Obstacle?) {
        scopes.gestureWasJudged(gesture, by: action, obstacle)
        guard obstacle == nil else { return }
        groups.prolongCooldown(of: action, to: timers.now + buttons[action].settings.cooldown)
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
        if hasChanged { reviews.addWithSiblings(gesture.button) }
    }

    /// Repeats and releases too.
    func actionWasAccepted(_ action: ActionID) {
        states[action].recent.add(at: timers.now, limit: buttons[action].settings.limit)
        memory.use(action)
        groups.actionWasAccepted(action)
    }

    /// So that the second half of a double tap cannot fall through to it.
    func startEntryWait(of button: ButtonID, forAtMost length: Interval) {
        for action in buttons[button].actions {
            let wait = buttons[button].settings.entryWait ?? buttons[action].settings.cooldown
            states[action].entryEnd = max(states[action].entryEnd, timers.now + min(wait, length))
        }
    }

    func reset(_ button: ButtonID) {
        for action in buttons[button].actions {
            states[action] = freshState(of: action)
            groups.clearCooldown(of: action)
        }
    }

    func adopt(_ changes: Buttons.Changes) {
        for action in changes.newActions { states.put(freshState(of: action), at: action.value) }
        for (action, before) in changes.changedActions {
            var state = freshState(of: action)
            if before.limit == buttons[action].settings.limit { state.recent = states[action].recent }
            states[action] = state
        }
        groups.adopt(changes)
    }

    /// Until when the guard blocks the action.
    @inline(__always)
    private func end(of cause: Guard, on action: ActionID, in scope: TimerScope?, gesture: Gesture.ID) -> Moment {
        switch cause {
        case .disabled: memory.isEnabled(action) ? .longAgo : .never
        case .locked: locks.end(on: action)
        case .once: memory.uses(of: action) == 0 ? .longAgo : .never
        case .noListener: listeners.hasOne(for: buttons[action].button) ? .longAgo : .never
        case .busy: work.takesMore(of: action) ? .longAgo : .never
        case .noRoom: work.hasRoom(for: action) ? .longAgo : .never
        case .sibling: groups.end(on: action, gesture: gesture)
        case .entry: states[action].entryEnd
        case .cooldown: scopes.timers(of: action, in: scope).cooldownEnd
        case .quiet: scopes.timers(of: action, in: scope).quietEnd
        case .limit: limitEnd(on: action)
        }
    }

    @inline(never)
    private func limitEnd(on action: ActionID) -> Moment {
        guard let limit = buttons[action].settings.limit else { return .longAgo }
        if limit.window == nil { return memory.uses(of: action) < limit.count ? .longAgo : .never }
        return states[action].recent.fullUntil(limit: limit) ?? .longAgo
    }

    private func wouldGather(_ action: ActionID) -> Bool {
        buttons[action].settings.whileBusy == .gather && work.isBusy(action)
    }

    private func freshState(of action: ActionID) -> State {
        let (own, button) = (buttons[action].settings, buttons[buttons[action].button].settings)
        return State(guards: Guards.bits { $0.isSet(on: own, of: button) })
    }

    private static func bits(where isChosen: (Guard) -> Bool) -> UInt32 {
        Guard.allCases.reduce(0) { isChosen($1) ? $0 | 1 << $1.rawValue : $0 }
    }
}
