package struct Counts: Equatable, Sendable {
    package fileprivate(set) var accepted: UInt64 = 0
    package fileprivate(set) var rejected: [Reason: UInt64] = [:]

    mutating func add(_ verdict: Verdict) {
        if let reason = verdict.block?.reason { rejected[reason, default: 0] += 1 } else { accepted += 1 }
    }
}

package struct ActionStatus: Equatable, Sendable {
    package let name: String
    package let block: Block?
    package let usesLeft: Int?
    /// The `seq` of each acceptance whose work has not finished.
    package let work: [UInt64]
}

package struct ButtonStatus: Equatable, Sendable {
    package let name: String
    package let group: String?
    /// Nil while the button is ready.
    package let block: Block?
    /// What `state` events tell of that, which is less for a secret button.
    package let announcedReason: Reason?
    package let isDown: Bool
    /// What a request has set, if any has.
    package let enabledByRequest: Bool?
    package let counts: Counts
    package let actions: [ActionStatus]
}
