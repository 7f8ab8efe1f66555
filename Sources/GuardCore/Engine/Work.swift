/// An accepted action's command and acknowledgement. It lasts until both are over.
final class Work {
    let action: Action
    let button: Button
    /// As it was at the acceptance. A reload can rename the action.
    let actionName: String
    let gesture: Gesture.ID
    /// The acceptance. Nil where that was not published, and then neither is the end.
    let seq: UInt64?
    /// Nil once the command has exited.
    var job: Job?
    /// Nil once it has come or was given up on.
    var ack: ActionSettings.Ack?
    /// Nil while it waits its turn.
    var started: Moment?
    var deadline: Deadline?
    var exit: Int?
    var isFinished: Bool = false
    /// Releases whose commands wait for this one to start.
    var followers: [Work] = []
    private(set) var outcome: FinishedWork.Outcome = .ok

    init(action: Action, gesture: Gesture.ID, seq: UInt64?, job: Job?) {
        self.action = action
        self.gesture = gesture
        self.seq = seq
        self.job = job
        button = action.button
        actionName = action.settings.name
        ack = action.settings.ack
    }

    /// Keeps the first that applies of cancelled, timeout, abandoned and failed.
    func note(_ new: FinishedWork.Outcome) {
        let gravestFirst: [FinishedWork.Outcome] = [.cancelled, .timeout, .abandoned, .failed]
        outcome = gravestFirst.first { $0 == new || $0 == outcome } ?? .ok
    }
}
