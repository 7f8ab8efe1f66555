/// A file's text, in lines and columns as libyaml counts them.
struct SourceText {
    private let lines: [ArraySlice<Unicode.Scalar>]

    init(_ bytes: [UInt8]) {
        var scalars: [Unicode.Scalar] = []
        var last: Unicode.Scalar?
        for scalar in String(decoding: bytes, as: UTF8.self).unicodeScalars {
            if !(scalar == "\n" && last == "\r") && !(scalar == "\u{feff}" && last == nil) { scalars.append(scalar) }
            last = scalar
        }
        lines = scalars.split(omittingEmptySubsequences: false) {
            $0 == "\n" || $0 == "\r" || $0 == "\u{85}" || $0 == "\u{2028}" || $0 == "\u{2029}"
        }
    }

    /// It returns empty beyond the file.
    func line(_ number: Int) -> String { String(String.UnicodeScalarView(scalars(of: number))) }

    /// The rest of the line.
    func text(from place: Place, limit: Int = .max) -> String {
        String(String.UnicodeScalarView(scalars(of: place.line).dropFirst(max(place.column - 1, 0)).prefix(limit)))
    }

    func text(before place: Place) -> String {
        String(String.UnicodeScalarView(scalars(of: place.line).prefix(max(place.column - 1, 0))))
    }

    /// Passes over empty lines and comments.
    func filledLine(above number: Int) -> Int? {
        (1..<max(number, 1)).last { scalars(of: $0).first { $0 != " " && $0 != "\t" }.map { $0 != "#" } ?? false }
    }

    func surroundings(ofScalarEndingAt end: Place) -> Node.Unquoted {
        let rest = scalars(of: end.line).dropFirst(max(end.column - 1, 0))
        let meetsHash = rest.starts(with: [" ", "#"]) && rest.dropFirst(2).first.map { $0 != " " && $0 != "#" } == true
        return Node.Unquoted(end: end, meetsHash: meetsHash, meetsColon: rest.first { $0 != " " && $0 != "\t" } == ":")
    }

    private func scalars(of number: Int) -> ArraySlice<Unicode.Scalar> {
        lines.indices.contains(number - 1) ? lines[number - 1] : []
    }
}
