extension Engine {
    /// Acts on what the tracker made of a frame: moves and lifts, then new contacts.
    func followContacts(on device: Device, isKernelMade: Bool) {
        guard let tracker = device.tracker else { return }
        for index in device.slots.indices where device.slots[index].serial != 0 {
            let serial = tracker.slots[index].serial
            let press = device.slots[index].press
            let hasLifted = serial != device.slots[index].serial
            if hasLifted { device.slots[index] = Device.SlotUse() }
            guard let press, press.phase == .down else { continue }
            // A mouse is released where it is. A panel's position means nothing without a finger.
            if !hasLifted
                || (serial == 0 && press.contact?.usesLeftButton == true && tracker.surface.reporting == .single)
            {
                move(press, with: index, of: tracker)
            }
            guard hasLifted else { continue }
            if isKernelMade { interrupt(press) } else { lift(press) }
        }
        for index in device.slots.indices where device.slots[index].serial == 0 {
            let serial = tracker.slots[index].serial
            guard serial != 0 || tracker.slots[index].hadBriefContact else { continue }
            let contact = Contact(in: index, of: tracker)
            let press = tracker.foundContactsDown ? adopt(contact, on: device) : land(contact, of: tracker, on: device)
            if serial == 0 { lift(press) } else { device.slots[index] = Device.SlotUse(serial: serial, press: press) }
        }
    }

    private func land(_ contact: Contact, of tracker: ContactTracker, on device: Device) -> Press {
        if !contact.axes.isPalm, let press = nearestLifted(to: contact.start, on: device) {
            resume(press)
            move(press, with: contact.slot, of: tracker)
            return press
        }
        let route = contact.axes.isPalm ? nil : device.router.route(at: contact.start)
        let press = Press(route, contact: contact, on: device, at: now)
        begin(press)
        return press
    }

    /// A contact that came down unseen presses nothing, and neither do its dropouts.
    private func adopt(_ contact: Contact, on device: Device) -> Press {
        let press = Press(nil, contact: contact, on: device, at: now)
        device.presses.append(press)
        press.counts = true
        if !device.hasLostEvents || device.router.route(at: contact.start) != nil { press.withholding = .always }
        forwardIfAllowed(press)
        return press
    }

    private func nearestLifted(to point: Point, on device: Device) -> Press? {
        var nearest: Press?
        var least = device.radius + 1
        for press in device.presses where press.upSince != nil && press.contact?.axes.isPalm == false {
            guard let distance = press.contact?.position.distance(to: point), distance < least else { continue }
            (nearest, least) = (press, distance)
        }
        return nearest
    }

    private func move(_ press: Press, with slot: Int, of tracker: ContactTracker) {
        guard let contact = press.contact else { return }
        contact.follow(slot, of: tracker)
        // A finger that turns out to be a palm is no tap or hold either.
        guard !contact.isDrag, contact.axes.isPalm || contact.position.distance(to: contact.start) > press.device.radius
        else { return }
        contact.isDrag = true
        if let button = press.button {
            endTapRun(joinedBy: press, of: button)
            button.lanes.forgetSpot(of: contact)
        }
        forwardIfAllowed(press)
    }
}
