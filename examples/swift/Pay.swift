import DebouncedClient
import Glibc

/// Takes one payment for each accepted press of `pay`. You play the card terminal.
@main
enum Pay {
    static func main() throws {
        let client = Client()
        try client.follow(buttons: ["pay"], acknowledges: true) { state in
            for button in state.buttons where button.ready == false {
                say("\(button.button ?? "") is \(button.reason ?? "")")
            }
        } onEvent: { event in
            guard event.kind == "accepted" else { return }
            say("Approve order \(event.instance ?? "")-\(event.seq ?? 0)? [y/n]")
            _ = try? client.done(event, succeeded: readLine() == "y")
        }
    }

    private static func say(_ line: String) {
        print(line)
        fflush(nil)
    }
}
