import GuardInput
import GuardModel
import GuardRules

struct Stroke {
    let code: UInt16
    let isDown: Bool
}

/// Keeps the keys of each code until its verdict, so that the clone gets all of them or none.
final class WithheldCodes {
    private let clone: Clone?
    private let rules: Rules
    private var strokes: [PressID: [Stroke]] = [:]
    /// The newest code's press, if it has one.
    private var newest: PressID?
    private var wasNewestForwarded: Bool = true

    init(clone: Clone?, rules: Rules) {
        self.clone = clone
        self.rules = rules
    }

    func hold(_ own: [Stroke], for press: PressID) {
        if clone != nil {
            strokes[press] = own
            newest = press
            wasNewestForwarded = false
        }
    }

    /// For keys that press no button, or with nil for those that nobody may see. A tail shares the last code's fate.
    func pass(_ own: [Stroke]?, asTail: Bool) {
        if !asTail {
            newest = nil
            wasNewestForwarded = own != nil
        }
        if wasNewestForwarded {
            type(own ?? [])
        } else if let newest, let waiting = strokes[newest], waiting.count < Limits.codeLength {
            strokes[newest] =
                waiting + waiting.filter { $0.isDown }.map { Stroke(code: $0.code, isDown: false) } + (own ?? [])
        }
    }

    func take(_ order: CloneOrder) {
        if order.kind == .drop { strokes[order.press] = nil }
        guard order.kind == .forward || order.kind == .forwardWhole,
            let own = strokes.removeValue(forKey: order.press)
        else { return }
        if order.press == newest { wasNewestForwarded = true }
        type(own)
    }

    /// A code ends as its last key goes down, so that one is lifted here, with any other.
    private func type(_ own: [Stroke]) {
        for stroke in own + own.reversed().map({ Stroke(code: $0.code, isDown: false) }) {
            clone?.setKey(stroke.code, isDown: stroke.isDown)
            clone?.closeFrame(at: rules.now)
        }
    }
}
