import Glibc
import GuardModel
import Testing

struct MixedPropertyTests {
    static let situations: Set<String> = Set(
        [
            // Other tests have the settings that give the rest.
            Reason.allCases.filter {
                ![.extraFinger, .unconfirmed, .notTogether, .reversed, .partial, .stale].contains($0)
            }.map(\.rawValue),
            ChangingConfiguration.Change.allCases.map { "reload \($0)" },
            ["enable", "disable", "reset", "lock", "unlock", "done", "scene", "sleep", "subscribe", "leave"].map {
                "request \($0)"
            },
            ["cancelled", "timeout", "abandoned", "interrupted", "failed", "ok"].map { "outcome \($0)" },
            ["keys", "screen", "a trigger"].map { "accepted from \($0)" },
            ["bounce", "interrupted release", "a key's release held back", "a lift held back", "parallel commands"],
            ["work outlived its action", "work outlived a renaming", "a busy action came back"],
            ["work outlived its button's name", "a crash before the disk's answer", "a state that was read late"],
            ["survivor command", "recover command"],
            ["blocked by a removed button", "blocked by a button that left the group"],
        ].joined())

    @Test func verdictsWorkAndClonesStayRightThroughInputRequestsEditsAndRestarts() {
        var met: Set<String> = []
        for seed: UInt64 in 1...(getenv("SEEDS").flatMap { UInt64(String(cString: $0)) } ?? 48) {
            let run = MixedRun(seed: seed)
            for _ in 0..<300 where run.faults.isEmpty { run.step() }
            if run.faults.isEmpty { run.finish() }
            #expect(run.faults.first == nil, "seed \(seed)")
            met.formUnion(run.met)
        }
        #expect(Self.situations.subtracting(met) == [])
    }
}
