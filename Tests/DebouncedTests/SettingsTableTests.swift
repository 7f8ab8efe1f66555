import Testing

@testable import Formats
@testable import Support

/// Writing a default that the table gives changes nothing.
struct SettingsTableTests {
    /// For each place, a configuration with a hole in it.
    static let places: [String: String] = [
        "top": "{buttons: {}, @}", "history": "history: {@}", "device": "devices: {d: {@}}",
        "wake": "devices: {d: {wake: {run: x, @}}}", "stuck": "devices: {d: {stuck: {after: 9s, run: x, @}}}",
        "scanner": "devices: {d: {scanner: {@}}}", "idle": "idle: {after: 9s, run: x, @}",
        "defaults": "{buttons: {b: {key: A, run: x}}, defaults: {@}}", "button": "buttons: {b: {key: A+B, run: x, @}}",
        "action": "buttons: {b: {key: A, actions: {a: {run: x, @}}}}",
        "group": "{buttons: {b: {key: A, group: g}}, groups: {g: {@}}}",
        "confirm": "buttons: {b: {key: A, confirm: {@}}}", "led": "buttons: {b: {key: A, led: {name: LED_NUML, @}}}",
    ]
    /// What a setting of a button or action needs beside it.
    static let needs: [String: String] = [
        "taps": "gesture: tap, ", "within": "gesture: tap, taps: 2, ", "after": "gesture: hold, ",
    ]

    @Test func eachDefaultIsTheDecoders() throws {
        var tried = 0
        for setting in Settings.all {
            guard let value = setting.default else { continue }
            let name = setting.name
            for place in setting.places.map(\.rawValue) {
                let frame = try #require(Self.places[place]).split(separator: "@")
                let beside = place == "button" || place == "action" ? Self.needs[name] ?? "" : ""
                let without = try load(frame.joined(separator: beside))
                let with = try load(frame.joined(separator: "\(beside)\(name): \(value)"))
                #expect(
                    with.configuration == without.configuration && with.history == without.history,
                    "\(name) in \(place)")
                tried += 1
            }
        }
        #expect(tried > 50)
    }
}
