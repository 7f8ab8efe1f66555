import GuardModel
import Testing

@testable import Support

struct JSONTests {
    @Test(arguments: [
        #"{"a":[1,-0.5,true,null,{}],"b":"\"\\é支😀/"}"#, "18446744073709551615", "-9007199254740993", "[]",
    ])
    func whatIsReadIsWrittenBack(text: String) throws {
        #expect(try JSON(json: text.utf8).jsonText == text)
    }

    @Test func nothingInItCanDriveATerminal() {
        #expect("\u{1b}\u{9b}\u{202e}".jsonText == #""\u001b\u009b\u202e""#)
    }

    @Test(arguments: [(1, "0.001"), (81_250_114, "81250.114"), (20_000, "20"), (2_592_000_000_001, "2592000000.001")])
    func lengthsAreExactMilliseconds(microseconds: Int64, text: String) throws {
        #expect(Interval(microseconds: microseconds).jsonText == text)
        #expect(try Interval(json: text.utf8).microseconds == microseconds)
    }
}
