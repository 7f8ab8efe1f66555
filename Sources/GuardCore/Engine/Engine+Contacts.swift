extension Engine {
    /// Acts on what the tracker made of a frame: moves and lifts, then new contacts.
    func followContacts(on device: Device, isKernelMade: Bool) {
        guard let tracker = device.tracker else { return }
        for index in device.slots.indices where device.slots[index].serial != 0 {
            let slot = tracker.slots[index]
            let press = device.slots[index].press
            let hasLifted = slot.serial != device.slots[index].serial
            if hasLifted { device.slots[index] = Device.SlotUse() }
            guard let press, press.phase == .down else { continue }
            if !hasLifted {
                move(press, to: tracker.surface.point(of: slot.axes))
            } else if isKernelMade {
                interrupt(press)
            } else {
                lift(press)
            }
        }
        for index in device.slots.indices where device.slots[index].serial == 0 {
            let slot = tracker.slots[index]
            guard slot.serial != 0 || slot.hadBriefContact else { continue }
            let point = tracker.surface.point(of: slot.axes)
            let press = tracker.foundContactsDown ? adoptContact(at: point, on: device) : land(at: point, on: device)
            if slot.serial == 0 {
                lift(press)
            } else {
                device.slots[index] = Device.SlotUse(serial: slot.serial, press: press)
            }
        }
    }

    private func land(at point: Point, on device: Device) -> Press {
        if let press = nearestLifted(to: point, on: device) {
            resume(press)
            move(press, to: point)
            return press
        }
        let press = newPress(at: point, on: device, for: device.router.button(at: point))
        begin(press)
        return press
    }

    /// A contact that came down unseen presses nothing, and neither do its dropouts.
    private func adoptContact(at point: Point, on device: Device) -> Press {
        let press = newPress(at: point, on: device, for: nil)
        device.presses.append(press)
        return press
    }

    private func newPress(at point: Point, on device: Device, for button: Button?) -> Press {
        let chatter = button?.settings.chatter ?? (device.router.takesContacts ? ButtonSettings.defaultChatter : .zero)
        return Press(
            device: device, button: button, key: nil, contact: Contact(at: point), began: now, chatter: chatter)
    }

    private func nearestLifted(to point: Point, on device: Device) -> Press? {
        var nearest: Press?
        var least = device.radius + 1
        for press in device.presses where press.upSince != nil {
            guard let distance = press.contact?.position.distance(to: point), distance < least else { continue }
            (nearest, least) = (press, distance)
        }
        return nearest
    }

    private func move(_ press: Press, to point: Point) {
        press.contact?.position = point
    }
}
