extension Engine {
    func read(_ event: InputEvent, on device: Device, isKernelMade: Bool) {
        guard event.type == EventType.key, event.code <= KeyCode.last, event.value != 2 else { return }
        if event.value != 0 {
            keyWentDown(.key(event.code), on: device)
        } else {
            keyCameUp(.key(event.code), on: device, isKernelMade: isKernelMade)
        }
    }

    /// Takes over the keys that are down after lost events, and fires nothing.
    func adoptKeys(_ state: [InputEvent], on device: Device) {
        device.heldKeys = []
        for event in state where event.type == EventType.key && event.code <= KeyCode.last && event.value != 0 {
            if !device.heldKeys.contains(.key(event.code)) { device.heldKeys.append(.key(event.code)) }
        }
    }

    private func keyWentDown(_ key: Key, on device: Device) {
        guard !device.heldKeys.contains(key) else { return }
        device.heldKeys.append(key)
        if let press = device.presses.first(where: { $0.key == key }) { return resume(press) }
        guard let button = device.router.button(for: key) else { return }
        begin(
            Press(device: device, button: button, key: key, contact: nil, began: now, chatter: button.settings.chatter))
    }

    private func keyCameUp(_ key: Key, on device: Device, isKernelMade: Bool) {
        guard let index = device.heldKeys.firstIndex(of: key) else { return }
        device.heldKeys.remove(at: index)
        for press in device.presses where press.key == key {
            if isKernelMade { interrupt(press) } else { lift(press) }
        }
    }
}
