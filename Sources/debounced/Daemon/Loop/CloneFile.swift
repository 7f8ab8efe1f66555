import Formats
import GuardCore
import GuardInput
import GuardModel
import Support

/// Writes what the one filtered device of a recording forwards, as evemu.
package struct CloneFile {
    private let writer: EvemuWriter
    private let start: Moment

    /// Its times count from `start`.
    package init(of engine: Engine, at path: String, sparing inputs: [String], start: Moment) throws(Failure) {
        let filtered = engine.devices.filter { $0.entry.access.filters }
        guard let device = filtered.first, filtered.count == 1 else {
            throw Failure(
                "--output needs exactly one recorded device with access: filter, and there are \(filtered.count)",
                status: .wrongCall)
        }
        writer = try EvemuWriter(device.description.cloned, to: Output(creating: path, sparing: inputs))
        self.start = start
    }

    package func write(_ events: some Sequence<StampedEvent>) throws(Failure) {
        try writer.write(events.lazy.map { [start] in StampedEvent(time: .zero + ($0.time - start), event: $0.event) })
    }

    package func flush() throws(Failure) { try writer.finish() }
}
