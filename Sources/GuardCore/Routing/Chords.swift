/// Finds the longest chord that a key completes.
struct Chords {
    private typealias Entry = (keys: [Key], button: Button, order: Int)

    /// Each is filed under its rarest key, so that a modifier which thousands share costs nothing.
    private var byRarestKey: [Key: [Entry]] = [:]

    init(_ chords: [(keys: [Key], button: Button)]) {
        var uses: [Key: Int] = [:]
        for key in chords.flatMap(\.keys) { uses[key, default: 0] += 1 }
        for (order, chord) in chords.enumerated() {
            guard let rarest = chord.keys.min(by: { uses[$0, default: 0] < uses[$1, default: 0] }) else { continue }
            byRarestKey[rarest, default: []].append((chord.keys, chord.button, order))
        }
    }

    /// Of two as long, the first in the file wins.
    func route(completedBy key: Key, held: [Key]) -> Route? {
        guard !byRarestKey.isEmpty else { return nil }
        var best: Entry?
        for filed in held + [key] {
            for chord in byRarestKey[filed] ?? [] where chord.keys.contains(key) {
                guard chord.keys.allSatisfy({ $0 == key || held.contains($0) }) else { continue }
                if best.map({ (-chord.keys.count, chord.order) < (-$0.keys.count, $0.order) }) ?? true { best = chord }
            }
        }
        return best.map { Route(button: $0.button, chord: $0.keys) }
    }
}
