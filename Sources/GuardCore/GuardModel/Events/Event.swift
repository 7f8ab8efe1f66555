/// Why a press or gesture was rejected, or why a button is not ready.
package enum Reason: String, CaseIterable, Sendable {
    case chatter
    case tooShort = "too-short"
    case asleep, superseded, cancelled, disabled, locked, once
    case noListener = "no-listener"
    case busy, sibling, cooldown, quiet, limit, hidden
}

package struct Block: Equatable, Sendable {
    package let reason: Reason
    package let remaining: Interval?
    /// The sibling's button.
    package let blocker: String?

    package init(_ reason: Reason, remaining: Interval? = nil, blocker: String? = nil) {
        self.reason = reason
        self.remaining = remaining
        self.blocker = blocker
    }
}

package struct Verdict: Equatable, Sendable {
    package let button: String
    package var action: String?
    package var device: String?
    /// Nil when accepted.
    package var block: Block?
    package var count: Int = 1
    package var gap: Interval?
    package var isRepeat: Bool = false
    package var isInterrupted: Bool = false
    package var sinceAccepted: Interval?
    /// The key and the point are there only where they may be told.
    package var key: Key?
    package var point: Point?

    package init(button: String, device: String?) { (self.button, self.device) = (button, device) }
}

package struct FinishedWork: Equatable, Sendable {
    package enum Outcome: String, Sendable {
        case cancelled, timeout, abandoned, failed, ok
    }

    package let button: String
    package let action: String
    /// The `seq` of the acceptance.
    package let of: UInt64
    package let outcome: Outcome
    package let exit: Int?
    package let duration: Interval

    package init(button: String, action: String, of: UInt64, outcome: Outcome, exit: Int?, duration: Interval) {
        (self.button, self.action, self.of) = (button, action, of)
        (self.outcome, self.exit, self.duration) = (outcome, exit, duration)
    }
}

package struct Event: Equatable, Sendable {
    package enum Body: Equatable, Sendable {
        case verdict(Verdict)
        case finished(FinishedWork)
        /// Ready where there is no reason.
        case state(button: String, reason: Reason?)
        case device(String, isPresent: Bool)
        case wake(device: String)
        case scene(String)
        case reload(succeeded: Bool)
    }

    package let seq: UInt64
    package let time: Moment
    package let body: Body

    package init(seq: UInt64, time: Moment, body: Body) { (self.seq, self.time, self.body) = (seq, time, body) }
}
