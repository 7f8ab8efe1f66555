import GuardInput
import GuardModel
import GuardRules

/// Keeps a screen's frames waiting, in their order, while the helper says what is under a landing.
///
///     frames     land  move  lift
///     question   [---------------)                 until the answer, or for at most `patience`
///     rules                      land move lift
final class HelperQuestion {
    enum State {
        case idle
        case asked(slot: Int, ticket: UInt64, deadline: Moment)
        /// The control is nil where there is none, or the helper does not know.
        case answered(slot: Int, Control?, missedTicket: UInt64?)
    }

    /// With the time that the daemon takes to wake, no touch waits for more than 50 ms.
    private static let patience: Interval = .milliseconds(48)
    private static let frameLimit: Int = 256

    private(set) var state: State = .idle
    private let rules: Rules
    private var alarm: ReaderAlarm = ReaderAlarm()
    private var frames: ArraySlice<Frame> = []

    init(rules: Rules) { self.rules = rules }

    var isOpen: Bool { if case .idle = state { false } else { true } }

    /// It returns false if the landing has waited long enough behind others.
    func ask(about point: Point, in slot: Int, landedAt time: Moment) -> Bool {
        guard rules.now < time + HelperQuestion.patience else { return false }
        state = .asked(slot: slot, ticket: rules.screen.ask(about: point), deadline: time + HelperQuestion.patience)
        rules.set(&alarm, to: time + HelperQuestion.patience)
        return true
    }

    func hold(_ frame: Frame) {
        frames.append(frame)
        if frames.count >= HelperQuestion.frameLimit { giveUp() }
    }

    /// It returns false for the answer to another question.
    func take(_ control: Control?, for ticket: UInt64) -> Bool {
        guard case .asked(let slot, ticket, _) = state else { return false }
        state = .answered(slot: slot, control, missedTicket: nil)
        return true
    }

    func giveUp() {
        guard case .asked(let slot, let ticket, _) = state else { return }
        rules.screen.answerIsLate()
        state = .answered(slot: slot, nil, missedTicket: ticket)
    }

    func giveUpIfDue() {
        if case .asked(_, _, let deadline) = state, deadline <= rules.now || !rules.screen.hasHelper { giveUp() }
    }

    func close() {
        state = .idle
        rules.set(&alarm, to: nil)
    }

    func nextFrame() -> Frame? { isOpen ? nil : frames.popFirst() }
}
