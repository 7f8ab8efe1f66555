import GuardModel
import Testing

@testable import debounced

struct GapsTests {
    /// Each press is its start and its length, in milliseconds.
    func gaps(_ presses: [(Int32, Int32)]) -> Gaps {
        var gaps = Gaps()
        for (start, length) in presses {
            gaps.add(isDown: true, at: .zero + .milliseconds(start))
            gaps.add(isDown: false, at: .zero + .milliseconds(start + length))
        }
        gaps.settleDoubt()
        return gaps
    }

    @Test func fourGapsAreTooFewAndFiveAreEnough() {
        let presses: [(Int32, Int32)] = (0..<6).map { ($0 * 2000, 80) }
        #expect(gaps(presses.dropLast()).chatter == nil)
        #expect(gaps(presses).chatter == .milliseconds(30) && gaps(presses).cooldown == .milliseconds(500))
    }

    @Test func aLateBounceIsKnownByItsBriefPress() {
        let found = gaps((0..<4).flatMap { [($0 * 2000, 80), ($0 * 2000 + 150, 3)] })
        #expect(found.bounces.count == 4 && found.chatter == .milliseconds(110) && found.repeats.count == 0)
    }

    @Test func aQuickRealPressIsNoBounceAndCapsTheChatter() {
        let found = gaps([(0, 50), (85, 50), (2000, 50), (2095, 50), (4000, 50), (6000, 50)])
        #expect(found.bounces.count == 1 && found.chatter == .milliseconds(41) && found.cooldown == .milliseconds(150))
    }
}
