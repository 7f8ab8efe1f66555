import GuardInput
import GuardModel
import GuardRules

/// Says what one key's coming down does to the `chatter` windows of a device's keys.
final class BounceWindows {
    private let rules: Rules
    private let device: DeviceID
    private let clone: Clone?
    private var pace: TypingPace = TypingPace()

    init(rules: Rules, device: DeviceID, clone: Clone?) {
        self.rules = rules
        self.device = device
        self.clone = clone
    }

    /// A machine's keys have no windows. The result is the strokes that have wrongly been taken for bounces.
    @inline(__always)
    func notePace(of code: UInt16) -> (code: UInt16, count: Int)? {
        guard isTyped(code) else { return nil }
        let missed = pace.keyWentDown(code, at: rules.now)
        guard let missed, rules.presses.on(device).contains(where: { $0.press.key == .key(missed.code) }) else {
            return nil
        }
        return missed
    }

    func keyCameUp(_ code: UInt16) { if isTyped(code) { pace.keyCameUp(code, at: rules.now) } }

    var isMachine: Bool { pace.isMachine }

    /// It returns false once no key is in its window.
    func endOne() -> Bool {
        guard let lifted = rules.presses.on(device).first(where: { !$0.isDown && keyCode(of: $0) != nil }) else {
            return false
        }
        rules.decide { $0.end(lifted.press.id, interrupted: false) }
        return true
    }

    /// The key has come down, and is no bounce.
    @inline(never)
    func makeWay(for key: Key, isHeld: (Key) -> Bool) {
        for other in rules.presses.on(device) where other.press.key != key {
            guard let code = keyCode(of: other) else { continue }
            // A Shift that has come up must not shift this key, and may still bounce afterwards.
            if let clone, KeyCode.isModifier(code), rules.forwarder.isForwarded(other.press.id),
                clone.isDown(code) != isHeld(.key(code))
            {
                clone.setKey(code, isDown: isHeld(.key(code)))
                clone.closeFrame(at: rules.now)
            }
            if case .key = key { rules.decide { $0.shortenWindow(of: other.press.id) } }
        }
    }

    private func isTyped(_ code: UInt16) -> Bool { code < KeyCode.firstButton && !KeyCode.isModifier(code) }

    private func keyCode(of held: Presses.Held) -> UInt16? {
        if case .key(let code) = held.press.key { code } else { nil }
    }
}
