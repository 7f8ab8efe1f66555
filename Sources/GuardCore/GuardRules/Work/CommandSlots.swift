import GuardModel

/// Counts the commands that have been asked for and have not ended, and starts those that are no work.
final class CommandSlots {
    var isLearning: Bool = false
    private let isLive: Bool
    private let staleButtons: StaleButtons
    private let reporter: Reporter
    private var sideCommands: [Job.ID: SideCommand] = [:]
    /// A queued command counts too, so that it can always start when its turn comes.
    private var count: Int = 0
    private var lastID: Job.ID = 0

    init(_ shared: SharedOwners) {
        isLive = shared.mode.isLive
        staleButtons = shared.staleButtons
        reporter = shared.reporter
    }

    var hasRoom: Bool { count < Limits.commands }
    var takenByWork: Int { count - sideCommands.count }

    func newID() -> Job.ID {
        lastID += 1
        return lastID
    }

    func take() {
        count += 1
        guard count == Limits.commands else { return }
        reporter.request(.commandLimitReached)
        staleButtons.addAll()
    }

    func free() {
        if count == Limits.commands { staleButtons.addAll() }
        count -= 1
    }

    /// A `wake` command is started past the limit on commands, or the screen would stay dark.
    func run(_ plain: Job, as sideCommand: SideCommand) {
        guard sideCommand.purpose == .wake || (hasRoom && !isLearning), isLive,
            !sideCommands.values.contains(sideCommand)
        else {
            return
        }
        var job = plain
        job.id = newID()
        job.purpose = sideCommand.purpose
        sideCommands[job.id] = sideCommand
        take()
        reporter.request(.start(job))
    }

    func errandEnded(_ id: Job.ID) {
        if sideCommands.removeValue(forKey: id) != nil { free() }
    }
}
