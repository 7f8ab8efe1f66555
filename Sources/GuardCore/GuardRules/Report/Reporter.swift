import GuardModel

/// Numbers the events, counts the verdicts, keeps secrets, and collects the effects for the driver.
public final class Reporter {
    public var configurationHash: String?
    var numbering: Numbering
    private let isLive: Bool
    private let buttons: Buttons
    private let timers: Timers
    private let codes: ScannedCodes
    private var effects: Buffer<Effect> = Buffer()
    private var eventsAmongEffects: Int = 0
    /// They are listed by button.
    private var counts: Buffer<Counts> = Buffer()
    private var deviceNames: Buffer<(device: DeviceID, name: String)> = Buffer()

    init(mode: Mode, buttons: Buttons, timers: Timers, codes: ScannedCodes, lastSeq: UInt64) {
        numbering = Numbering(after: lastSeq)
        isLive = mode.isLive
        self.buttons = buttons
        self.timers = timers
        self.codes = codes
    }

    public var seq: UInt64 { numbering.last }
    public var effectCount: Int { effects.count }
    public var hasEffectsBeyondEvents: Bool { effects.count != eventsAmongEffects }

    public func takeEffects() -> [Effect] {
        defer {
            effects.removeAll()
            eventsAmongEffects = 0
        }
        return effects.array
    }

    @discardableResult
    public func publish(_ body: Event.Body) -> Event {
        let event = Event(seq: numbering.next(), time: timers.now, body: body)
        effects.append(.publish(event))
        eventsAmongEffects += 1
        return event
    }

    public func deviceCame(_ device: DeviceID, named name: String, isAnnounced: Bool) {
        deviceNames.append((device, name))
        if isLive && isAnnounced { publish(.device(name, isPresent: true)) }
    }

    public func deviceLeft(_ device: DeviceID) {
        guard let index = deviceNames.firstIndex(where: { $0.device == device }) else { return }
        let name = deviceNames.remove(at: index).name
        if isLive { publish(.device(name, isPresent: false)) }
    }

    public func codeWasTooLong() { request(.codeLimitReached) }

    func request(_ effect: Effect) { effects.append(effect) }

    func counts(of button: ButtonID) -> Counts { counts[button] }

    func countFailure(of button: ButtonID) { counts[button].failed += 1 }

    /// An acceptance, as yet with nothing but its names and its code.
    func verdict(on button: ButtonID, press: Press?) -> Verdict {
        var verdict = Verdict(button: buttons[button].settings.name, device: name(of: press?.device))
        verdict.configuration = configurationHash
        verdict.code = codes.text(of: press?.key)
        if buttons[button].settings.reveals && verdict.code == nil { verdict.key = press?.key }
        return verdict
    }

    /// An acceptance of the gesture, with its secrets still in it.
    func verdict(on gesture: Gesture, of action: ActionID) -> Verdict {
        var verdict = verdict(on: gesture.button, press: gesture.press)
        verdict.action = buttons[action].settings.name
        verdict.count = gesture.count
        verdict.gap = gesture.gap
        verdict.isRepeat = gesture.isRepeat
        verdict.isInterrupted = gesture.isInterrupted
        verdict.state = gesture.state
        return verdict
    }

    func announceDrag(on button: ButtonID, of device: DeviceID) {
        if isLive { publish(.dragged(button: buttons[button].settings.name, device: name(of: device))) }
    }

    func announceForwarded(by button: ButtonID, on device: DeviceID) {
        publish(.forwarded(button: buttons[button].settings.name, device: name(of: device)))
    }

    /// It returns nil for an acceptance that is only counted, because even its timing would give typing away.
    func announce(_ verdict: Verdict, on button: ButtonID, press: Press?) -> Event? {
        counts[button].add(verdict)
        if isLive && buttons[button].isSecret && verdict.block == nil && press?.isWildcard == true && press?.key != nil
            && verdict.code == nil
        {
            return nil
        }
        return publish(.verdict(revealing(verdict, on: button, press: press)))
    }

    /// With the key, the code or the point, only where they may be told.
    func revealing(_ plain: Verdict, on button: ButtonID, press: Press?) -> Verdict {
        var verdict = plain
        let reveals = !isLive || buttons[button].settings.reveals
        if !reveals { verdict.code = nil }
        // A switch that was found off has no press.
        guard reveals, verdict.code == nil, press?.id != 0 else { return verdict }
        verdict.key = press?.key
        verdict.point = press?.key == nil ? press?.start : nil
        return verdict
    }

    /// A secret button tells only of the blocks that no key caused.
    func announceable(_ reason: Reason?, of button: ButtonID) -> Reason? {
        guard isLive, buttons[button].isSecret else { return reason }
        return reason == .disabled || reason == .locked || reason == .hidden ? reason : nil
    }

    func adopt(_ changes: Buttons.Changes) {
        for button in changes.newButtons { counts.put(Counts(), at: button.value) }
    }

    private func name(of device: DeviceID?) -> String? {
        deviceNames.indices.first { deviceNames[$0].device == device }.map { deviceNames[$0].name }
    }
}
