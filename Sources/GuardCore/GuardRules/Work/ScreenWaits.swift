import GuardModel

/// The work of `until_gone`, and what the rules ask of the desktop's helper.
///
///     sightings   present  absent  present  absent  absent  ...  absent
///     patience             [-------x        [--------------------)        the work ends
public final class ScreenWaits {
    private struct Wait {
        let asked: ControlWait
        let action: ActionID
        let press: PressID?
        var area: Rectangle?
        var absentSince: Moment = .never
    }

    /// A page that is drawn again is empty for a moment.
    private static let patience: Interval = .milliseconds(500)
    /// A browser clicks a near miss, of up to this share of the screen.
    private static let margin: Double = 0.02

    public private(set) var hasHelper: Bool = false
    /// It counts the touches that the helper did not answer in time.
    public private(set) var lateAnswers: UInt64 = 0
    private let timers: Timers
    private let buttons: Buttons
    private let reporter: Reporter
    private let work: WorkTable
    private let guards: Guards
    private var waits: [Wait] = []
    private var lastTicket: UInt64 = 0

    init(_ shared: SharedOwners, work: WorkTable, guards: Guards) {
        timers = shared.timers
        buttons = shared.buttons
        reporter = shared.reporter
        self.work = work
        self.guards = guards
    }

    /// It returns the ticket that the answer will have.
    public func ask(about point: Point) -> UInt64 {
        lastTicket += 1
        reporter.request(.desktop(.look(ticket: lastTicket, at: point)))
        return lastTicket
    }

    public func answerIsLate() { lateAnswers &+= 1 }

    /// Where nothing is known of a touch, a busy control is still taken to be at its last place.
    @inline(__always)
    public func busyButton(at point: Point) -> ButtonID? {
        guard !waits.isEmpty else { return nil }
        return waits.first { $0.area?.grown(by: ScreenWaits.margin).contains(point) == true }.map {
            buttons[$0.action].button
        }
    }

    func setHelper(isPresent: Bool) {
        hasHelper = isPresent
        for index in waits.indices { waits[index].absentSince = .never }
        if isPresent { tellHelper() }
    }

    func review() {
        let before = waits
        waits = work.all.compactMap { one in
            guard case .gone(_, let area)? = one.ack, one.started != nil, let action = one.owner else { return nil }
            let asked = ControlWait(
                work: one.id, patterns: buttons[buttons[action].button].settings.controls,
                texts: buttons[action].settings.orShown)
            let since = before.first { $0.asked == asked }?.absentSince ?? .never
            return Wait(asked: asked, action: action, press: one.press, area: area, absentSince: since)
        }
        work.hasScreenWaits = !waits.isEmpty
        if hasHelper && waits.map({ $0.asked }) != before.map({ $0.asked }) { tellHelper() }
    }

    /// Only a sighting ends the patience, since a helper that has fallen silent knows nothing.
    func take(_ sighting: Sighting, for id: WorkID) {
        guard let index = waits.firstIndex(where: { $0.asked.work == id }) else { return }
        let since = sighting == .absent ? min(waits[index].absentSince, timers.now) : .never
        waits[index].absentSince = since
        if case .present(let area) = sighting {
            waits[index].area = area
            work.controlMoved(of: id, to: area)
        } else if sighting == .shown || since + ScreenWaits.patience <= timers.now {
            work.stopAwaitingAck(id, as: .ok)
        }
    }

    /// A command has started all the same, so its action keeps what it has used.
    func pressClickedNothing(_ press: PressID) {
        for wait in waits where wait.press == press {
            if !buttons[wait.action].hasCommand { guards.giveBack(wait.action) }
            work.stopAwaitingAck(wait.asked.work, as: buttons[wait.action].hasCommand ? .ok : .cancelled)
        }
    }

    private func tellHelper() { reporter.request(.desktop(.watch(waits.map { $0.asked }))) }
}
