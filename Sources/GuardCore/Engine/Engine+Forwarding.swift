/// Which presses reach a filtered device's clone, and when.
extension Engine {
    /// Takes the verdict of one `press` action.
    func noteVerdict(on press: Press, block: Block?) {
        press.awaitedVerdicts -= 1
        if let block { press.withholding = max(press.withholding, press.withholding(for: block.reason)) }
        forwardIfAllowed(press)
    }

    func forwardIfAllowed(_ press: Press) {
        guard let clone = press.device.clone, press.counts, press.awaitedVerdicts == 0, !press.isForwarded,
            press.button?.settings.consumes != true,
            press.withholding == .none || (press.withholding == .untilDrag && press.contact?.isDrag == true)
        else { return }
        press.isForwarded = true
        if let contact = press.contact { clone.show(contact) }
        if case .step(let code, let direction) = press.key { clone.step(code, direction) }
        guard case .key(let code) = press.key else { return }
        if press.phase == .ended { clone.click(code, at: now) } else { clone.setKey(code, isDown: true) }
    }

    /// A chord can end while its last key is still held. That key then stays down until it comes up.
    func forwardRelease(of press: Press, interrupted: Bool) {
        guard press.isForwarded, case .key(let code) = press.key else { return }
        if interrupted || !press.device.heldKeys.contains(.key(code)) {
            press.device.clone?.setKey(code, isDown: false)
        }
    }

    /// Otherwise a Shift that has come up would still shift the next letter.
    func releaseHeldBackModifiers(before key: Key, on device: Device) {
        guard let clone = device.clone else { return }
        for press in device.presses where press.upSince != nil && press.isForwarded && press.key != key {
            guard case .key(let code) = press.key, KeyCode.isModifier(code), !device.heldKeys.contains(.key(code))
            else { continue }
            end(press, interrupted: false)
            clone.closeFrame(at: now)
        }
    }

    /// Releases on the clone the keys that are not held, and that no press holds back.
    func releaseLooseKeys(on device: Device) {
        guard let clone = device.clone else { return }
        for code in clone.stream.downKeys where !device.heldKeys.contains(.key(code)) {
            if !device.presses.contains(where: { $0.key == .key(code) }) { clone.setKey(code, isDown: false) }
        }
    }

    func flushClones() {
        guard !isReadingFrame else { return }
        for device in devices { flushClone(of: device) }
    }

    func flushClone(of device: Device) {
        device.clone?.flush(
            at: now, sourceContacts: device.slots.count { $0.serial != 0 }, judgesContacts: device.router.takesContacts)
    }
}
