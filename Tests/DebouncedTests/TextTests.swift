import Testing

@testable import Support

struct TextTests {
    @Test(arguments: [1, 2, 3, 100], [false, true])
    func linesDoNotDependOnThePieces(size: Int, endsAtReturn: Bool) {
        let bytes = Array("a\r\n\nbc\rd\ne".utf8)
        var splitter = LineSplitter(endsAtReturn: endsAtReturn)
        var lines: [String] = []
        for start in stride(from: 0, to: bytes.count, by: size) {
            splitter.append(bytes[start...].prefix(size))
            if start + size >= bytes.count { splitter.end() }
            while case .line(let line) = splitter.next() { lines.append(String(decoding: line, as: UTF8.self)) }
        }
        #expect(lines == (endsAtReturn ? ["a", "", "bc", "d", "e"] : ["a\r", "", "bc\rd", "e"]))
        #expect(splitter.next() == .ended)
    }

    @Test func aLineIsTooLongBeforeItEnds() {
        var splitter = LineSplitter(limit: 2)
        splitter.append("ab\nabc".utf8)
        #expect(splitter.next() == .line([0x61, 0x62]))
        #expect(splitter.next() == .tooLong)
    }

    @Test(arguments: [("pay", 3), ("支付", 4), ("e\u{301}", 1), ("😀!", 3), ("한", 2)])
    func widths(text: String, columns: Int) { #expect(text.width == columns) }
}
