package enum GestureKind: String, CaseIterable, Sendable {
    case press, release, tap, hold
}

package struct ActionSettings: Equatable, Sendable {
    package enum WhileBusy: String, CaseIterable, Sendable {
        case reject, queue, restart, parallel, gather
    }

    package enum Ack: Equatable, Sendable {
        case within(Interval)
        case forever
    }

    package struct Limit: Equatable, Sendable {
        package let count: Int
        /// Nil counts since the last reset.
        package let window: Interval?

        package init(count: Int, window: Interval?) { (self.count, self.window) = (count, window) }
    }

    package struct Repeat: Equatable, Sendable {
        package let after: Interval
        package let every: Interval

        package init(after: Interval, every: Interval) { (self.after, self.every) = (after, every) }

        /// Repeats keep to their beat, however late the press was accepted or its input came back.
        package func next(after now: Moment, forPressAt began: Moment) -> Moment {
            let first = began + after
            guard first <= now else { return first }
            let beat = max(every.microseconds, 1)
            return now + Interval(microseconds: beat - (now - first).microseconds % beat)
        }
    }

    package static let defaultCooldown: Interval = .milliseconds(500)

    package var name: String
    package var gesture: GestureKind = .press
    package var taps: Int = 1
    /// A hold's `after`.
    package var holdTime: Interval = .seconds(1)
    package var repeats: Repeat?
    package var setScene: String?
    package var isEnabled: Bool = true
    package var settle: Interval = .zero
    package var cooldown: Interval = defaultCooldown
    package var quiet: Interval = .zero
    package var limit: Limit?
    package var once: Bool = false
    /// Nil where running work never blocks, as under `guard: false`.
    package var whileBusy: WhileBusy? = .reject
    package var ack: Ack?
    package var run: Command?
    package var onReject: Command?

    package init(name: String) { self.name = name }

    /// How often the action may be accepted between resets.
    package var allowedUses: Int? { once ? 1 : (limit?.window == nil ? limit?.count : nil) }
}

package struct Command: Equatable, Sendable {
    /// The program, then its arguments.
    package var arguments: [String]
    package var timeout: Interval?
    package var environment: [String: String] = [:]
    package var directory: String?
    package var user: String?

    package init(arguments: [String]) { self.arguments = arguments }
}
