import GuardModel

/// Something that happens at a set moment.
enum Timer {
    case doubtOver(PressID)
    case contactStuck(PressID)
    case keyStuck(Key, DeviceID)
    /// `min_press` or `max_press`.
    case lengthReached(PressID)
    case chatterOver(PressID)
    /// A hold or a repeat.
    case milestone(PressID)
    case tapRunOver(ButtonID, TimerScope)
    case settled(ActionID, TimerScope)
    case replayedWorkOver(WorkID)
    case ackOverdue(WorkID)
    case recoveryDue(WorkID)
    case endOverdue(WorkID)
    case guardOver(ButtonID)
    case idle(Int)
    /// Nothing of the rules' own: a device's reader looks at the time afterwards.
    case readerDue

    /// At one moment, work ends before anything else happens.
    fileprivate var endsWork: Bool {
        switch self {
        case .replayedWorkOver, .ackOverdue, .endOverdue: true
        case .doubtOver, .contactStuck, .keyStuck, .idle, .lengthReached, .chatterOver, .milestone, .tapRunOver,
            .settled, .recoveryDue, .guardOver, .readerDue:
            false
        }
    }
}

/// The time, and a binary heap of timers. Cancelling removes at once, so that a dead timer wakes nobody.
final class Timers {
    struct Handle {
        fileprivate let slot: Int
        fileprivate let order: UInt64

        static var none: Handle { Handle(slot: 0, order: 0) }
    }

    private struct Entry {
        let moment: Moment
        /// Among those of one moment. It is zero once it has fired or was cancelled.
        var order: UInt64
        let timer: Timer
        var position: Int
    }

    /// It never goes back.
    private(set) var now: Moment
    /// It is ahead of `now` only while input of the past is being judged.
    var present: Moment = .longAgo
    private var entries: Buffer<Entry> = Buffer()
    private var freeSlots: Buffer<Int> = Buffer()
    private var heap: Buffer<Int> = Buffer()
    private var added: UInt64 = 0

    init(now: Moment) { self.now = now }

    var isDue: Bool { !heap.isEmpty && entries[heap[0]].moment <= now }
    var next: Moment? { heap.isEmpty ? nil : entries[heap[0]].moment }

    func set(_ timer: Timer, at moment: Moment) -> Handle {
        added += 1
        let handle = Handle(slot: freeSlots.popLast() ?? entries.count, order: timer.endsWork ? added : added | 1 << 63)
        entries.put(Entry(moment: moment, order: handle.order, timer: timer, position: heap.count), at: handle.slot)
        heap.append(handle.slot)
        siftUp(heap.count - 1)
        return handle
    }

    /// Leaves a timer that is set for that moment already in its place among the others.
    func move(_ handle: Handle, to moment: Moment?, as timer: Timer) -> Handle {
        guard moment != self.moment(of: handle) else { return handle }
        cancel(handle)
        return moment.map { set(timer, at: $0) } ?? .none
    }

    /// It returns nil once it has fired or was cancelled.
    func moment(of handle: Handle) -> Moment? {
        guard handle.order != 0, entries[handle.slot].order == handle.order else { return nil }
        return entries[handle.slot].moment
    }

    func cancel(_ handle: Handle) {
        if moment(of: handle) != nil { remove(handle.slot) }
    }

    /// Moves the time to the first timer that is due by `limit`, or else to `limit`.
    func advance(towards limit: Moment) -> Timer? {
        guard let first = next, first <= limit else {
            now = max(now, limit)
            return nil
        }
        now = max(now, first)
        let slot = heap[0]
        remove(slot)
        return entries[slot].timer
    }

    private func remove(_ slot: Int) {
        let position = entries[slot].position
        swap(position, heap.count - 1)
        _ = heap.popLast()
        entries[slot].order = 0
        freeSlots.append(slot)
        guard position < heap.count else { return }
        siftDown(position)
        siftUp(position)
    }

    private func precedes(_ one: Int, _ other: Int) -> Bool {
        let (one, other) = (heap[one], heap[other])
        return (entries[one].moment, entries[one].order) < (entries[other].moment, entries[other].order)
    }

    private func siftUp(_ start: Int) {
        var child = start
        while child > 0, precedes(child, (child - 1) / 2) {
            swap(child, (child - 1) / 2)
            child = (child - 1) / 2
        }
    }

    private func siftDown(_ start: Int) {
        var parent = start
        while 2 * parent + 1 < heap.count {
            var child = 2 * parent + 1
            if child + 1 < heap.count, precedes(child + 1, child) { child += 1 }
            guard precedes(child, parent) else { return }
            swap(parent, child)
            parent = child
        }
    }

    private func swap(_ one: Int, _ other: Int) {
        let first = heap[one]
        let second = heap[other]
        heap[one] = second
        heap[other] = first
        entries[second].position = one
        entries[first].position = other
    }
}
