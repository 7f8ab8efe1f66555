import GuardCore

/// One device's frames, waiting to be merged with the others'. Its storage is used again and again.
struct FrameQueue {
    private static let capacity: Int = 64

    /// A ring. The frame after the last closed one is being filled.
    private var frames: [Frame] = Array(repeating: Frame(), count: FrameQueue.capacity + 1)
    private var head: Int = 0
    private var count: Int = 0

    var isFull: Bool { count == FrameQueue.capacity }
    var firstTime: Moment? { count > 0 ? frames[head].time : nil }
    private var open: Int { (head + count) % frames.count }

    mutating func add(_ event: InputEvent) { frames[open].events.append(event) }

    mutating func replaceOpenFrame(with events: [InputEvent]) { frames[open].events = events }

    mutating func closeFrame(at time: Moment, kind: Frame.Kind) {
        frames[open].time = time
        frames[open].kind = kind
        count += 1
    }

    /// Lends the first frame to `body`, stamped no later than `limit`, and then forgets it.
    mutating func takeFirst(notAfter limit: Moment, _ body: (Frame) -> Void) {
        guard count > 0 else { return }
        frames[head].time = min(frames[head].time, limit)
        body(frames[head])
        frames[head].events.removeAll(keepingCapacity: true)
        head = (head + 1) % frames.count
        count -= 1
    }
}
