import GuardModel
import Support

/// Notices a suspend by the time that the boot clock gains on the monotonic one.
package struct SuspendDetector {
    private static let shortest: Int64 = 100_000

    /// It is as of the last look.
    package private(set) var wallOffset: Interval = Clock.wallOffset
    private var lead: Interval = SuspendDetector.leastLead

    package init() {}

    /// Read in this order, a delay between the readings cannot look like a suspend.
    private static var leastLead: Interval {
        let sinceBoot = Clock.sinceBoot
        return sinceBoot - Clock.now
    }

    /// True once for each suspend. The wall clock gains too, and is cheaper to ask, but it can also have been set.
    package mutating func hasHappened() -> Bool {
        let offset = Clock.roughWallOffset
        guard abs(offset.microseconds - wallOffset.microseconds) > SuspendDetector.shortest else { return false }
        wallOffset = offset
        let newLead = SuspendDetector.leastLead
        defer { lead = max(lead, newLead) }
        return newLead.microseconds - lead.microseconds > SuspendDetector.shortest
    }
}
