package enum Spelling {
    /// `; did you mean "x"?`, or nothing if no candidate is close.
    package static func hint(for word: String, among candidates: some Sequence<String>) -> String {
        nearest(to: word, among: candidates).map { "; did you mean \($0.quoted)?" } ?? ""
    }

    /// The one candidate that is closest, or else the one that `word` is short for. A tie gives none.
    package static func nearest(to word: String, among candidates: some Sequence<String>) -> String? {
        guard (1...64).contains(word.utf8.count) else { return nil }
        let wanted = Array(word.lowercased().utf8)
        var closest: Set<String> = []
        var longer: Set<String> = []
        var least = Int.max
        for candidate in candidates {
            let spelt = Array(candidate.lowercased().utf8)
            if spelt.starts(with: wanted) { longer.insert(candidate) }
            guard let slips = slips(from: wanted, to: spelt), slips <= least else { continue }
            if slips < least { closest = [] }
            closest.insert(candidate)
            least = slips
        }
        // A word that begins several candidates is short for one of them, more likely than a slip for another.
        let best = closest.isEmpty || (longer.count > 1 && longer.isDisjoint(with: closest)) ? longer : closest
        return best.count == 1 ? best.first : nil
    }

    /// Nil where more than one letter in three is wrong. A shared prefix such as `KEY_` or `--` earns nothing.
    private static func slips(from word: [UInt8], to candidate: [UInt8]) -> Int? {
        let shared = zip(word, candidate).prefix { $0 == $1 }.map(\.0)
        let start = shared.lastIndex { "_-".utf8.contains($0) }.map { $0 + 1 } ?? 0
        let one = Array(word[start...])
        let other = Array(candidate[start...])
        let allowed = min(one.count / 3, 3)
        guard abs(one.count - other.count) <= allowed else { return nil }
        // People seldom get the first letter wrong: "mode" is another word, and no slip for "code".
        let startsAlike = other.prefix(2).contains { $0 == one.first } || one.prefix(2).contains { $0 == other.first }
        let slips = distance(one, other) + (startsAlike || one.isEmpty ? 0 : 1)
        return slips <= allowed ? slips : nil
    }

    /// Edits between the two, where swapping neighbours is one.
    private static func distance(_ one: [UInt8], _ other: [UInt8]) -> Int {
        var beforeLast: [Int] = []
        var last = Array(0...other.count)
        for (row, letter) in one.enumerated() {
            var current = [row + 1]
            for (column, otherLetter) in other.enumerated() {
                var cost = min(
                    last[column] + (letter == otherLetter ? 0 : 1), last[column + 1] + 1, current[column] + 1)
                if row > 0, column > 0, letter == other[column - 1], one[row - 1] == otherLetter {
                    cost = min(cost, beforeLast[column - 1] + 1)
                }
                current.append(cost)
            }
            beforeLast = last
            last = current
        }
        return last[other.count]
    }
}
