import Testing

@testable import Support

struct JSONTests {
    func parse(_ text: String) throws(JSONParser.Fault) -> JSON { try JSONParser.parse(Array(text.utf8)[...]) }

    @Test(arguments: [#"{"a":[1,-0.5e+3,true,null,{}],"b":"\"\\é支😀"}"#, "18446744073709551616", "[]"])
    func whatIsReadIsWrittenBack(text: String) throws {
        #expect(try parse(text).text == text)
    }

    @Test func escapes() throws {
        #expect(try parse(#" "\ud83d\ude00\u00e9\n\/" "#) == .string("😀é\n/"))
        #expect(JSON.string("\u{1b}\n\u{202e}").text == #""\u001b\u000a\u202e""#)
    }

    @Test(arguments: [
        "", "{", "[1,]", #"{"a":1,}"#, #"{"a":1,"a":2}"#, "01", "1.", "-", "{a:1}", #""\ud83d""#, #""\u+123""#,
        "\"\n\"",
        "1 2", "nul",
    ])
    func refusals(text: String) {
        #expect(throws: JSONParser.Fault.self) { try parse(text) }
    }

    @Test func nestingStopsAt32() throws {
        func nested(_ depth: Int) -> String {
            String(repeating: "[", count: depth) + String(repeating: "]", count: depth)
        }
        #expect(try parse(nested(32)).text == nested(32))
        #expect(throws: JSONParser.Fault.tooDeep) { try parse(nested(33)) }
    }
}
