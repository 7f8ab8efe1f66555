import GuardModel

/// What a key that `learn` has seen turns out to belong to.
enum KeyLesson {
    /// A key, or a chord.
    case keys([Key])
    case latch(Key)
    /// It is worn if a step went against the one before, sooner than a hand can turn back.
    case wheel(axis: UInt16, isWorn: Bool)
    /// It holds nothing of the code, which may be a secret.
    case scanner(hasTerminator: Bool)

    static let reversal: Interval = .milliseconds(60)
    static let latchPatience: Interval = .seconds(3)
    private static let chordPatience: Interval = .milliseconds(1500)
    /// It is for a scanner that never stops.
    private static let scanPatience: Interval = .seconds(10)
    /// Enter, keypad Enter and Tab.
    private static let usualTerminators: Set<UInt16> = [28, 96, 15]

    private static let numLock: Key = .key(69)

    /// Reads on from the `first` press until it can tell.
    init(from first: RawPresses.Edge, input: any EdgeSource) {
        switch first.key {
        case nil: self = .keys([])
        case .toggle(let code): self = .latch(.toggle(code))
        case .step(let axis, _): self = .wheel(axis: axis, isWorn: KeyLesson.reverses(axis, after: first, input: input))
        case KeyLesson.numLock:
            // A keypad may turn Num Lock on for each digit, and off again.
            self = KeyLesson.wrapped(by: first, input: input) ?? .keys([KeyLesson.numLock])
        case let key?: self = KeyLesson.follow(key, first: first, input: input)
        }
    }

    private static func wrapped(by first: RawPresses.Edge, input: any EdgeSource) -> KeyLesson? {
        let end = input.now + Burst.pause
        while let edge = input.next(before: end) {
            guard edge.isDown, edge.device == first.device, let key = edge.key, key != numLock else { continue }
            return follow(key, first: edge, input: input)
        }
        return nil
    }

    private static func reverses(_ axis: UInt16, after first: RawPresses.Edge, input: any EdgeSource) -> Bool {
        var last = first
        let end = input.now + chordPatience
        while let edge = input.next(before: end) {
            guard edge.isDown, edge.device == first.device, case .step(axis, _) = edge.key else { continue }
            if edge.key != last.key && edge.time - last.time < reversal { return true }
            last = edge
        }
        return false
    }

    private static func follow(_ key: Key, first: RawPresses.Edge, input: any EdgeSource) -> KeyLesson {
        let start = input.now
        var chord = [key]
        var isChordOpen = true
        var isFirstDown = true
        var burst = Burst()
        burst.add(first)
        var lastEdge = start
        var mayLatch: Bool { if case .key = key { isFirstDown && chord.count == 1 && !burst.isScan } else { false } }
        var deadline: Moment {
            if mayLatch { return start + latchPatience }
            let limit = start + (burst.isScan ? scanPatience : chordPatience)
            return isChordOpen ? limit : min(lastEdge + Burst.pause, limit)
        }
        while let edge = input.next(before: deadline) {
            guard edge.device == first.device, let other = edge.key, other != numLock else { continue }
            lastEdge = input.now
            burst.add(edge)
            if other == key { isFirstDown = edge.isDown }
            isChordOpen = isChordOpen && edge.isDown && lastEdge < start + chordPatience
            if isChordOpen && !chord.contains(other) { chord.append(other) }
        }
        if burst.isScan, let last = burst.last {
            return .scanner(hasTerminator: usualTerminators.contains(last.code))
        }
        // Ctrl-C ends the wait early.
        return mayLatch && input.now >= deadline ? .latch(key) : .keys(chord)
    }
}
