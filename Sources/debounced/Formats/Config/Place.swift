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
