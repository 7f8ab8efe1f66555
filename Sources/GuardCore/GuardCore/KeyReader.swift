import GuardInput
import GuardModel
import GuardRules

/// Turns one device's keys, switches, axes and wheels into presses, and puts on its clone those that are forwarded.
final class KeyReader {
    /// One event may claim any number of steps. No wheel turns this far in a frame.
    private static let stepLimit: UInt32 = 256

    private let rules: Rules
    private let source: Source
    private let routes: Routes
    private let keys: KeyMap
    private let clone: Clone?
    private var held: Buffer<Key> = Buffer()
    /// The relative axes that some button takes steps of, as bits.
    private var steppedAxes: UInt = 0

    init(rules: Rules, source: Source, routes: Routes, keys: KeyMap, clone: Clone?) {
        (self.rules, self.source, self.routes, self.keys, self.clone) = (rules, source, routes, keys, clone)
    }

    func takeSteps(of axes: UInt) { steppedAxes = axes }

    func read(_ event: InputEvent, isKernelMade: Bool) {
        if event.type == EventType.relative && steppedAxes != 0 { return readSteps(event) }
        clone?.pass(event)
        if event.type == EventType.absolute { return keys.isKeyAxis(event.code) ? readAxis(event) : () }
        guard let key = keys.key(for: event) else { return }
        if event.value == 0 {
            keyCameUp(key, isKernelMade: isKernelMade && !key.isToggle)
        } else if event.value != 2 {
            keyWentDown(key)
        }
        clone?.keyWasHandled()
    }

    /// Takes over the state that followed lost events, and fires nothing. With `catchesUp`, the clone gets the
    /// unmapped keys that went down unseen.
    func adopt(_ state: [InputEvent], catchesUp: Bool) {
        forwardPassages()
        routes.refresh()
        let before = Array(held.elements)
        held.removeAll()
        clone?.forgetSourceKeys()
        for event in state where event.type != EventType.relative {
            clone?.pass(event)
            guard let key = keys.key(for: event), event.value != 0 || event.type == EventType.absolute else { continue }
            if !isHeld(key) { held.append(key) }
            if case .key(let code) = key, catchesUp, !before.contains(key),
                routes.route(for: key, among: held.elements) == nil
            {
                clone?.setKey(code, isDown: true)
            }
        }
        releaseLooseKeys()
    }

    func forwardPassages() {
        while let passage = rules.forwarder.takePassage(for: source.id, ofKeys: true) {
            switch (passage.kind, passage.key) {
            case (.forward, .key(let code)): clone?.setKey(code, isDown: true)
            case (.forwardWhole, .key(let code)): clone?.click(code, at: rules.now)
            case (.forward, .step(let code, let direction)), (.forwardWhole, .step(let code, let direction)):
                clone?.step(code, direction)
            // A chord can end while its last key is still held. That key then stays down until it comes up.
            case (.release, .key(let code)) where !isHeld(.key(code)), (.interrupt, .key(let code)):
                clone?.setKey(code, isDown: false)
            default: break
            }
        }
    }

    @inline(never)
    private func readAxis(_ event: InputEvent) {
        let pushed = keys.key(for: event)
        if pushed != .axis(event.code, .minus) { keyCameUp(.axis(event.code, .minus), isKernelMade: false) }
        if pushed != .axis(event.code, .plus) { keyCameUp(.axis(event.code, .plus), isKernelMade: false) }
        if let pushed { keyWentDown(pushed) }
    }

    @inline(never)
    private func readSteps(_ event: InputEvent) {
        // A wheel's fine-grained twin would scroll the app past the guards, so it comes with each forwarded step.
        let code = takesSteps(of: event.code) ? event.code : RelativeCode.coarse(event.code)
        let key = Key.step(code, event.value < 0 ? .minus : .plus)
        guard takesSteps(of: code), isMapped(step: key) else {
            clone?.pass(event)
            return
        }
        guard code == event.code else { return }
        for _ in 0..<min(event.value.magnitude, KeyReader.stepLimit) {
            keyWentDown(key)
            keyCameUp(key, isKernelMade: false)
        }
    }

    private func takesSteps(of code: UInt16) -> Bool { steppedAxes & (1 << code) != 0 }

    private func isMapped(step: Key) -> Bool {
        held.append(step)
        defer { _ = held.popLast() }
        return route(for: step, inChords: true) != nil
    }

    private func keyWentDown(_ key: Key) {
        guard !isHeld(key) else { return }
        held.append(key)
        var mayBeginChord = true
        if !rules.presses.isEmpty {
            if key.canBeWithheld { releaseHeldBackModifiers(before: key) }
            guard !continuePresses(of: key, mayBeginChord: &mayBeginChord) else { return }
        }
        if let route = route(for: key, inChords: mayBeginChord) {
            rules.fireTimersOfThisMoment()
            rules.decide { $0.keyWentDown(key, route, on: source) }
            return forwardPassages()
        }
        guard case .key(let code) = key else { return }
        // Its contact is the press, and is dealt with at the end of the frame.
        if keys.isPartOfContact(code) || !rules.sleep.swallowsPress(on: source.id) { clone?.setKey(code, isDown: true) }
    }

    @inline(never)
    private func keyCameUp(_ key: Key, isKernelMade: Bool) {
        guard let index = held.elements.firstIndex(of: key) else { return }
        held.remove(at: index)
        for other in rules.presses.on(source.id) where involves(other, key) {
            rules.decide { isKernelMade ? $0.interrupt(other.press.id) : $0.lift(other.press.id) }
        }
        forwardPassages()
        releaseLooseKeys()
    }

    private func route(for key: Key, inChords: Bool) -> Route? {
        rules.finishSteps()
        routes.refresh()
        return routes.route(for: key, among: inChords ? held.elements : UnsafeBufferPointer(start: nil, count: 0))
    }

    /// True if the key has only bounced.
    @inline(never)
    private func continuePresses(of key: Key, mayBeginChord: inout Bool) -> Bool {
        var isBounce = false
        for other in rules.presses.on(source.id) where involves(other, key) {
            if chord(of: other).allSatisfy(isHeld) {
                rules.decide { $0.resume(other.press.id) }
            } else if other.press.key == key {
                // The chord has broken, and its key's bounce must not press the plain button.
                rules.decide { $0.rejectBounce(of: other.press.id) }
            }
            isBounce = isBounce || other.press.key == key
            mayBeginChord = mayBeginChord && !rules.presses.isDown(other.press.id)
        }
        forwardPassages()
        return isBounce
    }

    /// Otherwise a Shift that has come up would still shift the next letter.
    @inline(never)
    private func releaseHeldBackModifiers(before key: Key) {
        guard let clone else { return }
        for other in rules.presses.on(source.id) where !other.isDown && other.press.key != key {
            guard case .key(let code) = other.press.key, KeyCode.isModifier(code), !isHeld(.key(code)),
                rules.forwarder.isForwarded(other.press.id)
            else { continue }
            rules.decide { $0.end(other.press.id, interrupted: false) }
            forwardPassages()
            clone.closeFrame(at: rules.now)
        }
    }

    /// Releases on the clone the keys that are not held, and that no press holds back.
    private func releaseLooseKeys() {
        clone?.releaseKeys { code in
            !isHeld(.key(code)) && !rules.presses.on(source.id).contains { $0.press.key == .key(code) }
        }
    }

    private func isHeld(_ key: Key) -> Bool { held.elements.contains(key) }

    private func involves(_ other: Presses.Held, _ key: Key) -> Bool {
        other.press.key == key || (other.chord != nil && chord(of: other).contains(key))
    }

    private func chord(of other: Presses.Held) -> [Key] {
        guard let button = other.press.button, let input = other.chord else { return [] }
        return rules.buttons[button].settings.inputs[Int(input)].source.keys
    }
}
