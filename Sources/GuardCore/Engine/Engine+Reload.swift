extension Engine {
    /// An unchanged button notices nothing. A changed one has its presses interrupted and its timers cleared,
    /// and keeps what a timer must not undo: running work, locks, uses and what requests have set.
    ///
    /// Devices whose entries changed are the driver's to detach and attach again.
    package func reconfigure(_ configuration: Configuration) {
        let wanted = Dictionary(configuration.buttons.map { ($0.name, $0) }) { first, _ in first }
        for button in buttons where wanted[button.settings.name] != button.settings {
            retire(button, for: wanted[button.settings.name])
        }
        var added: [Button] = []
        buttons = configuration.buttons.map { settings in
            if let button = buttonsByName[settings.name] { return button }
            let button = Button(settings)
            added.append(button)
            return button
        }
        buttonsByName = Dictionary(buttons.map { ($0.settings.name, $0) }) { first, _ in first }
        buttons.forEach(restoreSavedState)
        buttonsWithLEDs = buttons.filter { $0.settings.led != nil }
        lightChanges += 1
        steppedAxes = Engine.steppedAxes(of: configuration)
        regroup()
        scenes = configuration.scenes
        for button in buttons { button.isInScene = button.settings.exists(in: scene) }
        reroute()
        // Otherwise a later reload that brings the scene back would jump into it.
        if let set = saved.scene, !scenes.contains(set) {
            saved.scene = nil
            save()
        }
        enterScene(saved.scene ?? configuration.initialScene)
        added.forEach(applyLocks)
        for button in added { button.announcedReason = announceable(block(on: button), of: button) }
        buttons.forEach(review)
        reconfigureSleep(configuration.devices ?? [])
        flushClones()
    }

    /// The one that was last set, while the configuration still knows it.
    static func scene(for configuration: Configuration, saved: SavedState) -> String {
        saved.scene.flatMap { configuration.scenes.contains($0) ? $0 : nil } ?? configuration.initialScene
    }

    /// In any scene, so that a change of scene need not reach the devices.
    private static func steppedAxes(of configuration: Configuration) -> UInt {
        var bits: UInt = 0
        for case .step(let code, _) in configuration.buttons.flatMap(\.inputs).flatMap(\.source.keys) {
            bits |= 1 << code
        }
        return bits
    }

    func reroute() {
        for device in devices { device.router = Router(buttons: buttons, entry: device.entry, kind: device.kind) }
    }

    private func retire(_ button: Button, for successor: ButtonSettings?) {
        for press in devices.flatMap(\.presses) where press.button === button { end(press, interrupted: true) }
        dropWaitingGestures(of: button)
        cancelWork(of: button, runningToo: false)
        if let successor { return change(button, to: successor) }
        deadlines.cancel(button.nextReview)
        // A spot holds its device, whose router may hold the button.
        button.restartLanes()
        button.group = nil
        button.needsReview = false
        button.isRemoved = true
    }

    private func change(_ button: Button, to settings: ButtonSettings) {
        let renaming = button.renaming(in: settings)
        if let (old, new) = renaming, let uses = saved.uses[settings.name]?.removeValue(forKey: old) {
            saved.uses[settings.name]?[new] = uses
            save()
        }
        let changesGroup = settings.group != button.settings.group
        button.adopt(settings, renaming: renaming)
        if changesGroup { applyLocks(to: button) }
    }

    private func applyLocks(to button: Button) {
        button.lock = ButtonLock()
        for lock in locks.all where button.isWithin(lock.scope) { button.lock.add(lock) }
    }

    private func restoreSavedState(of button: Button) {
        button.enabledByRequest = saved.enabled[button.settings.name]
        let uses = saved.uses[button.settings.name]
        for action in button.actions { action.uses = uses?[action.settings.name] ?? 0 }
    }

    private func regroup() {
        for group in groups.values { group.dissolve() }
        groups = [:]
        for button in buttons {
            button.group = button.settings.group.map { name in
                let group = groups[name] ?? Group()
                groups[name] = group
                group.add(button)
                return group
            }
        }
    }
}
