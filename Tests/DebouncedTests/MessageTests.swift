import GuardModel
import Testing

@testable import Formats
@testable import Support

struct MessageTests {
    static let accepted =
        #"{"event":"accepted","seq":1,"t_ms":1.5,"time":"2026-03-01T09:30:00.250Z","button":"a","action":"press","device":"d","count":3,"gap_ms":20,"repeat":true,"since_accepted_ms":7,"x":0.123456,"y":1}"#

    func read<Value: Message>(_ text: String, as type: Value.Type) throws -> Value {
        try Value(json: JSONParser.parse(Array(text.utf8)[...]))
    }

    func expectRoundTrip(_ text: String, as type: (some Message).Type) throws {
        #expect(String(decoding: try read(text, as: type).line, as: UTF8.self) == text + "\n")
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
    func eventsRoundTrip(text: String) throws { try expectRoundTrip(text, as: DatedEvent.self) }

    @Test func repliesRoundTrip() throws {
        try expectRoundTrip(
            #"{"instance":"i","version":"1","seq":4,"scene":"s","devices":[{"device":"d","name":"n","path":"/p","kind":"pen","access":"filter","stuck":1,"dropped":2}],"entries":["d"],"buttons":[{"button":"a","ready":false,"reason":"busy","down":true,"stuck":true,"placed":{"x":0.5,"y":0,"width":0.25,"height":1},"group":"g","enabled_by_request":true,"counts":{"accepted":1,"rejected":{"busy":2,"chatter":1}},"actions":[{"action":"x","reason":"limit","remaining_ms":5,"uses_left":0,"work":[1,2]}]}],"recent":[\#(Self.accepted)],"origins":{"at":"c:1","has_device":true,"causes":{"chatter":{"setting":"chatter: 30ms"}},"action_causes":{"x":{"quiet":{"setting":"quiet: 1s","at":"c:2"},"superseded":{"setting":"settle: 1s"}},"b":{}}}}"#,
            as: StatusReply.self)
        try expectRoundTrip(
            #"{"protocol":1,"instance":"i","seq":4,"missed":0,"scene":"s","buttons":[{"button":"a","ready":false,"reason":"once"}]}"#,
            as: SubscribeReply.self)
        try expectRoundTrip(#"{"verdict":"waiting"}"#, as: TriggerReply.self)
        try expectRoundTrip(#"{"verdict":"rejected","seq":2,"button":"a","reason":"once"}"#, as: TriggerReply.self)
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
        for request in requests { #expect(Request.parse(request.line[...]).request == .success(request)) }
    }

    @Test func whatIsUnknownIsPassedOver() throws {
        let status = try read(
            #"{"new":1,"version":"9","instance":"i","seq":4,"scene":"s","buttons":[{"button":"a","ready":false,"reason":"new","down":false,"counts":{"accepted":1,"rejected":{"new":2,"busy":1}}}],"recent":[{"event":"new","seq":1,"t_ms":0},{"event":"rejected","seq":2,"t_ms":0,"button":"a","reason":"new"},{"event":"wake","seq":3,"t_ms":0,"device":"d","new":[]}]}"#,
            as: StatusReply.self)
        #expect(status.recent.map(\.event.seq) == [3])
        #expect(status.buttons.map(\.isReady) == [false] && status.buttons.map(\.rejected) == [[.busy: 1]])
        let trigger = try read(#"{"verdict":"rejected","seq":2,"button":"a","reason":"new"}"#, as: TriggerReply.self)
        #expect(trigger.outcome == .rejected && trigger.verdict == nil)
    }
}
