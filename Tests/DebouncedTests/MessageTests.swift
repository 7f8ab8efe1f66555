import GuardModel
import Testing

@testable import Formats
@testable import Support

struct MessageTests {
    static let accepted =
        #"{"event":"accepted","seq":1,"t_ms":1.5,"time":"2026-03-01T09:30:00.250Z","button":"a","action":"press","device":"d","count":3,"gap_ms":20,"repeat":true,"since_accepted_ms":7,"x":0.123456,"y":1}"#

    func expectRoundTrip<Value: Codable>(_ text: String, as type: Value.Type) throws {
        #expect(try JSON(json: Value(json: text.utf8).jsonLine) == JSON(json: text.utf8))
    }

    @Test(arguments: [
        accepted,
        #"{"event":"rejected","seq":2,"t_ms":0,"button":"a","reason":"sibling","interrupted":true,"remaining_ms":0.001,"blocker":"b","key":"REL_WHEEL-"}"#,
        #"{"event":"accepted","seq":2,"t_ms":0,"button":"a","count":1,"key":"0x2fe"}"#,
        #"{"event":"finished","seq":3,"t_ms":0,"button":"a","action":"x","of":1,"outcome":"failed","exit":3,"duration_ms":9}"#,
        #"{"event":"state","seq":4,"t_ms":0,"button":"a","ready":false,"reason":"no-listener"}"#,
        #"{"event":"state","seq":5,"t_ms":0,"button":"a","ready":true}"#,
        #"{"event":"device","seq":6,"t_ms":0,"device":"d","present":false}"#,
        #"{"event":"wake","seq":7,"t_ms":0,"device":"d"}"#,
        #"{"event":"scene","seq":8,"t_ms":0,"scene":"支\"付"}"#,
        #"{"event":"reload","seq":9,"t_ms":0,"ok":false}"#,
    ])
    func eventsRoundTrip(text: String) throws {
        let message = try EventMessage(json: text.utf8)
        #expect(message.dated?.message == message && message.forHistory(reveals: true) == message)
        try expectRoundTrip(text, as: EventMessage.self)
    }

    @Test func theHistoryGetsNoSecret() throws {
        let message = try EventMessage(json: #"{"event":"accepted","key":"KEY_1","code":"1","x":1,"y":1}"#.utf8)
        #expect(message.forHistory(reveals: false).jsonText == #"{"event":"accepted"}"#)
    }

    @Test func nestingStopsAt32() {
        func outcome(_ depth: Int) -> Result<Request, RequestError> {
            let id = String(repeating: "[", count: depth - 1) + String(repeating: "]", count: depth - 1)
            return Request.parse(Array(#"{"op":"reload","note":"\"[[","id":\#(id)}"#.utf8)[...]).request
        }
        #expect(outcome(32) == .success(.reload))
        #expect(outcome(33) != .success(.reload))
    }

    @Test func repliesRoundTrip() throws {
        try expectRoundTrip(
            #"{"instance":"i","version":"1","seq":4,"scene":"s","devices":[{"device":"d","name":"n","path":"/p","kind":"pen","access":"filter","stuck":1,"dropped":2}],"entries":["d"],"buttons":[{"button":"a","ready":false,"reason":"busy","down":true,"stuck":true,"placed":{"x":0.5,"y":0,"width":0.25,"height":1},"group":"g","enabled_by_request":true,"counts":{"accepted":1,"rejected":{"busy":2,"chatter":1}},"actions":[{"action":"x","reason":"limit","remaining_ms":5,"uses_left":0,"work":[1,2]}]}],"recent":[\#(Self.accepted)],"origins":{"at":"c:1","has_device":true,"causes":{"chatter":{"setting":"chatter: 30ms"}},"action_causes":{"x":{"quiet":{"setting":"quiet: 1s","at":"c:2"},"superseded":{"setting":"settle: 1s"}},"b":{}}}}"#,
            as: StatusReply.self)
        try expectRoundTrip(
            #"{"protocol":1,"instance":"i","seq":4,"missed":0,"scene":"s","buttons":[{"button":"a","ready":false,"reason":"once"}]}"#,
            as: SubscribeReply.self)
    }

    @Test func requestsRoundTrip() {
        let requests: [Request] = [
            .subscribe(Subscription(to: nil)),
            .subscribe(Subscription(buttons: ["a"], kinds: [.accepted], acknowledges: true, since: 3, instance: "i")),
            .status(button: nil), .status(button: "a"), .done(of: .max, succeeded: false, instance: "i"),
            .setEnabled(true, .button("a")), .setEnabled(false, .group("g")), .reset(.group("g")),
            .lock(.all, for: nil), .lock(.button("a"), for: Interval(microseconds: 1500)), .unlock(.all),
            .trigger(button: "a", action: "x", force: true), .scene("s"), .setAsleep(true, device: "d"),
            .setAsleep(false, device: nil), .reload,
        ]
        for request in requests { #expect(Request.parse(request.jsonLine[...]).request == .success(request)) }
    }

    @Test func whatIsUnknownIsPassedOver() throws {
        let status = try StatusReply(
            json:
                #"{"new":1,"version":"9","instance":"i","seq":4,"scene":"s","devices":[],"buttons":[{"button":"a","ready":false,"reason":"new","down":false,"actions":[],"counts":{"accepted":1,"rejected":{"new":2,"busy":1}}}],"recent":[{"event":"new","seq":1,"t_ms":0},{"event":"rejected","seq":2,"t_ms":0,"button":"a","reason":"new"},{"event":"wake","seq":3,"t_ms":0,"device":"d","new":[]}]}"#
                .utf8)
        #expect(status.recent.compactMap(\.dated?.event.seq) == [3])
        #expect(status.buttons.map(\.ready) == [false] && status.buttons.map(\.block) == [nil])
    }
}
