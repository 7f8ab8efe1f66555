/// Whether a button bounces more in the later half of its presses than in the earlier half.
///
/// It goes by their order, so neither a quiet day nor a wrong clock sways it.
struct ChatterTrend {
    enum Direction: String {
        case rising, steady, falling, unknown
    }

    struct Stretch {
        fileprivate(set) var presses: Int = 0
        fileprivate(set) var bounces: Int = 0
        /// The sum of the squares of each press's bounces: one long rattle is weaker evidence than many short ones.
        fileprivate var squares: Double = 0

        var bouncesPerHundred: Double { 100 * Double(bounces) / Double(max(presses, 1)) }

        fileprivate var variance: Double { 10000 * squares / (Double(presses) * Double(presses)) }

        fileprivate static func + (one: Stretch, other: Stretch) -> Stretch {
            Stretch(
                presses: one.presses + other.presses, bounces: one.bounces + other.bounces,
                squares: one.squares + other.squares)
        }
    }

    static let fewestPresses: Int = 20
    private static let mostStretches: Int = 64
    private static let leastFactor: Double = 1.5
    private static let leastDeviations: Double = 2.5

    private var stretches: [Stretch] = []
    private var current: Stretch = Stretch()
    private var stretchLength: Int = 1
    private var bouncesOfPress: Double = 0

    mutating func addPress() {
        if current.presses == stretchLength {
            stretches.append(current)
            current = Stretch()
        }
        if stretches.count == ChatterTrend.mostStretches {
            stretches = stride(from: 0, to: stretches.count, by: 2).map { stretches[$0] + stretches[$0 + 1] }
            stretchLength *= 2
        }
        current.presses += 1
        bouncesOfPress = 0
    }

    mutating func addBounce() {
        current.bounces += 1
        current.squares += 2 * bouncesOfPress + 1
        bouncesOfPress += 1
    }

    /// It is nil with too few presses.
    var halves: (earlier: Stretch, later: Stretch)? {
        let all = stretches + [current]
        let earlier = all[..<(all.count / 2)].reduce(Stretch(), +)
        let later = all[(all.count / 2)...].reduce(Stretch(), +)
        return earlier.presses + later.presses < ChatterTrend.fewestPresses ? nil : (earlier, later)
    }

    var direction: Direction {
        guard let (earlier, later) = halves else { return .unknown }
        let before = earlier.bouncesPerHundred
        let after = later.bouncesPerHundred
        let chance = ChatterTrend.leastDeviations * (earlier.variance + later.variance).squareRoot()
        guard abs(after - before) > chance, max(before, after) >= ChatterTrend.leastFactor * min(before, after) else {
            return .steady
        }
        return after > before ? .rising : .falling
    }
}
