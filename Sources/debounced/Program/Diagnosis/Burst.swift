import GuardInput
import GuardModel

/// One device's keys that follow each other with no pause, and whether a scanner typed them.
struct Burst {
    /// A scanner's default `gap`.
    static let pause: Interval = .milliseconds(200)
    /// A hand can roll over a few keys at this pace, but cannot keep it up.
    private static let slowestScanner: Interval = .milliseconds(65)
    private static let longestRoll: Int = 8

    /// Modifiers do not count.
    private(set) var presses: Int = 0
    private(set) var last: (code: UInt16, time: Moment)?
    private var codes: Set<UInt16> = []
    private var held: Set<UInt16> = []
    private var mostHeld: Int = 0
    /// It runs from one key to another. The same key again says nothing, since it may have bounced.
    private var moves: Int = 0
    private var timeMoving: Int64 = 0

    /// Keys that were all down together are a chord, however quick.
    var isScan: Bool {
        let pace = moves < Burst.longestRoll ? Gaps.fastestHand : Burst.slowestScanner
        return presses >= 3 && mostHeld < codes.count && timeMoving < Int64(moves) * pace.microseconds
    }

    func isOver(at time: Moment) -> Bool { last.map { time - $0.time >= Burst.pause } ?? false }

    mutating func add(_ edge: RawPresses.Edge) {
        guard case .key(let code) = edge.key, code < KeyCode.firstButton, !KeyCode.isModifier(code) else { return }
        guard edge.isDown else {
            held.remove(code)
            return
        }
        if let last, last.code != code {
            moves += 1
            timeMoving &+= (edge.time - last.time).microseconds
        }
        presses += 1
        last = (code, edge.time)
        codes.insert(code)
        held.insert(code)
        mostHeld = max(mostHeld, held.count)
    }
}
