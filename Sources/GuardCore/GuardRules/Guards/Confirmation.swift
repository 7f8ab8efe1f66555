import GuardModel

/// Lets a gesture through only after one that it rejected, and a pause.
///
///     gestures   x  x  x        x
///     after      [--[--[-----)
///     within     [--[--[-------------)
///     verdicts   u  u  u        A
struct Confirmation {
    /// When the last gesture came, if it was rejected as unconfirmed.
    private var asked: Moment?
    /// Its code, or its key of `any`. One person's card must not confirm another's.
    private var subject: Key?

    /// Until then the action is armed.
    func end(under settings: ActionSettings.Confirm?) -> Moment {
        asked.flatMap { asked in settings.map { asked + $0.within } } ?? .longAgo
    }

    func confirms(at now: Moment, in scope: TimerScope?, under settings: ActionSettings.Confirm?) -> Bool {
        guard let asked, let settings, subject == scope?.key else { return false }
        return now - asked >= settings.after && now - asked < settings.within
    }

    mutating func gestureWasJudged(at now: Moment, in scope: TimerScope, asUnconfirmed: Bool) {
        asked = asUnconfirmed ? now : nil
        subject = scope.key
    }
}
