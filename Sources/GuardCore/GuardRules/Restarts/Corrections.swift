import GuardModel

/// What requests have undone while the stored state could not be read. That state must not bring it back.
struct Corrections {
    private var enabled: Set<String> = []
    private var enabledGroups: Set<String> = []
    private var reset: Set<String> = []
    private var unlocked: Set<String> = []
    /// Whether each piece of work succeeded, by the `seq` of its acceptance.
    private var acknowledged: [UInt64: Bool] = [:]

    mutating func wereEnabled(_ names: [String], in scope: Scope) {
        enabled.formUnion(names)
        if case .group(let group) = scope { enabledGroups.insert(group) }
    }

    mutating func wereReset(_ names: [String]) { reset.formUnion(names) }
    mutating func wereUnlocked(_ names: [String]) { unlocked.formUnion(names) }

    /// It returns false once there are more than could have been open.
    mutating func wasAcknowledged(_ seq: UInt64, succeeded: Bool) -> Bool {
        guard acknowledged.count < Limits.workPerAction else { return false }
        acknowledged[seq] = succeeded
        return true
    }

    /// The buttons for which `enable` has only undone a stored `disable`.
    func undone(in state: SavedState) -> Set<String> { enabled.intersection(state.disabled) }

    func apply(to state: inout SavedState) {
        state.disabled.subtract(enabled)
        state.disabledGroups.subtract(enabledGroups)
        for name in reset { state.uses[name] = nil }
        state.timers.removeAll { reset.contains($0.button) }
        state.acceptances.removeAll { reset.contains($0.button) }
        for index in state.locks.indices { state.locks[index].exempt.formUnion(unlocked.union(reset)) }
        for (index, work) in state.work.enumerated() {
            let isReset = reset.contains(work.acceptance.verdict?.button ?? "")
            let succeeded = work.ack == nil ? nil : acknowledged[work.acceptance.seq]
            if isReset || succeeded != nil { state.work[index].ack = nil }
            if succeeded == false { state.work[index].outcome = .failed }
            if isReset { state.work[index].outcome = .cancelled }
        }
    }
}
