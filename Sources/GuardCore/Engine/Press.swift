/// One input's time down, bounces included.
final class Press {
    enum Phase: Equatable {
        case down
        /// Inside the `chatter` window.
        case up(since: Moment)
        case ended
    }

    /// What keeps a press from the clone, from the weakest up.
    enum Withholding: Comparable {
        case none
        case untilDrag
        case always
    }

    let device: Device
    /// Nil for a contact that no button took, which is followed only to bridge its dropouts.
    let button: Button?
    /// It came through `any` or `anywhere`.
    let isWildcard: Bool
    let key: Key?
    /// All of a chord's keys, of which `key` came down last.
    let chord: [Key]
    let contact: Contact?
    let began: Moment
    let chatter: Interval
    let minPress: Interval
    var phase: Phase = .down {
        didSet {
            contact?.isLifted = upSince != nil
            contact?.hasEnded = phase == .ended
        }
    }
    /// It has lasted `min_press`.
    var counts: Bool = false
    /// It woke the screen, and fires nothing.
    var isSwallowed: Bool = false
    /// The `press` actions that have not judged it yet.
    var awaitedVerdicts: Int = 0
    var withholding: Withholding = .none
    var isForwarded: Bool = false
    /// The button's first `press` action accepted it, so a `release` is owed.
    var isAccepted: Bool = false
    /// That action's work, which the release's command must not overtake.
    var work: Work?
    var holdsReached: Int = 0
    var repeats: [(action: Action, next: Moment)] = []
    var nextMilestone: Deadline?
    var releaseDeadline: Deadline?

    init(_ route: Route?, key: Key? = nil, contact: Contact? = nil, on device: Device, at now: Moment) {
        self.device = device
        self.key = key
        self.contact = contact
        button = route?.button
        isWildcard = route?.isWildcard ?? false
        began = now
        chord = route?.chord ?? []
        let window = button?.settings.chatter ?? (device.router.takesContacts ? ButtonSettings.defaultChatter : .zero)
        // A step has no length to measure.
        (chatter, minPress) = key?.isStep == true ? (.zero, .zero) : (window, button?.settings.minPress ?? .zero)
    }

    func involves(_ key: Key) -> Bool { self.key == key || chord.contains(key) }

    func nextHold(of button: Button) -> Moment? {
        guard holdsReached < button.gestures.holds.count, contact?.isDrag != true else { return nil }
        return began + button.gestures.holds[holdsReached].after
    }

    /// So that lists still scroll, a tap that came too soon on `anywhere` is let through if it becomes a drag.
    func withholding(for reason: Reason) -> Withholding {
        isWildcard && (reason == .cooldown || reason == .quiet) ? .untilDrag : .always
    }

    var upSince: Moment? {
        if case .up(let since) = phase { since } else { nil }
    }
}
