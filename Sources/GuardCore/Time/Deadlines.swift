/// Something that the engine does at a set moment.
final class Deadline {
    /// At one moment, work ends before anything else happens.
    enum Rank: Comparable { case workEnd, ordinary }

    fileprivate let moment: Moment
    fileprivate let rank: Rank
    fileprivate let order: UInt64
    fileprivate var action: ((Engine) -> Void)?
    fileprivate var position: Int = 0

    fileprivate init(moment: Moment, rank: Rank, order: UInt64, action: @escaping (Engine) -> Void) {
        self.moment = moment
        self.rank = rank
        self.order = order
        self.action = action
    }

    /// Nil once it has fired or was cancelled.
    var pendingMoment: Moment? { action == nil ? nil : moment }

    fileprivate func precedes(_ other: Deadline) -> Bool {
        (moment, rank, order) < (other.moment, other.rank, other.order)
    }
}

/// A binary heap of deadlines. Cancelling removes at once, so that a dead deadline wakes nobody.
struct Deadlines {
    private var heap: [Deadline] = []
    private var added: UInt64 = 0

    var next: Moment? { heap.first?.moment }

    @discardableResult
    mutating func set(at moment: Moment, rank: Deadline.Rank = .ordinary, _ action: @escaping (Engine) -> Void)
        -> Deadline
    {
        added += 1
        let deadline = Deadline(moment: moment, rank: rank, order: added, action: action)
        deadline.position = heap.count
        heap.append(deadline)
        siftUp(deadline.position)
        return deadline
    }

    /// Does nothing to a deadline that has fired or was cancelled before.
    mutating func cancel(_ deadline: Deadline?) {
        guard let deadline, deadline.action != nil else { return }
        deadline.action = nil
        let position = deadline.position
        swap(position, heap.count - 1)
        heap.removeLast()
        if position < heap.count {
            siftDown(position)
            siftUp(position)
        }
    }

    mutating func takeFirst(dueBy limit: Moment) -> (moment: Moment, action: (Engine) -> Void)? {
        guard let first = heap.first, first.moment <= limit, let action = first.action else { return nil }
        cancel(first)
        return (first.moment, action)
    }

    private mutating func siftUp(_ start: Int) {
        var child = start
        while child > 0, heap[child].precedes(heap[(child - 1) / 2]) {
            swap(child, (child - 1) / 2)
            child = (child - 1) / 2
        }
    }

    private mutating func siftDown(_ start: Int) {
        var parent = start
        while 2 * parent + 1 < heap.count {
            var child = 2 * parent + 1
            if child + 1 < heap.count, heap[child + 1].precedes(heap[child]) { child += 1 }
            guard heap[child].precedes(heap[parent]) else { return }
            swap(parent, child)
            parent = child
        }
    }

    private mutating func swap(_ one: Int, _ other: Int) {
        heap.swapAt(one, other)
        heap[one].position = one
        heap[other].position = other
    }
}
