import GuardModel

/// Whether each button is ready, as `state` events, LEDs and `status` tell it.
public final class Readiness {
    private struct Told {
        /// It is nil for ready.
        var reason: Reason?
        var isArmed: Bool = false
        var isLit: Bool = false
        var timer: Timers.Handle = .none
    }

    /// Rises whenever `lights` may have changed.
    public private(set) var lightChanges: UInt64 = 0
    private let timers: Timers
    private let buttons: Buttons
    private let staleButtons: StaleButtons
    private let reporter: Reporter
    private let guards: Guards
    private let lasting: LastingState
    private let work: WorkTable
    private let switches: Switches
    /// They are listed by button.
    private var told: Buffer<Told> = Buffer()
    private var buttonsWithLEDs: [ButtonID] = []

    init(_ shared: SharedOwners, guards: Guards, lasting: LastingState, work: WorkTable, switches: Switches) {
        timers = shared.timers
        buttons = shared.buttons
        staleButtons = shared.staleButtons
        reporter = shared.reporter
        self.guards = guards
        self.lasting = lasting
        self.work = work
        self.switches = switches
    }

    /// It is as of the last `announce`.
    public var lights: [Light] {
        buttonsWithLEDs.compactMap { button in
            let settings = buttons[button].settings
            let named = settings.inputs.compactMap(\.device)
            let devices = named.count == settings.inputs.count ? Set(named) : nil
            return settings.led.map { Light(target: $0.target, devices: devices, isLit: told[button].isLit) }
        }
    }

    public func status() -> [ButtonStatus] {
        buttons.all.map { button in
            var status = ButtonStatus(name: buttons[button].settings.name, group: buttons[button].settings.group)
            status.block =
                buttons[button].isInScene
                ? obstacle(to: button).map { guards.explain($0.obstacle, to: $0.action) } : Block(.hidden)
            status.announcedReason = reporter.announceable(status.block?.reason, of: button)
            status.isArmed = guards.isArmed(button)
            status.counts = reporter.counts(of: button)
            status.enabledByRequest = lasting.enabledByRequest(button)
            status.actions = buttons[button].actions.map { action in
                var own = ActionStatus(
                    name: buttons[action].settings.name,
                    block: guards.obstacle(to: .readiness, of: action, in: wholeScope(of: button)).map {
                        guards.explain($0, to: action)
                    },
                    usesLeft: guards.usesLeft(of: action), work: work.seqs(of: action))
                own.gesture = buttons[action].settings.gesture
                own.state = switches.lastFired(by: action)
                return own
            }
            return status
        }
    }

    /// Looks at the buttons that something has touched in this moment.
    public func announce() {
        guard !staleButtons.isEmpty else { return }
        staleButtons.takeEach { button in
            let blocked = self.reason(of: button)
            let reason = reporter.announceable(blocked, of: button)
            let before = told[button]
            let isArmed = guards.isArmed(button)
            if (reason == nil) != (before.reason == nil) || (reason == .disabled) != (before.reason == .disabled)
                || isArmed ?? false != before.isArmed
            {
                reporter.publish(.state(button: buttons[button].settings.name, reason: reason, isArmed: isArmed))
            }
            told[button].reason = reason
            told[button].isArmed = isArmed ?? false
            reviewLight(of: button, isReady: blocked == nil)
            let next = guards.nextChange(of: button, in: wholeScope(of: button))
            told[button].timer = timers.move(told[button].timer, to: next, as: .guardOver(button))
        }
    }

    /// The button is leaving the configuration.
    func forget(_ button: ButtonID) { timers.cancel(told[button].timer) }

    func adopt(_ changes: Buttons.Changes) {
        for button in changes.newButtons {
            told.put(Told(reason: reporter.announceable(reason(of: button), of: button)), at: button.value)
        }
        buttonsWithLEDs = buttons.all.filter { buttons[$0].settings.led != nil }
        lightChanges += 1
    }

    private func reason(of button: ButtonID) -> Reason? {
        buttons[button].isInScene ? obstacle(to: button)?.obstacle.cause.reason : .hidden
    }

    /// It returns nil while any action is free. Otherwise what blocks the first.
    private func obstacle(to button: ButtonID) -> (obstacle: Obstacle, action: ActionID)? {
        var first: (obstacle: Obstacle, action: ActionID)?
        for action in buttons[button].actions where !buttons[action].isRelease {
            guard let obstacle = guards.obstacle(to: .readiness, of: action, in: wholeScope(of: button)) else {
                return nil
            }
            first = first ?? (obstacle, action)
        }
        return first
    }

    /// The scope whose timers can block the whole button. One key or spot never does.
    private func wholeScope(of button: ButtonID) -> TimerScope? { buttons[button].hasWildcard ? nil : .shared }

    private func reviewLight(of button: ButtonID, isReady: Bool) {
        guard let when = buttons[button].settings.led?.when else { return }
        let isLit =
            switch when {
            case .ready: isReady
            case .armed: told[button].isArmed
            case .busy: buttons[button].actions.contains { work.isBusy($0) }
            case .available:
                buttons[button].isInScene
                    && buttons[button].actions.contains {
                        !buttons[$0].isRelease && guards.obstacle(to: .light, of: $0) == nil
                    }
            }
        if isLit != told[button].isLit { lightChanges += 1 }
        told[button].isLit = isLit
    }
}
