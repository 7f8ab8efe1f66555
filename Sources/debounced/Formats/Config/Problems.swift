import Support

/// A position in a file, counted from 1.
package struct Place: Hashable, Comparable, CustomStringConvertible {
    package let file: String
    package let line: Int
    let column: Int

    package var description: String { "\(file):\(line):\(column)" }

    package static func < (left: Place, right: Place) -> Bool {
        (left.file, left.line, left.column) < (right.file, right.line, right.column)
    }
}

package struct Problem: Error, Hashable, CustomStringConvertible {
    package let place: Place
    let cause: String

    init(_ place: Place, _ cause: String) {
        self.place = place
        self.cause = cause
    }

    package var description: String { "\(place): \(cause)".printable }
}

/// Collects what is wrong with a configuration, so that all of it can be listed at once.
package final class Problems {
    private var errorSet: Set<Problem> = []
    private var warningSet: Set<Problem> = []

    /// A start with no last good configuration takes the safest reading of what an earlier release accepted.
    let takesSafestReading: Bool

    package init(warnings: [Problem] = [], takesSafestReading: Bool = false) {
        warningSet = Set(warnings)
        self.takesSafestReading = takesSafestReading
    }

    var errors: [Problem] { Problems.inOrder(errorSet) }
    package var warnings: [Problem] { Problems.inOrder(warningSet) }

    func error(_ place: Place, _ cause: String) { errorSet.insert(Problem(place, cause)) }
    package func warn(_ place: Place, _ cause: String) { warningSet.insert(Problem(place, "warning: " + cause)) }

    /// It is an error, unless the safest reading is taken.
    func slip(_ place: Place, _ cause: String) { if !takesSafestReading { error(place, cause) } }

    /// Hints stop after the first hundreds of errors, since each is a search.
    var givesHints: Bool { errorSet.count + warningSet.count < 200 }

    package func hint(for word: String, among candidates: @autoclosure () -> [String]) -> String {
        givesHints ? Spelling.hint(for: word, among: candidates()) : ""
    }

    /// Runs a conversion, and notes its failure at the node.
    func checking<Value>(_ node: Node, _ convert: (Node) throws -> Value) -> Value? {
        do {
            return try convert(node)
        } catch {
            self.error(node.place, ((error as? Failure)?.message ?? "\(error)") + TypingMistakes.note(on: node))
            return nil
        }
    }

    private static func inOrder(_ problems: Set<Problem>) -> [Problem] {
        problems.sorted { ($0.place, $0.cause) < ($1.place, $1.cause) }
    }
}
