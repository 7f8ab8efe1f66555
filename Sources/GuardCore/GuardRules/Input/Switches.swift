import GuardModel

/// The gesture `change`. A state that cannot fire waits, so that the load always ends as the switch does.
///
///     switch     __|‾‾|__|‾‾|______
///     work         [-----------)[---
///     verdicts     on    s  s   off        each waiting state is superseded by the next
public final class Switches {
    /// What to do about a state that no press has told of.
    public enum Look {
        case silently, ifDifferent, always
    }

    private struct Progress {
        var lastFired: Bool?
        var waiting: Gesture?
    }

    /// Whether any button has the gesture.
    public private(set) var exist: Bool = false
    private let agenda: Agenda
    private let buttons: Buttons
    private let gestures: Gestures
    private let guards: Guards
    /// The presses that keep a button on.
    private var holding: [Press] = []
    private var progress: [ActionID: Progress] = [:]

    init(_ shared: SharedOwners, gestures: Gestures, guards: Guards) {
        agenda = shared.agenda
        buttons = shared.buttons
        self.gestures = gestures
        self.guards = guards
    }

    func isOn(_ button: ButtonID) -> Bool { holding.contains { $0.button == button } }
    func lastFired(by action: ActionID) -> Bool? { progress[action]?.lastFired }

    @inline(never)
    func pressCounted(_ press: Press) {
        guard let button = press.button, !buttons[button].changeActions.isEmpty else { return }
        let wasOn = isOn(button)
        holding.append(press)
        if !wasOn { tell(of: button, through: press, .always) }
    }

    @inline(never)
    func pressEnded(_ id: PressID, interrupted: Bool) {
        while let index = holding.firstIndex(where: { $0.id == id }) {
            let press = holding.remove(at: index)
            if let button = press.button, !interrupted, !isOn(button) { tell(of: button, through: press, .always) }
        }
    }

    /// `press` stands for the device, and with `isDown` for an input that was down already.
    func look(at press: Press, isDown: Bool, _ look: Look) {
        guard let button = press.button else { return }
        if isDown && !holding.contains(where: { $0.button == button && $0.id == press.id }) {
            holding.append(press)
        }
        if look != .silently { tell(of: button, through: press, look) }
    }

    func offer(_ gesture: Gesture, to action: ActionID) {
        let earlier = progress[action]?.waiting.take()
        if let earlier { agenda.add(.dismiss(earlier, of: action, .superseded)) }
        guard earlier == nil, isFree(action) else { return progress[action, default: Progress()].waiting = gesture }
        fire(gesture, of: action)
    }

    /// A request has told the load, so that is what later states are compared with.
    func stateWasTriggered(_ state: Bool, of action: ActionID) {
        progress[action, default: Progress()].lastFired = state
    }

    /// Passes on one state that need wait no longer. It returns false if there is none.
    func passNext() -> Bool {
        let free = progress.filter { $1.waiting != nil && isFree($0) }.keys.min()
        guard let action = free, let gesture = progress[action]?.waiting.take() else { return false }
        if gesture.state == lastFired(by: action) {
            agenda.add(.dismiss(gesture, of: action, .superseded))
        } else {
            fire(gesture, of: action)
        }
        return true
    }

    /// The button is changing, or the daemon is stopping.
    func drop(_ button: ButtonID) {
        holding.removeAll { $0.button == button }
        for action in buttons[button].changeActions {
            if let gesture = progress[action]?.waiting.take() { agenda.add(.dismiss(gesture, of: action, .cancelled)) }
        }
    }

    func adopt(_ changes: Buttons.Changes) {
        for action in changes.goneActions { progress[action] = nil }
        exist = buttons.all.contains { !buttons[$0].changeActions.isEmpty }
    }

    private func isFree(_ action: ActionID) -> Bool { guards.obstacle(to: .gesture, of: action) == nil }

    private func fire(_ gesture: Gesture, of action: ActionID) {
        progress[action, default: Progress()].lastFired = gesture.state
        agenda.add(.submit(gesture, to: action))
    }

    private func tell(of button: ButtonID, through press: Press, _ look: Look) {
        var gesture = gestures.newGesture(press, of: button, in: .shared)
        gesture.state = isOn(button)
        for action in buttons[button].changeActions {
            let newest = progress[action]?.waiting?.state ?? lastFired(by: action)
            if look == .always || newest != gesture.state { agenda.add(.offerState(gesture, to: action)) }
        }
    }
}
