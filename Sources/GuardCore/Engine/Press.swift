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
    let contact: Contact?
    let began: Moment
    let chatter: Interval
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
    var nextMilestone: Deadline?
    var releaseDeadline: Deadline?

    init(_ route: Route?, key: Key? = nil, contact: Contact? = nil, on device: Device, at now: Moment) {
        self.device = device
        self.key = key
        self.contact = contact
        button = route?.button
        isWildcard = route?.isWildcard ?? false
        began = now
        chatter = button?.settings.chatter ?? (device.router.takesContacts ? ButtonSettings.defaultChatter : .zero)
    }

    var upSince: Moment? {
        if case .up(let since) = phase { since } else { nil }
    }
}
