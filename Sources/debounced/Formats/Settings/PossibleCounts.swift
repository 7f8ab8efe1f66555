import GuardModel

extension Configuration {
    /// The names of a button's counts that can ever rise: reasons, `failed` and `stuck`.
    package func possibleCounts(of button: ButtonSettings) -> [String] {
        let entries = (devices ?? []).filter { entry in button.inputs.contains { $0.device ?? entry.name == entry.name }
        }

        let isPlace = button.inputs.contains(where: \.source.isPlace)
        func any(_ holds: (ActionSettings) -> Bool) -> Bool { button.actions.contains(where: holds) }
        let isRationed = any { $0.limit ?? $0.sharedLimit != nil }
        let reasons = Reason.allCases.filter { reason in
            switch reason {
            case .disabled, .locked, .busy, .stale: true
            case .chatter: button.chatter > .zero
            case .tooShort: button.minPress > .zero
            case .extraFinger: isPlace && entries.contains { $0.fingers != nil }
            case .notTogether: button.together > .zero
            case .reversed: !isPlace && entries.contains { $0.reversal > .zero }
            case .partial: button.inputs.contains(where: \.source.isCode)
            case .asleep: entries.contains { $0.wake != nil }
            case .superseded: any { $0.settle > .zero || $0.whileBusy == .gather || $0.gesture == .change }
            case .cancelled:
                any { $0.settle > .zero || $0.whileBusy == .gather || $0.isDurable || $0.gesture != .press }
            case .once: any(\.once)
            case .noListener: any { $0.ack != nil }
            case .sibling: button.group != nil
            case .cooldown: any { $0.cooldown > .zero } || button.scenes != nil || isPlace
            case .quiet: any { $0.quiet > .zero || $0.rejectsMashes } || isPlace
            case .limit: isRationed
            case .unconfirmed: any { $0.confirm != nil }
            case .unsaved: isRationed || any { $0.once || $0.isAwaited || $0.isDurable }
            case .hidden: button.scenes != nil
            }
        }
        return reasons.map(\.rawValue) + (any(\.hasWork) ? ["failed"] : [])
            + (entries.contains { $0.stuck != nil } ? ["stuck"] : [])
    }
}
