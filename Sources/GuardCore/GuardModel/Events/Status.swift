package struct Counts: Equatable, Sendable {
    package fileprivate(set) var accepted: UInt64 = 0
    package fileprivate(set) var rejected: [Reason: UInt64] = [:]

    package init() {}

    package mutating func add(_ verdict: Verdict) {
        if let reason = verdict.block?.reason { rejected[reason, default: 0] += 1 } else { accepted += 1 }
    }
}

package struct ActionStatus: Equatable, Sendable {
    package let name: String
    package let block: Block?
    package let usesLeft: Int?
    /// The `seq` of each acceptance whose work has not finished.
    package let work: [UInt64]

    package init(name: String, block: Block?, usesLeft: Int?, work: [UInt64]) {
        (self.name, self.block, self.usesLeft, self.work) = (name, block, usesLeft, work)
    }
}

package struct ButtonStatus: Equatable, Sendable {
    package let name: String
    package let group: String?
    /// Nil while the button is ready.
    package var block: Block?
    /// What `state` events tell of that, which is less for a secret button.
    package var announcedReason: Reason?
    package var isDown: Bool = false
    /// What a request has set, if any has.
    package var enabledByRequest: Bool?
    package var counts: Counts = Counts()
    package var actions: [ActionStatus] = []

    package init(name: String, group: String?) { (self.name, self.group) = (name, group) }
}

/// What one button wants of its LED.
package struct Light: Equatable, Sendable {
    package let target: LED.Target
    /// The entries that the button's inputs name. Nil if one of them names none.
    package let devices: Set<String>?
    package let isLit: Bool

    package init(target: LED.Target, devices: Set<String>?, isLit: Bool) {
        (self.target, self.devices, self.isLit) = (target, devices, isLit)
    }
}
