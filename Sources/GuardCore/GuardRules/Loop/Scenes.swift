import GuardModel

/// A change of scene. Presses under way go on.
final class Scenes {
    private let agenda: Agenda
    private let buttons: Buttons
    private let reviews: Reviews
    private let reporter: Reporter
    private let memory: Memory
    private let guards: Guards

    init(_ basics: Basics, memory: Memory, guards: Guards) {
        (agenda, buttons, reviews, reporter) = (basics.agenda, basics.buttons, basics.reviews, basics.reporter)
        (self.memory, self.guards) = (memory, guards)
    }

    func set(_ name: String) {
        memory.setScene(name)
        enter(name)
    }

    func adopt(_ configuration: Configuration) {
        // Otherwise a later reload that brings the scene back would jump into it.
        if let set = memory.scene, !buttons.scenes.contains(set) { memory.setScene(nil) }
        enter(memory.scene ?? configuration.initialScene)
    }

    private func enter(_ name: String) {
        guard name != buttons.scene else { return }
        reporter.publish(.scene(name))
        agenda.add(.sceneChanged)
        buttons.enter(name) { button in
            if buttons[button].isInScene { guards.buttonAppeared(button) }
            reviews.add(button)
        }
    }
}
