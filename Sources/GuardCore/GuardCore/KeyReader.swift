import GuardInput
import GuardModel
import GuardRules

/// Turns one device's keys, switches, axes and wheels into presses, and puts on its clone those that are forwarded.
final class KeyReader {
    /// One event may claim any number of steps. No wheel turns this far in a frame.
    private static let stepLimit: UInt32 = 256

    private(set) var keysSoFar: UInt64 = 0
    private let rules: Rules
    private let source: Source
    private let routes: Routes
    private let keys: KeyMap
    private let clone: Clone?
    private var held: Buffer<Key> = Buffer()
    /// Room for the held keys that are not stuck.
    private var free: Buffer<Key> = Buffer()
    /// The relative axes that some button takes steps of, as bits.
    private var steppedAxes: UInt = 0
    private var reversals: Reversals?
    private var times: KeyTimes = KeyTimes()
    private let codes: WithheldCodes?
    private let windows: BounceWindows
    private let motion: MouseMotion?
    /// These axes were refused as `reversed`, and are pressed after all if they stay.
    private var rebounding: [Key] = []
    private var alarm: ReaderAlarm = ReaderAlarm()

    init(
        rules: Rules, source: Source, routes: Routes, keys: KeyMap, clone: Clone?, reversal: Interval,
        codes: WithheldCodes?
    ) {
        reversals = reversal > .zero ? Reversals(length: reversal) : nil
        self.codes = codes
        windows = BounceWindows(rules: rules, device: source.id, clone: clone)
        motion = clone.map { MouseMotion(rules: rules, device: source.id, clone: $0) }
        self.rules = rules
        self.source = source
        self.routes = routes
        self.keys = keys
        self.clone = clone
    }

    /// Whether a key that no button maps is held. The rules know of the others.
    var holdsUnmappedKey: Bool {
        held.contains { key in
            guard case .key(let code) = key, !keys.isPartOfContact(code) else { return false }
            return !rules.presses.on(source.id).contains { $0.press.key == key }
        }
    }

    func takeSteps(of axes: UInt) { steppedAxes = axes }

    func read(_ event: InputEvent, isKernelMade: Bool) {
        if event.type == EventType.relative, event.code <= RelativeCode.y, !takesSteps(of: event.code), let motion {
            return motion.pass(event)
        }
        if event.type == EventType.relative && (steppedAxes != 0 || reversals != nil) { return readSteps(event) }
        if event.type == EventType.absolute {
            clone?.passAxis(event)
            return keys.isKeyAxis(event.code) ? readAxis(event) : ()
        }
        clone?.pass(event)
        guard let key = keys.key(for: event) else { return }
        if event.value == 0 {
            keyCameUp(key, isKernelMade: isKernelMade && !key.isToggle)
            if event.type == EventType.key { windows.keyCameUp(event.code) }
        } else if event.value != 2 {
            if event.type == EventType.key && !isHeld(key) { keepPace(with: event.code) }
            keyWentDown(key)
        }
        clone?.keyWasHandled()
    }

    /// Presses the axes that have outlasted `reversal`.
    func catchUp() {
        guard !rebounding.isEmpty else { return }
        for key in rebounding where reversals?.reboundEnd(of: key, at: rules.now) == nil {
            rebounding.removeAll { $0 == key }
            held.removeAll { $0 == key }
            endPresses(of: key)
            keyWentDown(key)
        }
        rules.set(&alarm, to: rebounding.compactMap { reversals?.reboundEnd(of: $0, at: rules.now) }.min())
    }

    func sendWaitingMotion() { motion?.catchUp() }

    /// Takes over the state that followed lost events, and fires nothing. With `catchesUp`, the clone gets the
    /// unmapped keys that went down unseen.
    func adopt(_ state: [InputEvent], catchesUp: Bool) {
        forwardCloneOrders()
        let before = held.array
        held.removeAll()
        times.forget()
        rebounding = []
        clone?.forgetSourceKeys()
        for event in state where event.type != EventType.relative {
            clone?.pass(event)
            guard let key = keys.key(for: event), event.value != 0 || event.type == EventType.absolute else { continue }
            guard !isHeld(key) else { continue }
            held.append(key)
            if !before.contains(key) { find(key, catchesUp: catchesUp) }
        }
        for key in before where !isHeld(key) {
            rules.stuck.keyCameUp(key, on: source.id)
            for other in rules.presses.on(source.id) where other.press.key == key {
                rules.decide { $0.interrupt(other.press.id) }
            }
        }
        releaseLooseKeys()
    }

    func forwardCloneOrders() {
        while let order = rules.forwarder.takeCloneOrder(for: source.id, ofKeys: true) {
            switch (order.kind, order.key) {
            case (.forward, .key(let code)): clone?.setKey(code, isDown: true)
            case (.forwardWhole, .key(let code)): clone?.click(code, at: rules.now)
            case (.forward, .step(let code, let direction)), (.forwardWhole, .step(let code, let direction)):
                clone?.step(code, direction)
            // A chord can end while its last key is still held. That key then stays down until it comes up.
            case (.release, .key(let code)) where !isHeld(.key(code)), (.interrupt, .key(let code)):
                clone?.setKey(code, isDown: false)
            case (_, .code): codes?.take(order)
            default: break
            }
        }
    }

    /// The key went down unseen.
    private func find(_ key: Key, catchesUp: Bool) {
        let route = route(for: key, inChords: true)
        watchForStuck(key, route)
        if catchesUp {
            if case .key(let code) = key, route == nil { clone?.setKey(code, isDown: true) }
        } else if !key.isToggle {
            rules.decide { $0.keyWasFound(key, route, on: source) }
        }
    }

    @inline(never)
    private func readAxis(_ event: InputEvent) {
        let pushed = keys.key(for: event)
        for direction in [Key.Direction.minus, .plus] where !keys.keepsHeld(event, direction) {
            let key = Key.axis(event.code, direction)
            guard isHeld(key) else { continue }
            keyCameUp(key, isKernelMade: false)
            guard rebounding.contains(key) else {
                reversals?.axisCameUp(event.code, direction, at: rules.now)
                continue
            }
            rebounding.removeAll { $0 == key }
            endPresses(of: key)
        }
        guard let pushed, !isHeld(pushed) else { return }
        guard reversals?.reboundEnd(of: pushed, at: rules.now) != nil else { return keyWentDown(pushed) }
        rebounding.append(pushed)
        keyWentDown(pushed, refusal: .reversed)
        catchUp()
    }

    private func endPresses(of key: Key) {
        for other in rules.presses.on(source.id) where other.press.key == key {
            rules.decide { $0.end(other.press.id, interrupted: true) }
        }
    }

    @inline(__always)
    private func keepPace(with code: UInt16) {
        let missed = windows.notePace(of: code)
        guard windows.isMachine else { return }
        endWindows()
        for _ in 0..<(missed?.count ?? 0) {
            guard let key = missed.map({ Key.key($0.code) }) else { return }
            keyWentDown(key)
            clone?.closeFrame(at: rules.now)
            keyCameUp(key, isKernelMade: false)
            endWindows()
        }
    }

    @inline(never)
    private func endWindows() {
        while windows.endOne() {
            forwardCloneOrders()
            clone?.closeFrame(at: rules.now)
        }
    }

    @inline(never)
    private func readSteps(_ event: InputEvent) {
        // A wheel's fine-grained twin would scroll the app past the guards, so it comes with each forwarded step.
        let code = takesSteps(of: event.code) ? event.code : RelativeCode.coarse(event.code)
        let key = Key.step(code, event.value < 0 ? .minus : .plus)
        let isMapped = takesSteps(of: code) && isMapped(step: key)
        // A mouse's motion is no wheel, unless a button makes it one.
        guard isMapped || (reversals != nil && (takesSteps(of: code) || RelativeCode.wheels & (1 << code) != 0)) else {
            clone?.pass(event)
            return
        }
        guard code == event.code, case .step(_, let direction) = key else { return }
        for _ in 0..<min(event.value.magnitude, KeyReader.stepLimit) {
            let passes = reversals?.passes(code, direction, at: rules.now) ?? true
            if isMapped {
                keyWentDown(key, refusal: passes ? nil : .reversed)
                keyCameUp(key, isKernelMade: false)
            } else if passes {
                clone?.step(code, direction)
            }
        }
    }

    private func takesSteps(of code: UInt16) -> Bool { steppedAxes & (1 << code) != 0 }

    private func isMapped(step: Key) -> Bool {
        held.append(step)
        defer { _ = held.popLast() }
        return route(for: step, inChords: true) != nil
    }

    private func keyWentDown(_ key: Key, refusal: Reason? = nil) {
        guard !isHeld(key) else { return }
        held.append(key)
        if let chatter = routes.togetherChatter { times.keyWentDown(key, at: rules.now, chatter: chatter) }
        var mayBeginChord = true
        if !rules.presses.isEmpty {
            guard !continuePresses(of: key, mayBeginChord: &mayBeginChord) else { return watchForStuck(key, nil) }
            if key.canBeWithheld { windows.makeWay(for: key, isHeld: isHeld) }
            forwardCloneOrders()
        }
        if mayBeginChord && held.count > 1 { beginHoldChord(with: key, refusal: refusal) }
        let route = route(for: key, inChords: mayBeginChord)
        if source.watchesForStuck { watchForStuck(key, route) }
        if let route {
            keysSoFar &+= 1
            rules.fireTimersOfThisMoment()
            let refusal = refusal ?? (route.chord == nil || isTogether(route) ? nil : .notTogether)
            rules.decide { $0.keyWentDown(key, route, on: source, refusal: refusal) }
            return forwardCloneOrders()
        }
        guard case .key(let code) = key else { return }
        // Its contact is the press, and is dealt with at the end of the frame.
        let isPartOfContact = keys.isPartOfContact(code)
        if !isPartOfContact { keysSoFar &+= 1 }
        guard clone == nil || !keys.isMouseButton(code) else {
            // Newer libinput hides no bounces of a virtual device.
            rules.decide { $0.mouseButtonWentDown(key, on: source) }
            return forwardCloneOrders()
        }
        if isPartOfContact || !rules.sleep.swallowsPress(on: source.id) { clone?.setKey(code, isDown: true) }
    }

    @inline(never)
    private func beginHoldChord(with key: Key, refusal: Reason?) {
        rules.finishSteps()
        routes.refresh()
        guard routes.hasHoldChords, let route = withFreeKeys({ routes.holdRoute(for: key, among: $0) }) else { return }
        let refusal = refusal ?? (isTogether(route) ? nil : .notTogether)
        rules.decide { $0.keyWentDown(key, route, on: source.unfiltered, refusal: refusal) }
    }

    @inline(never)
    private func keyCameUp(_ key: Key, isKernelMade: Bool) {
        guard let index = held.firstIndex(of: key) else { return }
        held.remove(at: index)
        if routes.togetherChatter != nil { times.keyCameUp(key, at: rules.now) }
        rules.stuck.keyCameUp(key, on: source.id)
        for other in rules.presses.on(source.id) where rules.presses.involves(other, key) {
            rules.decide { isKernelMade ? $0.interrupt(other.press.id) : $0.lift(other.press.id) }
        }
        forwardCloneOrders()
        releaseLooseKeys()
    }

    @inline(never)
    private func isTogether(_ route: Route) -> Bool {
        let settings = rules.buttons[route.button].settings
        guard settings.together > .zero, let input = route.chord else { return true }
        return times.take(settings.inputs[Int(input)].source.keys, within: settings.together, at: rules.now)
    }

    private func route(for key: Key, inChords: Bool) -> Route? {
        rules.finishSteps()
        routes.refresh()
        if source.watchesForStuck && held.count > 1 {
            return withFreeKeys { routes.route(for: key, among: $0, inChords: inChords) }
        }
        return held.withElements { routes.route(for: key, among: $0, inChords: inChords) }
    }

    /// A stuck key is part of no chord.
    @inline(never)
    private func withFreeKeys(_ find: (UnsafeBufferPointer<Key>) -> Route?) -> Route? {
        free.removeAll()
        for index in held.indices where !rules.stuck.isStuck(held[index], on: source.id) { free.append(held[index]) }
        return free.withElements(find)
    }

    @inline(never)
    private func watchForStuck(_ key: Key, _ route: Route?) {
        if case .key(let code) = key, keys.isPartOfContact(code) { return }
        if source.watchesForStuck { rules.stuck.keyWentDown(key, route, on: source) }
    }

    /// It returns true if the key has only bounced.
    @inline(never)
    private func continuePresses(of key: Key, mayBeginChord: inout Bool) -> Bool {
        var isBounce = false
        for other in rules.presses.on(source.id) where rules.presses.involves(other, key) {
            let ownsKey = other.press.key == key && !isHoldChord(other)
            if rules.presses.chord(of: other).allSatisfy(isHeld) {
                rules.decide { $0.resume(other.press.id) }
            } else if ownsKey {
                // The chord has broken, and its key's bounce must not press the plain button.
                rules.decide { $0.rejectBounce(of: other.press.id) }
            }
            isBounce = isBounce || ownsKey
            mayBeginChord = mayBeginChord && !rules.presses.isDown(other.press.id)
        }
        forwardCloneOrders()
        return isBounce
    }

    private func isHoldChord(_ held: Presses.Held) -> Bool {
        held.press.button.map { rules.buttons[$0].onlyHolds } == true && !rules.presses.chord(of: held).isEmpty
    }

    /// Releases on the clone the keys that are not held, and that no press holds back.
    private func releaseLooseKeys() {
        clone?.releaseKeys { code in
            !isHeld(.key(code))
                && !rules.presses.on(source.id).contains { $0.press.key == .key(code) && $0.press.source.isFiltered }
        }
    }

    func isHeld(_ key: Key) -> Bool { held.contains(key) }
}
