import GuardModel

/// An app clicks when the finger comes up, so on a filtered screen a contact's timers last a while from then.
///
///     finger     ‾‾|__________________|‾‾‾‾‾‾‾‾
///     cooldown     [-----------)      [------)      from the landing, and at least 300 ms from the lift
final class Lifts {
    private struct Judged {
        let gesture: Gesture
        let action: ActionID
        let obstacle: Obstacle?
    }

    private static let afterLift: Interval = .milliseconds(300)
    private static let longestTap: Interval = .milliseconds(200)

    private let timers: Timers
    private let buttons: Buttons
    private let presses: Presses
    private let scenes: Scenes
    private let guards: Guards
    /// The verdicts of `press` actions on the contacts that are under way, and no drags.
    private var judged: Buffer<Judged> = Buffer()

    init(_ shared: SharedOwners, presses: Presses, scenes: Scenes, guards: Guards) {
        timers = shared.timers
        buttons = shared.buttons
        self.presses = presses
        self.scenes = scenes
        self.guards = guards
    }

    func contactWasJudged(_ gesture: Gesture, by action: ActionID, _ obstacle: Obstacle?) {
        guard let press = gesture.press, !press.isDrag, presses.isUnderWay(press.id) else { return }
        judged.append(Judged(gesture: gesture, action: action, obstacle: obstacle))
    }

    /// The contact came up, or `max_press` lifted it on the clone.
    func appMayClick(_ id: PressID) {
        for index in judged.indices where judged[index].gesture.press?.id == id {
            let one = judged[index]
            guards.prolongTimers(of: one.action, after: one.gesture, one.obstacle, by: Lifts.afterLift)
            // The app changes its screen at the lift too, and a firm press would use up the new buttons' wait.
            guard one.obstacle == nil, buttons[one.action].settings.setScene != nil,
                let began = one.gesture.press?.began,
                timers.now - began > Lifts.longestTap
            else { continue }
            scenes.prolongEntry(since: began, by: Lifts.afterLift)
        }
    }

    func forget(_ id: PressID) { judged.removeAll { $0.gesture.press?.id == id } }

    func clear(_ button: ButtonID) { judged.removeAll { $0.gesture.button == button } }
}
