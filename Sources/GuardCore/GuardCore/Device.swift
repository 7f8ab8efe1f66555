import GuardInput
import GuardModel
import GuardRules

/// A device that the engine is reading: its frames go in, and its clone's come out.
package final class Device {
    package let description: DeviceDescription
    package let entry: DeviceEntry
    /// How often the kernel has dropped its events.
    package private(set) var drops: UInt64 = 0
    let id: DeviceID
    private let rules: Rules
    private let routes: Routes
    private let keyMap: KeyMap
    private let keys: KeyReader
    private let scanner: ScanReader?
    private let source: Source
    private let contacts: ContactReader?
    private let clone: Clone?

    init(_ description: DeviceDescription, entry: DeviceEntry, id: DeviceID, rules: Rules) {
        let surface = Surface(description, entry: entry)
        let source = Source(
            id: id, entry: entry, reach: surface?.reach(of: entry.radius, pixels: entry.size) ?? Reach())
        let routes = Routes(buttons: rules.buttons, placements: rules.placements, entry: entry, kind: description.kind)
        let clone = entry.access.filters ? Clone(description, surface: surface) : nil
        self.description = description
        self.entry = entry
        self.id = id
        self.rules = rules
        self.routes = routes
        self.clone = clone
        keyMap = KeyMap(description, surface: surface)
        self.source = source
        scanner = entry.scanner.map {
            ScanReader(rules: rules, source: source, routes: routes, settings: $0, clone: clone)
        }
        keys = KeyReader(
            rules: rules, source: source, routes: routes, keys: keyMap, clone: clone, reversal: entry.reversal,
            codes: scanner?.withheld)
        contacts = surface.map {
            ContactReader(
                rules: rules, source: source, entry: entry, routes: routes, surface: $0, clone: clone?.contacts)
        }
    }

    package var takesContacts: Bool { contacts != nil && routes.takesContacts }

    /// Whether the device has what the input needs.
    package func canGive(_ input: Binding) -> Bool {
        guard input.device ?? entry.name == entry.name else { return false }
        if input.source.isPlace { return contacts != nil && (description.kind != .touchpad || input.device != nil) }
        if input.source.isCode { return scanner != nil }
        return input.source.keys.allSatisfy { key in
            switch key {
            case .key(let code):
                description.has(EventType.key, code) && !(takesContacts && code == KeyCode.left)
                    && (scanner == nil || code >= KeyCode.firstButton)
            case .code: false
            case .toggle(let code): description.has(EventType.toggle, code)
            case .axis(let code, _): keyMap.isKeyAxis(code)
            case .step(let code, _): description.has(EventType.relative, code)
            }
        }
    }

    /// Lends the frames that the clone is to send now, if there are any, and then forgets them.
    @inline(__always)
    package func takeForwarded<Failure>(_ send: (UnsafeBufferPointer<StampedEvent>) throws(Failure) -> Void)
        throws(Failure)
    {
        try clone?.takeFrames(send)
    }

    package var stuckCount: Int { rules.stuck.all.count { $0.device == id } }

    /// It is for `idle`. A switch is never down, and neither is what the rules ignore.
    var hasInputDown: Bool {
        keys.holdsUnmappedKey
            || rules.presses.on(id).contains { $0.isDown && !$0.isIgnored && $0.press.key?.isToggle != true }
    }

    var inputsSoFar: UInt64 { keys.keysSoFar &+ (contacts?.landings ?? 0) &+ (scanner?.keysSoFar ?? 0) }

    /// Until then, what is found down was down before the device was opened.
    private var hasLostEvents: Bool { drops > 0 }

    func takeSteps(of axes: UInt) { keys.takeSteps(of: axes) }

    func refreshRoutes() { routes.refresh() }

    @inline(__always)
    func read(_ frame: Frame) {
        guard let question = contacts?.question, question.isOpen else { return read(frame, at: rules.now) }
        question.hold(Frame(time: rules.now, kind: frame.kind, events: frame.events))
        resumeContacts()
    }

    func takeAnswer(_ control: Control?, for ticket: UInt64) {
        guard contacts?.question.take(control, for: ticket) == false else { return resumeContacts() }
        if let control { contacts?.takeLateAnswer(control, for: ticket) }
    }

    /// Reads the frames that have waited for the helper, as far as the next question.
    @inline(never)
    private func resumeContacts(givingUp: Bool = false) {
        guard let contacts else { return }
        repeat {
            if givingUp { contacts.question.giveUp() }
            contacts.resume()
            flushClone()
            while let frame = contacts.question.nextFrame() {
                read(frame, at: frame.time)
                flushClone()
            }
        } while givingUp && contacts.question.isOpen
    }

    /// Nothing that the device has sent is left waiting.
    func stopAsking() { if contacts?.question.isOpen == true { resumeContacts(givingUp: true) } }

    private func read(_ frame: Frame, at time: Moment) {
        guard frame.kind != .resync else {
            drops &+= 1
            adopt(frame.events, afterLoss: true)
            lookAtSwitches(.silently)
            return lookAtSwitches(.ifDifferent)
        }
        if let scanner { return read(frame, with: scanner) }
        for event in frame.events where !keyMap.isMultitouch(event) {
            keys.read(event, isKernelMade: frame.kind == .kernelMade)
        }
        contacts?.read(frame, at: time, catchesUp: hasLostEvents)
    }

    /// For the states of switches that no press has told of.
    @inline(never)
    func lookAtSwitches(_ look: Switches.Look) {
        guard rules.switches.exist else { return }
        for button in rules.buttons.all where rules.buttons[button].isSwitch && rules.buttons[button].isInScene {
            let inputs = rules.buttons[button].settings.inputs.filter(canGive).map(\.source.keys)
            guard !inputs.isEmpty else { continue }
            let key = inputs.first { !$0.isEmpty && $0.allSatisfy(keys.isHeld) }?.last
            rules.decide { $0.switchWasSeen(button, heldBy: key, on: source, look) }
        }
        rules.finishSteps()
    }

    /// Does what has fallen due by a reader's alarm.
    func catchUp() {
        scanner?.catchUp()
        keys.catchUp()
        guard let question = contacts?.question, question.isOpen else { return }
        question.giveUpIfDue()
        resumeContacts()
    }

    func doubtFirstKeys() { scanner?.doubtFirstKeys() }

    @inline(never)
    private func read(_ frame: Frame, with scanner: ScanReader) {
        for event in frame.events {
            if scanner.takes(event) {
                scanner.read(event)
            } else {
                keys.read(event, isKernelMade: frame.kind == .kernelMade)
            }
            keys.forwardCloneOrders()
        }
    }

    /// Interrupts every press, and goes on from that state.
    @inline(never)
    func adopt(_ state: [InputEvent], afterLoss: Bool = false) {
        rules.interruptAll(on: id)
        scanner?.adopt(state, hasLostEvents: afterLoss)
        keys.adopt(state.filter { scanner?.takes($0) != true }, catchesUp: hasLostEvents)
        contacts?.read(Frame(time: rules.now, kind: .resync, events: state), at: rules.now, catchesUp: hasLostEvents)
    }

    /// Interrupts only the inputs that are still down.
    func recordingEnded() {
        for held in rules.presses.on(id) where held.isDown { rules.decide { $0.interrupt(held.press.id) } }
        rules.finishSteps()
        keys.adopt([], catchesUp: false)
    }

    /// Brings the clone up to date with what the rules have decided.
    func flushClone() {
        if rules.forwarder.hasCloneOrders {
            contacts?.forwardCloneOrders()
            keys.forwardCloneOrders()
        }
        keys.sendWaitingMotion()
        clone?.flush(at: rules.now, sourceContacts: contacts?.count ?? 0, judgesContacts: routes.takesContacts)
    }
}
