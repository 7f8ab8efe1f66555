extension Engine {
    /// `state` lists what is down already, which is ignored.
    package func attach(_ description: DeviceDescription, entry: DeviceEntry, state: [InputEvent] = []) -> Device {
        let device = Device(description, entry: entry, buttons: buttons)
        devices.append(device)
        if mode == .live { publish(.device(entry.name, isPresent: true)) }
        read(Frame(time: now, kind: .resync, events: state), from: device)
        return device
    }

    package func detach(_ device: Device) {
        guard devices.contains(where: { $0 === device }) else { return }
        read(Frame(time: now, kind: .resync), from: device)
        for press in device.presses { end(press, interrupted: true) }
        flushClone(of: device)
        devices.removeAll { $0 === device }
        if mode == .live { publish(.device(device.entry.name, isPresent: false)) }
    }

    package func receive(_ frame: Frame, from device: Device) {
        advance(to: frame.time)
        if frame.kind == .resync { device.hasLostEvents = true }
        if !sleeps.isEmpty && frame.events.contains(where: { $0.type != EventType.led }) { noteInput() }
        read(frame, from: device)
    }

    /// Nobody can tell what was released while the machine slept.
    package func machineWasSuspended() {
        devices.forEach(interruptPresses)
        flushClones()
    }

    /// Interrupts only the inputs that are still down. Other deadlines run out.
    package func recordingEnded(on device: Device) {
        for press in device.presses where press.phase == .down { interrupt(press) }
        device.heldKeys = []
        device.clone?.forgetSourceKeys()
        releaseLooseKeys(on: device)
        flushClones()
    }

    /// Interrupts every press and cancels all work. The effects that stop the commands follow.
    package func shutDown() {
        for button in buttons {
            dropWaitingGestures(of: button)
            cancelWork(of: button, runningToo: true)
        }
        for work in workBySeq.values.sorted(by: { $0.gesture < $1.gesture }) where !work.action.isRelease {
            cancel(work)
        }
        for device in devices { detach(device) }
    }

    /// The relative axes whose events matter, as bits. Nil if every event does.
    package func relativeAxesNeeded(from device: Device) -> UInt? {
        device.clone != nil || !sleeps.isEmpty ? nil : steppedAxes
    }

    private func read(_ frame: Frame, from device: Device) {
        isReadingFrame = true
        if frame.kind == .resync {
            interruptPresses(on: device)
            adopt(frame.events, on: device)
        } else {
            for event in frame.events { read(event, on: device, isKernelMade: frame.kind == .kernelMade) }
        }
        device.tracker?.read(frame)
        followContacts(on: device, isKernelMade: frame.kind == .kernelMade)
        isReadingFrame = false
        flushClones()
    }

    private func interruptPresses(on device: Device) {
        for press in device.presses where press.button != nil { end(press, interrupted: true) }
        for button in buttons { dropWaitingGestures(of: button) { $0.device === device } }
    }
}
