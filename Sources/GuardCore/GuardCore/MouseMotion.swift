import GuardInput
import GuardModel
import GuardRules

/// Keeps a filtered mouse's motion behind its held-back releases, so that a click does not become a drag.
///
/// A click is released at once when the mouse moves on. In a drag the motion waits instead, since a worn switch may
/// come back.
final class MouseMotion {
    /// A press that has moved this many counts is a drag.
    private static let dragLength: Int64 = 8
    /// A shorter press is still bouncing, and a longer one may be the start of a drag.
    private static let clickLengths: Range<Interval> = .milliseconds(30) ..< .milliseconds(250)

    private let rules: Rules
    private let device: DeviceID
    private let clone: Clone
    private var travel: (press: PressID, counts: Int64) = (0, 0)
    /// A button that was released early has been down again since then.
    private var backSince: Moment = .never
    private var waiting: SIMD2<Int64> = .zero

    init(rules: Rules, device: DeviceID, clone: Clone) {
        self.rules = rules
        self.device = device
        self.clone = clone
    }

    /// It takes `REL_X` or `REL_Y`.
    func pass(_ event: InputEvent) {
        var waits = false
        for held in rules.presses.on(device) {
            pressAgainIfItStays(held)
            guard let code = shownButton(of: held) else { continue }
            if travel.press < held.press.id { travel = (held.press.id, 0) }
            if held.isDown {
                travel.counts += Int64(event.value.magnitude)
            } else if travel.counts >= MouseMotion.dragLength
                || !MouseMotion.clickLengths.contains(rules.now - held.press.began)
            {
                waits = true
            } else {
                backSince = .never
                clone.setKey(code, isDown: false)
                clone.closeFrame(at: rules.now)
            }
        }
        if waits { waiting[Int(event.code)] += Int64(event.value) } else { clone.pass(event) }
    }

    /// Sends the motion that has waited, once no release is held back.
    func catchUp() {
        guard waiting != .zero, !rules.presses.on(device).contains(where: { !$0.isDown && shownButton(of: $0) != nil })
        else { return }
        clone.closeFrame(at: rules.now)
        for code in [RelativeCode.x, RelativeCode.y] where waiting[Int(code)] != 0 {
            clone.pass(InputEvent(EventType.relative, code, Int32(clamping: waiting[Int(code)])))
        }
        waiting = .zero
    }

    /// Otherwise a dropout at the start of a drag would lose all of it.
    private func pressAgainIfItStays(_ held: Presses.Held) {
        guard case .key(let code) = held.press.key, KeyCode.isMouseButton(code), !clone.isDown(code),
            rules.forwarder.isForwarded(held.press.id)
        else { return }
        backSince = held.isDown ? min(backSince, rules.now) : .never
        guard backSince + ButtonSettings.defaultChatter <= rules.now else { return }
        clone.setKey(code, isDown: true)
        clone.closeFrame(at: rules.now)
    }

    private func shownButton(of held: Presses.Held) -> UInt16? {
        guard case .key(let code) = held.press.key, KeyCode.isMouseButton(code), clone.isDown(code) else { return nil }
        return code
    }
}
