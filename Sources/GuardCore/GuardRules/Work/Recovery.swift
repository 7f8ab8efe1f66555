import GuardModel

/// Says when `recover` runs: after a restart or a `timeout`, where nobody knows what a durable command has done.
///
///     recover    x fails    x fails    x ok        tried again only in the machine's first two minutes
///     pause       [--5s----) [--5s----)
enum Recovery {
    enum Next {
        case now(Command)
        case later(Command, at: Moment)
    }

    /// The engine's clock starts with the machine. Until then the printer may not be up.
    private static let machineIsUp: Moment = .zero + .seconds(120)
    private static let pause: Interval = .seconds(5)

    /// It returns nil where the end of the job is the end of the work's command.
    static func next(after job: Job, exit: Int?, timedOut: Bool, recover: Command?, now: Moment) -> Next? {
        guard let recover, job.isDurable else { return nil }
        switch job.purpose {
        case .survivor: return .now(recover)
        case .work: return timedOut ? .now(recover) : nil
        case .recover: return (exit != 0 || timedOut) && now < machineIsUp ? .later(recover, at: now + pause) : nil
        case .onReject, .wake, .stuck, .idle: return nil
        }
    }
}
