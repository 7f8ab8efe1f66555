/// What one button wants of its LED.
package struct Light: Equatable, Sendable {
    package let target: LED.Target
    /// The entries that the button's inputs name. Nil if one of them names none.
    package let devices: Set<String>?
    package let isLit: Bool
}

extension Engine {
    /// As of the last `endMoment`. `lightChanges` rises whenever this may have changed.
    package var lights: [Light] {
        buttonsWithLEDs.compactMap { button in
            let named = button.settings.inputs.compactMap(\.device)
            let devices = named.count == button.settings.inputs.count ? Set(named) : nil
            return button.settings.led.map { Light(target: $0.target, devices: devices, isLit: button.isLit) }
        }
    }

    func reviewLight(of button: Button) {
        guard let led = button.settings.led else { return }
        let isLit =
            switch led.when {
            case .ready: block(on: button) == nil
            case .busy: button.actions.contains(where: \.isBusy)
            case .available: button.isInScene && button.actions.contains(where: isAvailable)
            }
        if isLit != button.isLit { lightChanges += 1 }
        button.isLit = isLit
    }
}
