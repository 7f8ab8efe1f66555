extension Engine {
    package func requestScene(_ name: String) throws(Refusal) {
        guard scenes.contains(name) else { throw .unknownScene(name) }
        setScene(name)
    }

    func setScene(_ name: String) {
        guard saved.scene != name else { return }
        saved.scene = name
        save()
        enterScene(name)
    }

    /// Presses under way go on.
    func enterScene(_ name: String) {
        guard name != scene else { return }
        scene = name
        publish(.scene(name))
        for button in buttons where button.settings.exists(in: name) != button.isInScene {
            button.isInScene.toggle()
            // So that the second half of a double tap cannot fall through to it.
            for action in button.actions where button.isInScene {
                action.entryCooldownEnd = now + action.settings.cooldown
            }
            review(button)
        }
        reroute()
    }
}
