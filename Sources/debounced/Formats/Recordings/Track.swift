import Glibc
import GuardInput
import GuardModel
import Support

/// Gathers a recording's events into frames, on a clock that never goes back.
package final class Track {
    private static let frameLimit: Int = 65536
    /// How many events are read before the first is played.
    private static let openingLength: Int = 4096

    package private(set) var description: DeviceDescription?
    /// The stamp of the first event, on the recording's own clock.
    package let firstStamp: Moment?
    /// Added to every stamp.
    package var shift: Interval = .zero
    /// The time of the last event read.
    package private(set) var time: Moment = .zero
    private let recording: any Recording
    private let path: String
    private var timekeeper: Timekeeper = Timekeeper()
    /// Read, and played up to `played`.
    private var pending: [StampedEvent] = []
    private var played: Int = 0
    private var hasEnded: Bool = false
    /// It is thrown once the events before it have been played.
    private var failure: Failure?
    private var isDiscarding: Bool = false
    /// A bit for each axis that the description has, or that a remark has named.
    private var knownAxes: UInt64 = 0
    private var remarks: [String] = []

    init(_ recording: any Recording, path: String) throws(Failure) {
        self.recording = recording
        self.path = path
        description = recording.description
        let first = try recording.next()
        firstStamp = first?.time
        if let first { timekeeper.pass(first, to: &pending) } else { end() }
    }

    var isDescriptionOnly: Bool { description != nil && firstStamp == nil }

    func takeDescription(of other: Track) {
        description = other.description
        remarks += other.takeRemarks()
    }

    /// Reads ahead, since people shorten a header or leave it out.
    func completeDescription() throws(Failure) {
        var device = description ?? DeviceDescription()
        // A pipe may be bringing events as they happen.
        let mayWait = device.codes.isEmpty || Files.isRegular(path)
        while mayWait && !hasEnded && pending.count < Track.openingLength { readEvent() }
        let opening = Opening(events: pending)
        if opening.complete(&device) {
            remarks.append("\(path): the header is missing or shortened, so the events tell what keys the device has")
        }
        if let obstacle = opening.obstacle(toTouchesOn: device) { throw Failure("\(path):1: \(obstacle)") }
        pending = opening.placingFirstTouch(at: recording.startValues, on: device)
        description = device
        for code in device.axes.keys { knownAxes |= 1 << UInt64(code) }
    }

    /// What the user should know of the file, each thing once.
    package func takeRemarks() -> [String] {
        guard !remarks.isEmpty else { return [] }
        defer { remarks = [] }
        return remarks
    }

    /// It returns nil at the end.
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
                if event.type == EventType.absolute { checkRange(of: event.code) }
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
        if played == pending.count {
            pending.removeAll(keepingCapacity: true)
            played = 0
            if !hasEnded { readEvent() }
        }
        guard played < pending.count else {
            if let failure = failure.take() { throw failure }
            return nil
        }
        played += 1
        return pending[played - 1]
    }

    private func readEvent() {
        do {
            if let event = try recording.next() { return timekeeper.pass(event, to: &pending) }
            timekeeper.closeFrame(in: &pending)
        } catch {
            failure = error
        }
        end()
    }

    private func end() {
        hasEnded = true
        remarks += recording.remarks + timekeeper.remarks.map { "\(path): \($0)" }
    }

    private func checkRange(of axis: UInt16) {
        let bit: UInt64 = 1 << UInt64(axis)
        guard bit & ~knownAxes != 0 else { return }
        knownAxes |= bit
        remarks.append("\(path): the header gives no range for axis \(axis), so presses along it may be missing")
    }
}
