import GuardModel

/// What a command that is no work is run for. Each has one command at a time.
enum SideCommand: Hashable {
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
