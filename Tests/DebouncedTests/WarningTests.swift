import Testing

@testable import Formats
@testable import Host

struct WarningTests {
    static let left = "region: {x: 0%, y: 0%, width: 50%, height: 100%}"
    static let right = "region: {x: 50%, y: 0%, width: 50%, height: 100%}"
    static let middle = "region: {x: 40%, y: 40%, width: 20%, height: 20%}"
    static let filtered = "devices: {d: {access: filter}}\n"

    static func run(_ command: String) -> String { "buttons:\n  a:\n    key: A\n    run: \(command)\n" }

    func warnings(_ text: String) throws -> [String] { Warnings.about(try load(text), on: .thisMachine()).map(\.cause) }

    static let doubtful: [(String, String)] = [
        (run("\n      echo one\n      echo two"), "joined into one command"),
        (run("|\n      echo one\n      cooldown: 2s"), #""cooldown:" is a line of the command"#),
        ("buttons: {a: {\(left)}, b: {\(right)}, c: {\(middle)}}", #""c" is shadowed: "b""#),
        ("buttons: {a: {key: A}, b: {key: [B, A], scenes: [default]}}", #""b" is shadowed: "a""#),
        ("buttons: {a: {region: anywhere}, b: {region: anywhere}}", "shadowed"),
        ("buttons: {a: {key: A, run: [no-such-program]}}", "cannot run no-such-program"),
        ("buttons: {a: {key: A, on_reject: /no/such/program now}}", "cannot run /no/such/program"),
        ("buttons: {a: {key: A, run: [sh], directory: /no/such/folder}}", "/no/such/folder does not exist"),
        ("defaults: {timeout: 1s}\nbuttons: {a: {key: A}}", "this timeout reaches no action"),
        ("buttons: {a: {key: A, cooldown: 1s, actions: {x: {cooldown: 0}}}}", "this cooldown reaches no action"),
        ("devices: {all: {}, late: {kind: pen}}", #""late" is never used"#),
        ("devices: {d: {wake: {after: 1m}}}", "still sees the tap"),
        ("devices: {d: {access: ignore}}\nbuttons: {a: {key: A, device: d}}", "access: ignore"),
        (filtered + "buttons: {a: {key: A, gesture: hold}}", "no press action"),
        ("devices: {d: {scanner: true}}\nbuttons: {a: {key: A, device: d}}", "spell codes"),
        (filtered + "buttons: {a: {key: SW_LID}}", "always forwarded"),
        (filtered + "buttons: {a: {key: BTN_TOUCH}}", "does not filter touches"),
        ("buttons: {a: {key: A, consume: true}}", "consume does nothing"),
        ("devices: {}\nbuttons: {a: {key: A}, b: {key: B}}", #""a" and 1 other button can never fire"#),
        ("devices: {d: {access: ignore}}\nbuttons: {a: {key: A}}", "can never fire"),
        ("devices: {d: {kind: keyboard}}\nbuttons: {a: {region: anywhere}}", "is for a screen"),
        (run("“echo hi”"), "typographic quote"), (run("echo ‘a b’"), "typographic quote"),
        (run("[echo, “hi”]"), "typographic quote"), (run("ls –l"), "typographic dash"),
        (run("[ls, —all]"), "typographic dash"), ("devices: {d: {name: “Pad”}}", "typographic quote"),
        (run("sudo reboot"), "user: root"), (run("systemctl start debounced-action-reboot"), "user: root"),
        (run("[/usr/bin/sudo, reboot]"), "stops sudo"),
        (run("sync && A=1 sudo reboot"), "stops sudo"),
        (run("sleep 5 &> /dev/null"), "2>&1"), (run("echo x?a=1&b=2"), "part of an address"),
        (run("echo it's"), "will refuse"), (run("echo \"ticket # 5\""), "will refuse"),
        (run("echo ticket #5"), #"only "echo ticket""#), (run("ls\n    env:\n      INK: #f00"), "starts a comment"),
        (run("[sleep, 0,5]"), "two arguments"), (run("ls\n    env: {A: b,c}"), "the comma ends A"),
        (run("[echo, $DEBOUNCED_CODE]"), "without a shell"), (run("[ls, '|', wc]"), "without a shell"),
        (run("if true; then ls"), "will refuse"),
        (run("[echo hi]"), "an item of its own"),
        ("buttons: {a: {key: A, cooldown: 1.024ms}}", "if the point is a thousands separator, write 1024ms"),
        ("initial_scene: HOME\nbuttons: {a: {key: A, scenes: [home]}}", #"did you mean "home""#),
        ("buttons: {a: {key: A, scenes: [default, order], set_scene: ordr}}", #"did you mean "order""#),
        (
            "buttons: {a: {key: A, group: pay}, b: {key: B, group: pay}, c: {key: C, group: pai}}",
            #"did you mean "pay""#
        ),
    ]

    @Test(arguments: doubtful)
    func eachGivesOneWarning(text: String, cause: String) throws {
        let found = try warnings(text)
        #expect(found.count == 1 && found.allSatisfy { $0.contains(cause) }, "\(found)")
    }

    @Test(arguments: [(64, 63), (4000, 1), (1, 4000)])
    func aShadowIsFoundAmongThousandsOfRegions(columns: Int, rows: Int) throws {
        let tiles = (0..<columns * rows).map {
            "  b\($0): {region: {x: \($0 % columns)px, y: \($0 / columns)px, width: 1px, height: 1px}}\n"
        }
        let text = "devices: {d: {size: \(columns)x\(rows)}}\nbuttons:\n\(tiles.joined())  last: {\(Self.right)}"
        let found = try warnings(text)
        #expect(found.count == 1 && found.allSatisfy { $0.contains(#""last" is shadowed: "b\#(tiles.count - 1)""#) })
    }

    static let meant: [String] = [
        run("|\n      echo one\n      echo cooldown: 2s"), run(">\n      echo one\n      two"), run("\n      echo one"),
        "buttons: {a: {\(left)}, c: {\(middle)}}",
        filtered + "buttons: {a: {key: SW_LID, gesture: change}}",
        "buttons: {c: {\(middle)}, a: {\(left)}, b: {\(right)}, rest: {region: anywhere}}",
        "buttons: {a: {key: A, scenes: [default]}, b: {key: A}}",
        "devices: {x: {name: x}, y: {name: y}}\nbuttons: {a: {key: A, device: x}, b: {key: A, device: y}}",
        "defaults: {timeout: 1s}\nbuttons: {a: {key: A, run: exit 0}, b: {key: B}}",
        filtered + "buttons: {a: {key: A, gesture: hold, consume: true}}",
        "devices: {}", "devices: {}\nbuttons: {a: {key: A, allow_trigger: true}}",
        run("sleep 5 &"), run("true && ls 2>&1 >&2 || true"), run("sleep 1 & sleep 2 & wait"),
        run(#"echo 'a & “b”' "sudo –l &" \&"#),
        run("echo sudo it’s 1 – 2 $((1 & (2))) ${#A}"), run(#"echo "$(echo "a & b")" # it's a comment"#),
        run("|\n      cat <<END\n      it's a & b\n      END"), run("[echo, '“a”', a & b, 'a,b']"), run("[echo,a,b]"),
        run("[cut, -d, '|', -f1]"), run("ls\n    on_reject: sleep 1 &"), run("sleep 1 &\n    guard: false"),
        "buttons: {a: {key: A, cooldown: 1.500s, quiet: 0.125ms, settle: 1.5ms}} #note",
    ]

    @Test(arguments: meant)
    func theseAreMeant(text: String) throws {
        #expect(try warnings(text) == [])
    }
}
