import Formats
import GuardInput
import GuardModel
import Support

/// Where `learn` gets its presses and releases.
protocol EdgeSource: AnyObject {
    var descriptions: [DeviceDescription] { get }
    var now: Moment { get }

    /// It returns nil at the deadline, and when no more can come.
    func next(before deadline: Moment?) -> RawPresses.Edge?
}

/// Recordings in place of the devices, in virtual time.
final class RecordedInput: EdgeSource {
    let descriptions: [DeviceDescription]
    private(set) var now: Moment = .zero
    private var edges: ArraySlice<RawPresses.Edge> = []

    init(_ files: [[Track]], configuration: Configuration) throws(Failure) {
        let replayer = try RawPresses.replayer(of: files, like: configuration)
        var found: [RawPresses.Edge] = []
        try replayer.run { event in
            // The end of a recording interrupts a key that has stayed down.
            if event.verdict?.isInterrupted == false, let edge = RawPresses.Edge(event) { found.append(edge) }
        }
        descriptions = replayer.playback.descriptions
        edges = found[...]
    }

    func next(before deadline: Moment?) -> RawPresses.Edge? {
        guard let time = edges.first?.time, deadline.map({ time < $0 }) ?? true else {
            now = max(now, deadline ?? now)
            return nil
        }
        now = time
        return edges.popFirst()
    }
}
