import GuardModel

/// Every guard, in the order in which they give their reasons.
enum Guard: UInt8, CaseIterable {
    /// The press has waited too long for the daemon.
    case stale
    case disabled, locked
    /// The stored state could not be read, and the action depends on it.
    case unknown
    case once, noListener, busy
    /// The daemon's own limits.
    case noRoom
    case sibling
    /// The cooldown that a button starts in when its scene comes. It blocks no sibling.
    case entry
    case cooldown, quiet, limit, sharedLimit, unconfirmed
    /// The daemon waits for its commands, and will then exit.
    case stopping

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
        /// The button wants to count as ready.
        case readiness
    }

    var reason: Reason {
        switch self {
        case .stale: .stale
        case .disabled: .disabled
        case .locked: .locked
        case .unknown: .unsaved
        case .once: .once
        case .noListener: .noListener
        case .busy, .noRoom, .stopping: .busy
        case .sibling: .sibling
        case .entry, .cooldown: .cooldown
        case .quiet: .quiet
        case .limit, .sharedLimit: .limit
        case .unconfirmed: .unconfirmed
        }
    }

    func stops(_ attempt: Attempt) -> Bool {
        switch self {
        case .stale: attempt == .gesture || attempt == .again || attempt == .gathering
        case .disabled: true
        case .locked, .unknown: attempt != .force
        case .once, .noListener: attempt != .force && attempt != .again
        case .busy, .limit, .sharedLimit: attempt != .force && attempt != .gathering
        case .noRoom, .stopping: attempt != .gathering
        case .sibling: attempt == .gesture || attempt == .readiness || attempt == .light
        case .entry, .cooldown, .quiet: attempt == .gesture || attempt == .readiness
        case .unconfirmed: attempt == .gesture
        }
    }

    /// It returns false where the settings leave it off, so that a press need not ask it.
    func isSet(on action: ActionSettings, of button: ButtonSettings) -> Bool {
        switch self {
        case .stale, .disabled, .locked, .busy, .noRoom: true
        // Where every press counts, as of coins, another button's command must not cost one.
        case .stopping: action.whileBusy != .parallel || action.isDurable || action.isAwaited
        case .unknown: action.once || action.limit ?? action.sharedLimit != nil || action.isAwaited || action.isDurable
        case .once: action.once
        case .noListener: action.ack != nil
        case .sibling: button.group != nil && action.gesture != .release
        case .entry: button.scenes != nil && action.gesture != .release && action.gesture != .change
        case .cooldown: action.cooldown > .zero
        case .quiet: action.quiet > .zero
        case .limit: action.limit != nil
        case .sharedLimit: action.sharedLimit != nil
        case .unconfirmed: action.confirm != nil
        }
    }
}

/// The guard that blocks an action. `Guards.explain` turns it into words.
struct Obstacle {
    /// `never` where time alone does not lift it.
    let end: Moment
    let cause: Guard
}
