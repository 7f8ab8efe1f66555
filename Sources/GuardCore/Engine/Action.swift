/// The state of the guards that belong to a whole action.
final class Action {
    /// Whatever keeps an action beyond a reload keeps its button too.
    unowned let button: Button
    private(set) var settings: ActionSettings
    /// Its place among the button's actions.
    private(set) var index: Int = 0
    /// Kept apart, because looking at the command copies it.
    private(set) var hasCommand: Bool = false
    /// Running work first, then what waits its turn.
    var work: [Work] = []
    var gathering: Gesture?
    var uses: Int = 0
    var recent: RecentAcceptances = RecentAcceptances()
    var siblingCooldownEnd: Moment?
    /// The cooldown that it starts in when its scene comes. It blocks no sibling.
    var entryCooldownEnd: Moment?
    private var lastGesture: Moment?
    var lastAcceptance: Moment?
    var isRunningOnReject: Bool = false

    init(_ settings: ActionSettings, of button: Button) {
        self.settings = settings
        self.button = button
    }

    func adopt(_ settings: ActionSettings, index: Int) {
        if settings.limit != self.settings.limit { recent = RecentAcceptances() }
        self.settings = settings
        self.index = index
        hasCommand = settings.run != nil
        (siblingCooldownEnd, entryCooldownEnd) = (nil, nil)
    }

    /// Returns the time since the gesture before.
    func noteGesture(at now: Moment) -> Interval? {
        defer { lastGesture = now }
        return lastGesture.map { now - $0 }
    }

    var isRelease: Bool { settings.gesture == .release }
    /// A release blocks nothing.
    var isBusy: Bool { !work.isEmpty && !isRelease }
    var takesTurns: Bool { settings.whileBusy == .queue || settings.whileBusy == .restart }
    var isEnabled: Bool { button.enabledByRequest ?? settings.isEnabled }
    var hasUsedOnce: Bool { settings.once && uses > 0 }

    var hasRoomForWork: Bool {
        switch settings.whileBusy {
        case .reject: !isBusy
        case .queue: work.count <= Limits.queuedWork
        case .parallel: work.count < Limits.queuedWork
        case .restart, .gather, nil: true
        }
    }

    func limitBlock(at now: Moment) -> Block? {
        guard let limit = settings.limit else { return nil }
        if limit.window == nil { return uses >= limit.count ? Block(.limit) : nil }
        return now.remaining(until: recent.fullUntil(limit: limit)).map { Block(.limit, remaining: $0) }
    }

    func usesLeft(at now: Moment) -> Int? {
        if let allowed = settings.allowedUses { return max(allowed - uses, 0) }
        return settings.limit.map { max($0.count - recent.count(at: now), 0) }
    }
}
