import GuardCore

/// Recordings and an engine, in virtual time.
final class Rehearsal {
    let engine: Engine
    let playback: Playback

    init(_ files: [[Track]], configuration: Configuration, workTakes: Interval = .zero) throws(Failure) {
        engine = Engine(configuration, mode: .replay(workTakes: workTakes))
        playback = try Playback(files, start: .zero)
        playback.attach(to: engine, as: configuration)
    }

    /// Plays to the end, and on until the last deadline has run out.
    func run(_ handle: (Event) throws(Failure) -> Void) throws(Failure) {
        while true {
            let next = playback.nextTime
            var failure: Failure?
            // One deadline at a time, so that a long silence in the recording takes no memory.
            if let deadline = engine.nextDeadline, next.map({ deadline < $0 }) ?? true {
                engine.advance(to: deadline)
            } else if next != nil {
                do { try playback.step(engine) } catch { failure = error }
            } else {
                engine.endMoment()
            }
            for case .publish(let event) in engine.takeEffects() { try handle(event) }
            if let failure { throw failure }
            if next == nil && engine.isAtRest { return }
        }
    }

    func remarkOnIgnoredDevices() {
        for device in playback.ignored {
            Output.remark(
                "note: \(device.name.quoted) (\(device.kindName)) is not read: no entry under devices takes it")
        }
    }
}
