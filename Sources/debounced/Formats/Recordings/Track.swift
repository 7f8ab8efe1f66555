import GuardInput
import GuardModel
import Support

/// Gathers a recording's events into frames, on a clock that never goes back.
package final class Track {
    private static let frameLimit: Int = 65536

    package var description: DeviceDescription?
    /// The stamp of the first event, on the recording's own clock.
    package let firstStamp: Moment?
    /// Added to every stamp.
    package var shift: Interval = .zero
    /// The time of the last event read.
    package private(set) var time: Moment = .zero
    private let recording: any Recording
    private var pending: StampedEvent?
    private var isDiscarding: Bool = false

    init(_ recording: any Recording) throws(Failure) {
        self.recording = recording
        description = recording.description
        pending = try recording.next()
        firstStamp = pending?.time
    }

    var isDescriptionOnly: Bool { description != nil && firstStamp == nil }

    /// Nil at the end. Events that no `SYN_REPORT` closed never reached a reader, and are left out.
    package func nextFrame() throws(Failure) -> Frame? {
        var events: [InputEvent] = []
        while let stamped = try nextEvent() {
            let event = stamped.event
            time = max(time, stamped.time + shift)
            if event.type == EventType.sync && event.code == SyncCode.dropped {
                // A recording does not say what was down afterwards, so everything is taken to be up.
                isDiscarding = true
                return Frame(time: time, kind: .resync)
            } else if event.type == EventType.sync && event.code == SyncCode.report {
                if !isDiscarding {
                    return Frame(
                        time: time, kind: Frame.Kind(reportValue: event.value, closing: events), events: events)
                }
                isDiscarding = false
            } else if !isDiscarding {
                events.append(event)
            }
            guard events.count <= Track.frameLimit else {
                throw recording.failure(
                    "a frame has more than the limit of \(Track.frameLimit) events; SYN_REPORT is missing")
            }
        }
        return nil
    }

    private func nextEvent() throws(Failure) -> StampedEvent? {
        if let event = pending.take() { return event }
        return try recording.next()
    }
}
