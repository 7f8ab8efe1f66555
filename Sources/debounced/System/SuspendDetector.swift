import GuardCore

/// Notices a suspend by the time that the boot clock gains on the monotonic one.
struct SuspendDetector {
    private static let shortest: Interval = .milliseconds(100)

    private var lead: Interval = SuspendDetector.leastLead

    /// Read in this order, a delay between the readings cannot look like a suspend.
    private static var leastLead: Interval {
        let sinceBoot = Clock.sinceBoot
        return sinceBoot - Clock.now
    }

    /// Once for each suspend. `now` was read a moment ago, which saves a reading in the usual case.
    mutating func hasHappened(by now: Moment) -> Bool {
        let threshold = Interval(microseconds: lead.microseconds + SuspendDetector.shortest.microseconds)
        guard Clock.sinceBoot - now > threshold, case let least = SuspendDetector.leastLead, least > threshold else {
            return false
        }
        lead = least
        return true
    }
}
