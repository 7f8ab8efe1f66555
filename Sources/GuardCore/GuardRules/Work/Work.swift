import GuardModel

/// An accepted action's command and acknowledgement. It lasts until both are over.
///
/// It carries its own names, so that it outlives a reload that changes or removes its action.
struct Work {
    let button: String
    /// As they were at the acceptance.
    let action: String
    let group: String?
    /// A release's command stops something. It blocks nothing, and is never cancelled.
    let isRelease: Bool
    let gesture: Gesture.ID
    /// The acceptance. Nil where that was not published, and then neither is the end.
    let seq: UInt64?
    /// The action that it keeps busy. Nil while the configuration has none such.
    var owner: ActionID?
    /// That action's name, which a reload can change.
    var ownerName: String
    /// Nil once the command has exited.
    var job: Job?
    /// Nil once it has come or was given up on.
    var ack: ActionSettings.Ack?
    /// Nil while it waits its turn.
    var started: Moment?
    var timer: Timers.Handle = .none
    var exit: Int?
    /// Releases whose commands wait for this one to start.
    var followers: [WorkID] = []
    var outcome: FinishedWork.Outcome = .ok

    var isOver: Bool { started != nil && job == nil && ack == nil }

    func isWithin(_ scope: Scope) -> Bool {
        switch scope {
        case .button(let name): button == name
        case .group(let name): group == name
        case .all: true
        }
    }

    /// Keeps the first that applies of cancelled, timeout, abandoned and failed.
    mutating func note(_ new: FinishedWork.Outcome) {
        let gravestFirst: [FinishedWork.Outcome] = [.cancelled, .timeout, .abandoned, .failed]
        outcome = gravestFirst.first { $0 == new || $0 == outcome } ?? .ok
    }
}

/// What a command that is no work is run for. Each has one command at a time.
enum Errand: Hashable {
    case onReject(button: String, action: String)
    case wake(entry: String)
    case stuck(PressID)
    case idle(entry: Int)

    var purpose: Job.Purpose {
        switch self {
        case .onReject: .onReject
        case .wake: .wake
        case .stuck: .stuck
        case .idle: .idle
        }
    }
}
