package enum Spelling {
    /// `; did you mean "x"?`, or nothing if no candidate is close.
    package static func hint(for word: String, among candidates: some Sequence<String>) -> String {
        nearest(to: word, among: candidates).map { "; did you mean \($0.quoted)?" } ?? ""
    }

    private static func nearest(to word: String, among candidates: some Sequence<String>) -> String? {
        guard word.utf8.count <= 64 else { return nil }
        let wanted = Array(word.lowercased().utf8)
        var nearest: String?
        var least = max(wanted.count / 3, 1) + 1
        for candidate in candidates where abs(candidate.utf8.count - wanted.count) < least {
            let distance = distance(wanted, Array(candidate.lowercased().utf8))
            if distance < least { (nearest, least) = (candidate, distance) }
        }
        return nearest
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
            (beforeLast, last) = (last, current)
        }
        return last[other.count]
    }
}
