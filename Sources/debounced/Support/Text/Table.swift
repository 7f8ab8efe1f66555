package enum Colour: String {
    case green = "32"
    case red = "31"
    case dim = "2"

    package func paint(_ text: String, if isWanted: Bool) -> String {
        isWanted ? "\u{1b}[\(rawValue)m\(text)\u{1b}[0m" : text
    }
}

/// Lines with each column as wide as its widest cell.
package func table(_ rows: [[String]]) -> [String] {
    let rows = rows.map { $0.map(\.printable) }
    let widths = (0..<(rows.map(\.count).max() ?? 0)).map { column in
        rows.compactMap { $0.dropFirst(column).first?.width }.max() ?? 0
    }
    return rows.map { row in
        let line = zip(row, widths).map { $0.leftAligned(to: $1) }.joined(separator: "  ")
        return String(line.dropLast(line.reversed().prefix { $0 == " " }.count))
    }
}
