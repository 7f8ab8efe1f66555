import Formats
import GuardCore
import GuardInput
import GuardModel
import Support

/// Plays recordings into an engine, together and in stamp order.
package final class Playback {
    private final class Player {
        let track: Track
        let description: DeviceDescription
        var device: Device?
        /// It is nil where only the end is left.
        var frame: Frame?
        var hasBegun: Bool = false
        var hasEnded: Bool = false

        init(_ track: Track) throws(Failure) {
            self.track = track
            description = track.description ?? DeviceDescription()
            frame = try track.nextFrame()
        }
    }

    let start: Moment
    private var players: [Player] = []
    private let warn: (String) -> Void

    /// Each file's first event comes at `start`. The devices of one file share its clock.
    /// `warn` is told what a file lacks, and what was passed over.
    package init(_ files: [[Track]], start: Moment, warn: @escaping (String) -> Void) throws(Failure) {
        self.warn = warn
        self.start = start
        for tracks in files {
            let origin = tracks.compactMap(\.firstStamp).min() ?? .zero
            for track in tracks {
                track.shift = start - origin
                defer { track.takeRemarks().forEach(warn) }
                players.append(try Player(track))
            }
        }
    }

    package var descriptions: [DeviceDescription] { players.map(\.description) }
    package var ignored: [DeviceDescription] { players.filter { $0.device == nil }.map(\.description) }

    /// It is nil once everything has been played.
    package var nextTime: Moment? { nextPlayer?.track.time }

    /// Attaches the devices that the configuration wants read, and detaches the others.
    package func attach(to engine: Engine, as configuration: Configuration) {
        attach(to: engine) { configuration.entry(toRead: $1) }
    }

    package func attach(to engine: Engine, choosing choose: (_ index: Int, DeviceDescription) -> DeviceEntry?) {
        for (index, player) in players.enumerated() {
            let entry = choose(index, player.description)
            guard entry != player.device?.entry else { continue }
            player.device.map(engine.detach)
            player.device = entry.map { engine.attach(player.description, entry: $0, isInUse: player.hasBegun) }
        }
    }

    package func warnings(under configuration: Configuration) -> [String] {
        players.compactMap(\.device).compactMap { configuration.unmeasurableRadius(on: $0.description, as: $0.entry) }
    }

    /// Plays one frame, or the end of one recording.
    package func step(_ engine: Engine) throws(Failure) {
        guard let player = nextPlayer else { return }
        guard let frame = player.frame else {
            player.hasEnded = true
            engine.advance(to: player.track.time)
            player.device.map(engine.recordingEnded)
            if nextPlayer == nil { engine.inputEnded() }
            return
        }
        player.hasBegun = true
        if let device = player.device { engine.receive(frame, from: device) }
        // A line that cannot be read ends its recording.
        player.frame = nil
        defer { player.track.takeRemarks().forEach(warn) }
        player.frame = try player.track.nextFrame()
    }

    private var nextPlayer: Player? { players.lazy.filter { !$0.hasEnded }.min { $0.track.time < $1.track.time } }
}
