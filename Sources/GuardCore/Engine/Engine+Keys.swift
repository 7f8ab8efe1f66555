extension Engine {
    func read(_ event: InputEvent, on device: Device, isKernelMade: Bool) {
        device.clone?.pass(event)
        guard event.type == EventType.key, event.code <= KeyCode.last else { return }
        if event.value == 0 {
            keyCameUp(.key(event.code), on: device, isKernelMade: isKernelMade)
        } else if event.value != 2 {
            keyWentDown(.key(event.code), on: device)
        }
        device.clone?.keyWasHandled()
    }

    /// Takes over the state that followed lost events, and fires nothing. The clone catches up with unmapped keys.
    func adopt(_ state: [InputEvent], on device: Device) {
        let before = device.heldKeys
        device.heldKeys = []
        device.clone?.forgetSourceKeys()
        for event in state {
            device.clone?.pass(event)
            guard event.type == EventType.key, event.code <= KeyCode.last, event.value != 0 else { continue }
            let key = Key.key(event.code)
            if !device.heldKeys.contains(key) { device.heldKeys.append(key) }
            if device.hasLostEvents && !before.contains(key) && device.router.route(for: key) == nil {
                device.clone?.setKey(event.code, isDown: true)
            }
        }
        releaseLooseKeys(on: device)
    }

    private func keyWentDown(_ key: Key, on device: Device) {
        guard !device.heldKeys.contains(key) else { return }
        device.heldKeys.append(key)
        releaseHeldBackModifiers(before: key, on: device)
        if let press = device.presses.first(where: { $0.key == key }) { return resume(press) }
        if let route = device.router.route(for: key) { return begin(Press(route, key: key, on: device, at: now)) }
        guard case .key(let code) = key else { return }
        // Its contact is the press, and is dealt with at the end of the frame.
        let isPartOfContact = KeyCode.describesContact(code) || device.tracker?.surface.isTouchKey(code) == true
        if isPartOfContact || !swallowsPress(on: device) { device.clone?.setKey(code, isDown: true) }
    }

    private func keyCameUp(_ key: Key, on device: Device, isKernelMade: Bool) {
        guard let index = device.heldKeys.firstIndex(of: key) else { return }
        device.heldKeys.remove(at: index)
        for press in device.presses where press.key == key {
            if isKernelMade { interrupt(press) } else { lift(press) }
        }
        releaseLooseKeys(on: device)
    }
}
