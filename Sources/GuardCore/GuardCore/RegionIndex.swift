import GuardModel

/// Finds the first rectangle that holds a point, in a time that does not grow with their number.
struct RegionIndex<Value> {
    private let entries: [(rectangle: Rectangle, value: Value)]
    private let side: Int
    /// For each cell of a square grid, the entries that reach into it.
    private var cells: [[Int]]

    init(_ entries: [(rectangle: Rectangle, value: Value)]) {
        self.entries = entries
        // A power of two up to 64 divides the screen's units evenly.
        var side = 1
        while side < 64 && side * side < entries.count { side *= 2 }
        self.side = side
        cells = Array(repeating: [], count: side * side)
        var isCovered = Array(repeating: false, count: cells.count)
        let length = Point.whole / Int64(side)
        for (index, entry) in entries.enumerated() {
            let area = entry.rectangle
            guard area.left < area.right, area.top < area.bottom else { continue }
            for row in area.top / length...(area.bottom - 1) / length {
                for column in area.left / length...(area.right - 1) / length {
                    let cell = Int(row) * side + Int(column)
                    guard !isCovered[cell] else { continue }
                    cells[cell].append(index)
                    isCovered[cell] =
                        area.left <= column * length && (column + 1) * length <= area.right
                        && area.top <= row * length && (row + 1) * length <= area.bottom
                }
            }
        }
    }

    func first(holding point: Point) -> Value? {
        let length = Point.whole / Int64(side)
        let cell = cells[Int(point.y / length) * side + Int(point.x / length)]
        return cell.first { entries[$0].rectangle.contains(point) }.map { entries[$0].value }
    }
}
