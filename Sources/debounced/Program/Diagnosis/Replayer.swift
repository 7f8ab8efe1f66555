import Daemon
import Formats
import GuardCore
import GuardModel
import Host
import Support

/// Recordings and an engine, in virtual time.
final class Replayer {
    let engine: Engine
    let playback: Playback
    var screen: ScriptedScreen? { didSet { engine.requests.setDesktop(isPresent: screen != nil) } }
    private var clone: CloneFile?

    init(_ files: [[Track]], configuration: Configuration, workTakes: Interval = .zero) throws(Failure) {
        engine = Engine(configuration, mode: .replay(workTakes: workTakes))
        playback = try Playback(files, start: .zero) { Output.remark("warning: " + $0.printable) }
        playback.attach(to: engine, as: configuration)
        for warning in playback.warnings(under: configuration) { Output.remark("warning: " + warning) }
    }

    /// Has `run` write what the one filtered device forwards.
    func writeClone(to path: String, sparing inputs: [String]) throws(Failure) {
        clone = try CloneFile(of: engine, at: path, sparing: inputs, start: .zero)
    }

    /// Plays to the end, and on until the last deadline has run out.
    func run(_ handle: (Event) throws(Failure) -> Void) throws(Failure) {
        while true {
            let next = playback.nextTime
            let hasEnded = next == nil && nextDeadline == nil
            var failure: Failure?
            // One deadline at a time, so that a long silence in the recording takes no memory.
            if let deadline = nextDeadline, next.map({ deadline < $0 }) ?? true {
                engine.advance(to: deadline)
                screen?.speak(to: engine)
            } else if next != nil {
                do { try playback.step(engine) } catch { failure = error }
            } else {
                engine.endMoment()
            }
            for effect in engine.takeEffects() {
                if case .publish(let event) = effect { try handle(event) }
                if case .desktop(let request) = effect { screen?.take(request, at: engine.now) }
            }
            for device in engine.devices {
                try device.takeForwarded { events throws(Failure) in try clone?.write(events) }
            }
            if failure != nil || (hasEnded && nextDeadline == nil) {
                try clone?.flush()
                if let failure { throw failure }
                return
            }
        }
    }

    private var nextDeadline: Moment? { [engine.nextDeadline, screen?.nextTime].compactMap { $0 }.min() }

    func remarkOnIgnoredDevices() {
        for device in playback.ignored {
            Output.remark(
                "note: \(device.name.quoted) (\(device.kindName)) is not read: no entry under devices takes it")
        }
    }
}
