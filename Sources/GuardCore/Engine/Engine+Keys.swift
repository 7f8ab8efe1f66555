extension Engine {
    /// One event may claim any number of steps. No wheel turns this far in a frame.
    private static let stepLimit: UInt32 = 256

    func read(_ event: InputEvent, on device: Device, isKernelMade: Bool) {
        if event.type == EventType.relative { return readSteps(event, on: device) }
        device.clone?.pass(event)
        if event.type == EventType.absolute { return readAxis(event, on: device) }
        guard let key = device.key(for: event) else { return }
        if event.value == 0 {
            keyCameUp(key, on: device, isKernelMade: isKernelMade && !key.isToggle)
        } else if event.value != 2 {
            keyWentDown(key, on: device)
        }
        device.clone?.keyWasHandled()
    }

    /// Takes over the state that followed lost events, and fires nothing. The clone catches up with unmapped keys.
    func adopt(_ state: [InputEvent], on device: Device) {
        let before = device.heldKeys
        device.heldKeys = []
        device.clone?.forgetSourceKeys()
        for event in state where event.type != EventType.relative {
            device.clone?.pass(event)
            guard let key = device.key(for: event), event.value != 0 || event.type == EventType.absolute else {
                continue
            }
            if !device.heldKeys.contains(key) { device.heldKeys.append(key) }
            if case .key(let code) = key, device.hasLostEvents, !before.contains(key),
                device.router.route(for: key, held: device.heldKeys) == nil
            {
                device.clone?.setKey(code, isDown: true)
            }
        }
        releaseLooseKeys(on: device)
    }

    private func readAxis(_ event: InputEvent, on device: Device) {
        guard device.isKeyAxis(event.code) else { return }
        let pushed = device.key(for: event)
        if pushed != .axis(event.code, .minus) { keyCameUp(.axis(event.code, .minus), on: device, isKernelMade: false) }
        if pushed != .axis(event.code, .plus) { keyCameUp(.axis(event.code, .plus), on: device, isKernelMade: false) }
        if let pushed { keyWentDown(pushed, on: device) }
    }

    private func readSteps(_ event: InputEvent, on device: Device) {
        // A wheel's fine-grained twin would scroll the app past the guards, so it comes with each forwarded step.
        let code = takesSteps(of: event.code) ? event.code : RelativeCode.coarse(event.code)
        let key = Key.step(code, event.value < 0 ? .minus : .plus)
        guard takesSteps(of: code), device.router.route(for: key, held: device.heldKeys) != nil else {
            device.clone?.pass(event)
            return
        }
        guard code == event.code else { return }
        for _ in 0..<min(event.value.magnitude, Engine.stepLimit) {
            keyWentDown(key, on: device)
            keyCameUp(key, on: device, isKernelMade: false)
        }
    }

    private func takesSteps(of code: UInt16) -> Bool { steppedAxes & (1 << code) != 0 }

    private func keyWentDown(_ key: Key, on device: Device) {
        guard !device.heldKeys.contains(key) else { return }
        device.heldKeys.append(key)
        if key.canBeWithheld { releaseHeldBackModifiers(before: key, on: device) }
        let continued = device.presses.filter { $0.involves(key) }
        for press in continued {
            if press.chord.allSatisfy(device.heldKeys.contains) {
                resume(press)
            } else if press.key == key {
                // The chord has broken, and its key's bounce must not press the plain button.
                reject(press, as: .chatter, gap: press.upSince.map { now - $0 })
            }
        }
        guard !continued.contains(where: { $0.key == key }) else { return }
        let hasContinuedChord = continued.contains { $0.phase == .down }
        if let route = device.router.route(for: key, held: hasContinuedChord ? [] : device.heldKeys) {
            return begin(Press(route, key: key, on: device, at: now))
        }
        guard case .key(let code) = key else { return }
        // Its contact is the press, and is dealt with at the end of the frame.
        let isPartOfContact = KeyCode.describesContact(code) || device.tracker?.surface.isTouchKey(code) == true
        if isPartOfContact || !swallowsPress(on: device) { device.clone?.setKey(code, isDown: true) }
    }

    private func keyCameUp(_ key: Key, on device: Device, isKernelMade: Bool) {
        guard let index = device.heldKeys.firstIndex(of: key) else { return }
        device.heldKeys.remove(at: index)
        for press in device.presses where press.involves(key) {
            if isKernelMade { interrupt(press) } else { lift(press) }
        }
        releaseLooseKeys(on: device)
    }
}
