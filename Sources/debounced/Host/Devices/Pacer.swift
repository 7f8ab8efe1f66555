import GuardInput
import GuardModel

/// Lets a scanner's code out at the pace of a scanner. The kernel keeps as few as 64 events for each reader, and an app
/// would lose a code that came all at once.
struct Pacer {
    private static let beat: Interval = .milliseconds(1)
    /// Beyond this, waiting would do no more good than harm.
    private static let capacity: Int = 1 << 17

    private var waiting: ArraySlice<StampedEvent> = []
    /// The most events that have come at once, since nothing last waited. One code is no pile, however long.
    private var longestCode: Int = 0
    private var nextBeat: Moment = .longAgo

    var next: Moment? { waiting.isEmpty ? nil : nextBeat }

    mutating func add(_ events: UnsafeBufferPointer<StampedEvent>) {
        longestCode = max(waiting.isEmpty ? 0 : longestCode, events.count)
        waiting += events
    }

    /// Whole frames: one key's, or more where codes are piling up. With `never`, all that waits.
    mutating func take(at now: Moment, _ send: (UnsafeBufferPointer<StampedEvent>) -> Void) {
        guard !waiting.isEmpty, now >= nextBeat else { return }
        let isPilingUp = waiting.count > longestCode + 512
        let share = now == .never || waiting.count > Pacer.capacity ? waiting.count : isPilingUp ? 12 : 4
        let end = waiting.dropFirst(share - 1).firstIndex { $0.event.type == EventType.sync }.map { $0 + 1 }
        waiting[..<(end ?? waiting.endIndex)].withUnsafeBufferPointer(send)
        waiting = end == waiting.endIndex ? [] : end.map { waiting[$0...] } ?? []
        nextBeat = now + Pacer.beat
    }
}
