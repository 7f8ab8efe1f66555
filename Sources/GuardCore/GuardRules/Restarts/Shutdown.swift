import GuardModel

/// The way to a stop. Running commands get time to finish, and open acknowledgements are left for the next run.
public struct Shutdown {
    private let rules: Rules

    public init(_ rules: Rules) { self.rules = rules }

    public var mustWait: Bool {
        !rules.gate.held.isEmpty || !rules.ends.isEmpty || rules.work.all.contains { $0.delaysStop }
    }

    /// From now on gestures are rejected as busy. What has not started never will.
    public func begin() {
        rules.work.close()
        rules.work.cancel { $0.isWaiting }
        rules.finishSteps()
    }

    /// Stops the commands that are not durable.
    public func stopPlainCommands() {
        rules.work.cancel { !$0.isDurable && $0.ack == nil && $0.run == nil }
        rules.finishSteps()
        rules.work.leave { !$0.isDurable }
    }

    /// Stops the durable commands that no `timeout` would, and waits no longer for the disk.
    public func losePatience() {
        rules.gate.withdraw { _, _, _ in .cancelled }
        rules.finishSteps()
        rules.work.leave { $0.command.timeout == nil }
    }

    /// Drops what waits, and stops every command but those of releases.
    public func finish() {
        rules.saves.isLast = true
        if !Snapshots(rules).timers.isEmpty { rules.saves.request() }
        for button in rules.buttons.all {
            rules.dropWaiting(Selection(button: button))
            rules.switches.drop(button)
        }
        rules.work.cancel { $0.isWaiting }
        rules.finishSteps()
        stopPlainCommands()
        rules.work.leave { _ in true }
    }
}
