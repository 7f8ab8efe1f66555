import GuardModel

/// A change of scene. Presses under way go on.
final class Scenes {
    private let agenda: Agenda
    private let timers: Timers
    private let buttons: Buttons
    private let staleButtons: StaleButtons
    private let reporter: Reporter
    private let lasting: LastingState
    private let guards: Guards
    private var initial: String = ""
    private var enteredAt: Moment = .longAgo
    /// The buttons that the last change brought.
    private var appeared: [ButtonID] = []

    init(_ shared: SharedOwners, lasting: LastingState, guards: Guards) {
        agenda = shared.agenda
        buttons = shared.buttons
        staleButtons = shared.staleButtons
        reporter = shared.reporter
        timers = shared.timers
        self.lasting = lasting
        self.guards = guards
    }

    func set(_ name: String) {
        lasting.setScene(name)
        enter(name)
    }

    /// Makes the `entry_wait` of the buttons that came last that long from now, if they came since `start`.
    func prolongEntry(since start: Moment, by length: Interval) {
        for button in appeared where enteredAt >= start {
            guards.startEntryWait(of: button, forAtMost: length)
            staleButtons.add(button)
        }
    }

    func adopt(_ configuration: Configuration) {
        appeared = []
        initial = configuration.initialScene
        resume()
    }

    /// Enters the scene that was set last.
    func resume() {
        // Otherwise a later reload that brings the scene back would jump into it.
        if let set = lasting.scene, !buttons.scenes.contains(set) { lasting.setScene(nil) }
        enter(lasting.scene ?? initial)
    }

    private func enter(_ name: String) {
        guard name != buttons.scene else { return }
        reporter.publish(.scene(name))
        agenda.add(.sceneChanged)
        enteredAt = timers.now
        appeared.removeAll(keepingCapacity: true)
        buttons.enter(name) { button in
            if buttons[button].isInScene {
                guards.startEntryWait(of: button, forAtMost: Limits.longestInterval)
                appeared.append(button)
            }
            staleButtons.add(button)
        }
    }
}
