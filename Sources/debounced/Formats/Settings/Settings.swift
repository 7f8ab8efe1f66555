import GuardModel

/// Every setting, once. The rows drive decoding, inheritance and `why`, and `make generate` writes the manual's lists
/// and the schema from them. A meaning is in Markdown.
package enum Settings {
    package static let all: [SettingFacts] = [
        top, device.facts(of: DeviceEntry(name: "")), inputs, (presses + button).facts(of: blankButton),
        (gesture + guards + inherited).facts(of: ActionSettings(name: "")), command.facts(of: Command(arguments: [])),
        group.facts(of: .init()), positions, control.facts(of: nil), repeats.facts(of: nil), confirm.facts(of: .init()),
        led.facts(of: LED(target: .system(""))),
        wake.facts(of: .init()), stuck.facts(of: nil), scanner.facts(of: nil), idle.facts(of: nil),
        history.facts(of: .init()),
    ].flatMap { $0 }

    private static let blankButton: ButtonSettings = ButtonSettings(name: "", inputs: [], actions: [])

    /// `LoadedConfiguration` reads these, since they may be spread over several files.
    private static let top: [SettingFacts] = [
        SettingFacts(
            "devices", type: "devices", in: [.top], unset: "every device, observed", see: "buttons.md#devices",
            "Entries by name. The first whose conditions all hold takes a device, and a device that matches none is not read."
        ),
        SettingFacts(
            "defaults", type: "defaults", in: [.top], see: "buttons.md#the-file",
            "Guards and a `timeout` for the buttons that set none."),
        SettingFacts(
            "buttons", type: "buttons", in: [.top], see: "buttons.md#the-file",
            "Buttons by name. Each holds its input, its own settings and those of its one action."),
        SettingFacts(
            "groups", type: "groups", in: [.top], see: "guards.md#groups",
            "Settings of groups, by name. A group that sets nothing needs no entry."),
        SettingFacts(
            "initial_scene", type: "name", in: [.top], default: Configuration().initialScene, see: "guards.md#scenes",
            "The scene at the start."),
        SettingFacts(
            "desktop_user", type: "name", in: [.top], see: "kiosk.md#set-it-up",
            "Who may run `debounced desktop`, besides root and the daemon's user. That helper is told where each touch lands."
        ),
        SettingFacts(
            "idle", type: "idles", in: [.top], see: "guards.md#scenes",
            "Rules that each fire once when nobody has pressed anything for a while."),
        SettingFacts(
            "history", type: "history", in: [.top], default: "on", see: "internals/storage.md#purging",
            "The record of events, starts, stops and requests. `off` records nothing."),
    ]

    static let device: [Setting<DeviceEntry>] = [
        Setting(
            "name", Types.text, \.conditions.name, unset: "any", see: "buttons.md#devices",
            "A shell glob for the device's name."),
        Setting(
            "phys", Types.text, \.conditions.phys, unset: "any", see: "buttons.md#devices",
            "A shell glob for its port."),
        Setting(
            "uniq", Types.text, \.conditions.uniq, unset: "any", see: "buttons.md#devices",
            "A shell glob for its serial number or address."),
        Setting(
            "path", Types.text, \.conditions.path, unset: "any", see: "buttons.md#devices",
            "A shell glob for its node, or a link under `by-id` or `by-path`."),
        Setting(
            "id", Types.id, \.conditions.id, unset: "any", see: "buttons.md#devices",
            "Its vendor and product in hex, as in `0eef:0001`."),
        Setting(
            "kind", Types.optional(Types.choice()), \.conditions.kind, unset: "any", see: "buttons.md#devices",
            "GPIO buttons and remotes are keyboards, and absolute mice are touchscreens."),
        Setting(
            "access", Types.choice(), \.access, see: "buttons.md#devices",
            "`observe` only reads, `filter` keeps rejected presses from the desktop, and `exclusive` keeps everything from it. `trial` judges as `filter` does but withholds nothing, and `ignore` keeps the device from later entries."
        ),
        Setting(
            "rotate", Types.rotation, \.calibration, unset: "udev's matrix", see: "kiosk.md#rotation",
            "How the screen is turned: 0, 90, 180 or 270."),
        Setting(
            "calibration", Types.calibration, \.calibration, unset: "udev's matrix", see: "kiosk.md#rotation",
            "libinput's six numbers, or nine that end in 0 0 1, in place of `rotate`."),
        Setting(
            "size", Types.screenSize, \.size, see: "buttons.md#devices",
            "Its pixels after rotation, as in `1920x1080`. Lengths in `px` need it."),
        Setting(
            "radius", Types.radius, \.radius, unset: "8%, narrowing", see: "internals/input.md#radius",
            "How far apart two touches are still one place, in `%` of the panel, `px` or `mm`. A touch that moves further is a drag. Unless it is written, a spot narrows to 3% 300 ms after the last landing."
        ),
        Setting(
            "axes", Types.axes, \.axes, unset: "the usual ones", see: "buttons.md#devices",
            "The axes that report the position, such as `ABS_Z` and `ABS_RX`."),
        Setting(
            "wake", Types.wake, \.wake, see: "kiosk.md#a-dark-screen",
            "Swallows the tap that wakes a dark screen."),
        Setting(
            "stuck", Types.stuck, \.stuck, unset: "off, or 30s with fingers", see: "internals/input.md#stuck",
            "Lifts and ignores an input that stays down. `stuck: 30s` is short for `stuck: {after: 30s}`."),
        Setting(
            "fingers", Types.optional(Types.count), \.fingers, unset: "any number", gives: [.extraFinger],
            see: "internals/input.md#fingers",
            "A contact that lands while this many are down is withheld. Palms and stuck contacts do not count."),
        Setting(
            "steady", Types.boolean, \.isSteady, see: "kiosk.md#without-the-helper",
            "Holds a contact at its starting point until it becomes a drag, so that a finger that rolls still clicks."),
        Setting(
            "scanner", Types.scanner, \.scanner, default: "false", see: "panels.md#scanners-and-card-readers",
            "Its keys spell codes. Under `filter`, a code is forwarded whole or not at all."),
        Setting(
            "keypad", Types.keypad, \.keypad, default: "false", see: "panels.md#keypads",
            "Its keys spell codes that are typed by hand. Backspace rubs one out, Esc clears, and Enter or `#` ends the code. It takes the settings of `scanner`, with a `gap` of 5 s."
        ),
        Setting(
            "reversal", Types.duration, \.reversal, see: "panels.md#knobs-and-wheels",
            "A wheel's step against the last one is withheld if it comes this soon, and so is a stick that springs past its centre. A second such step passes, and so does a stick that stays."
        ),
    ].placed(in: .device)

    /// These decide the shape of a button, so its decoder reads them by name.
    private static let inputs: [SettingFacts] = [
        SettingFacts(
            "key", type: "keys", in: [.button, .input], unset: "one input is required",
            see: "buttons.md#inputs",
            "A key (`Enter`, `BTN_LEFT`), switch (`SW_LID`), axis or wheel with its direction (`REL_WHEEL+`), chord (`Ctrl+1`), or a list of those. `any` takes every other key, each with timers of its own."
        ),
        SettingFacts(
            "region", type: "region", in: [.button, .input], unset: "one input is required",
            see: "buttons.md#inputs",
            "A rectangle, to which a touch belongs if it starts there. `anywhere` takes every other touch, each spot with timers of its own."
        ),
        SettingFacts(
            "control", type: "controls", in: [.button, .input], unset: "one input is required",
            see: "kiosk.md#controls",
            "A shell glob for the label of one of the app's controls, in any letter case, or a list of them. `{label, role, id}` can stand for a glob. It wins over regions, and needs `debounced desktop`."
        ),
        SettingFacts(
            "code", type: "texts", in: [.button, .input], unset: "one input is required",
            see: "buttons.md#inputs",
            "A shell glob for a scanner's code, or a list of them. `any` takes every other code. Each code has its own `cooldown` and `quiet`."
        ),
        SettingFacts(
            "device", type: "name", in: [.button, .input], unset: "any", see: "buttons.md#inputs",
            "The one entry under `devices` that the input comes from."),
        SettingFacts(
            "inputs", type: "inputs", in: [.button], see: "buttons.md#inputs",
            "A list of inputs, in place of one."),
        SettingFacts(
            "actions", type: "actions", in: [.button], unset: "one action", see: "buttons.md#the-file",
            "Actions by name, in place of one. They take the guards and command options that they do not set from the button."
        ),
        SettingFacts(
            "guard", type: "boolean", in: [.button], default: "true", see: "guards.md#guards-and-gestures",
            "`false` turns off every guard. The button can still be disabled and locked."),
        SettingFacts(
            "within", type: "span", in: [.button, .action], default: blankButton.tapWindow.text,
            see: "guards.md#gestures",
            "The longest pause in a run of taps."),
    ]

    /// A button sets these, or takes them from `defaults`.
    static let presses: [Setting<ButtonSettings>] = [
        Setting(
            "chatter", Types.bounce, \.chatter, gives: [.chatter], see: "guards.md#bounces-and-glitches",
            "A release counts once the input has stayed up this long, which hides a switch's bounce. It may be up to `5s`."
        ),
        Setting(
            "min_press", Types.bounce, \.minPress, gives: [.tooShort], see: "guards.md#bounces-and-glitches",
            "A press counts once it has lasted this long, and has really been down for half of that. It may be up to `5s`."
        ),
    ].placed(in: .defaults, .button)

    static let button: [Setting<ButtonSettings>] = [
        Setting(
            "max_press", Types.duration, \.maxPress, see: "internals/input.md#max_press",
            "A press that has lasted this long and is no drag ends as if released. So a long touch clicks, and opens no menu."
        ),
        Setting(
            "radius", Types.optional(Types.radius), \.radius, unset: "its device's", see: "internals/input.md#radius",
            "In place of the device's, for this button's spots, dropouts and drags."),
        Setting(
            "together", Types.duration, \.together, gives: [.notTogether], if: { $0.together > .zero },
            see: "panels.md#chords",
            "A chord counts only if its keys went down within this time, and all have been up since it last counted. It is no certified safety control."
        ),
        Setting(
            "exact", Types.boolean, \.isExact, see: "panels.md#chords",
            "Takes a key only while no Shift, Ctrl, Alt or Meta is down that the input does not name."),
        Setting(
            "group", Types.optional(Types.name), \.group, gives: [.sibling], see: "guards.md#groups",
            "Blocks the button while another of this group is busy, is in its cooldown or has used its `once`."),
        Setting(
            "scenes", Types.scenes, \.scenes, unset: "every scene", gives: [.hidden], see: "guards.md#scenes",
            "The button exists only in these."),
        Setting(
            "entry_wait", Types.optional(Types.duration), \.entryWait,
            unset:
                "its cooldown, up to 500ms; on a region at least 300ms; on a control 300ms, or 700ms with until_gone",
            gives: [.cooldown],
            see: "guards.md#scenes",
            "How long it is blocked when its scene comes, or from the lift when its control has replaced the one under the finger."
        ),
        Setting(
            "led", Types.led, \.led, see: "guards.md#leds",
            "A light that shows the button's state."),
        Setting(
            "movable", Types.boolean, \.isMovable, see: "socket.md#a-web-page",
            "Clients may move or hide its one rectangle."),
        Setting(
            "consume", Types.boolean, \.consumes, see: "buttons.md#the-file",
            "Keeps all its presses on a filtered device from the desktop."),
        Setting(
            "reveal", Types.boolean, \.reveals, see: "socket.md#events",
            "Puts the key, code or position into its events."),
        Setting(
            "allow_trigger", Types.triggering, \.triggering, see: "buttons.md#the-file",
            "`guarded` lets any client trigger it, and `true` also lets them force it past its guards."),
    ].placed(in: .button)

    /// An action inherits none of these.
    static let gesture: [Setting<ActionSettings>] = [
        Setting(
            "gesture", Types.choice(), \.gesture, gives: [.superseded], if: { $0.gesture == .change },
            see: "guards.md#gestures",
            "What fires the action. `release` follows an accepted press and has no guards. `change` is for switches, and fires with the state, `on` or `off`."
        ),
        Setting(
            "taps", Types.count, \.taps, see: "guards.md#gestures",
            "A tap fires on this many."),
        Setting(
            "after", Types.span, \.holdTime, see: "guards.md#gestures",
            "A hold fires after this long."),
        Setting(
            "repeat", Types.repeats, \.repeats, see: "guards.md#gestures",
            "Accepts a press again while it is held."),
        Setting(
            "set_scene", Types.optional(Types.name), \.setScene, see: "guards.md#scenes",
            "An acceptance changes to this scene."),
        Setting(
            "run", Types.command, \.run, gives: [.busy], see: "buttons.md#commands",
            "What an acceptance runs: a list directly, and a string by `/bin/sh`. The action is busy until the command's process group is empty."
        ),
        Setting(
            "recover", Types.command, \.recover, see: "payments.md#never-twice",
            "Finds out what became of a `durable` command after a crash or `timeout`. Exit status 0 makes the outcome `ok`."
        ),
    ].placed(in: .button, .action)

    /// An action sets these, or takes them from its button. Where two give one reason, `why` names the first that is set.
    static let guards: [Setting<ActionSettings>] = [
        Setting(
            "settle", Types.duration, \.settle, in: [.defaults, .button, .action], gives: [.superseded],
            if: { $0.settle > .zero }, see: "guards.md#cooldown-quiet-and-settle",
            "Waits until gestures have stopped for this long, and takes the last."),
        Setting(
            "cooldown", Types.duration, \.cooldown, in: [.defaults, .button, .action],
            unset: "500ms, and a mash is one press", gives: [.cooldown],
            see: "guards.md#cooldown-quiet-and-settle",
            "Rejects for this long after an acceptance. While neither this nor `quiet` is written, a press within 300 ms of the last release is rejected too. What is meant to repeat, such as a wheel, has neither by default, and nor has a filtered key that sets only `chatter`."
        ),
        Setting(
            "quiet", Types.duration, \.quiet, in: [.defaults, .button, .action], unset: "off", gives: [.quiet],
            if: { $0.quiet > .zero }, see: "guards.md#cooldown-quiet-and-settle",
            "Rejects for this long after any gesture, so that even a slow mash fires once."),
        Setting(
            "limit", Types.limit, \.limit, in: [.defaults, .button, .action], default: "off", gives: [.limit],
            see: "guards.md#limit-and-once",
            "At most so many acceptances in a window (`3/10m`, `3 per hour`), or until a reset (`3`)."),
        Setting(
            "once", Types.boolean, \.once, gives: [.once], if: { $0.once }, see: "guards.md#limit-and-once",
            "One acceptance, until a reset."),
        Setting(
            "while_busy", Types.optional(Types.choice()), \.whileBusy, in: [.defaults, .button, .action],
            gives: [.superseded], see: "guards.md#work",
            "What a gesture does during the command, or the wait for `done`. An unfiltered wheel with a command has `gather` by default."
        ),
        Setting(
            "ack", Types.ack, \.ack, default: "off", gives: [.noListener, .busy], see: "guards.md#work",
            "The action is busy until a client sends `done`, for at most this long or `forever`. It is rejected while no such client listens."
        ),
        Setting(
            "until_gone", Types.spanOrOff, \.untilGone, gives: [.busy], if: { $0.untilGone != nil },
            see: "kiosk.md#until_gone",
            "The action is busy until its control has been off the screen for 500 ms, and for at most this long."),
        Setting(
            "or_shown", Types.texts, \.orShown, see: "kiosk.md#until_gone",
            "A shell glob, or a list of them. `until_gone` also ends when a text that matches newly appears."),
        Setting(
            "confirm", Types.confirm, \.confirm, default: "false", gives: [.unconfirmed], see: "guards.md#confirm",
            "Accepts only a second gesture, after a pause."),
        Setting(
            "durable", Types.boolean, \.isDurable, gives: [.unsaved], if: { $0.isDurable },
            see: "payments.md#never-twice",
            "Syncs each acceptance to disk before anything shows it, so that not even a power cut makes it happen twice."
        ),
    ].placed(in: .button, .action)

    /// These are inherited too, and hold under `guard: false`.
    static let inherited: [Setting<ActionSettings>] = [
        Setting(
            "enabled", Types.boolean, \.isEnabled, gives: [.disabled], if: { !$0.isEnabled },
            see: "buttons.md#the-file",
            "`false` starts it disabled."),
        Setting(
            "on_reject", Types.command, \.onReject, see: "buttons.md#commands",
            "What a rejection runs. Only one copy runs at a time, and it does not make the button busy."),
    ].placed(in: .button, .action)

    static let command: [Setting<Command>] = [
        Setting(
            "timeout", Types.spanOrOff, \.timeout, in: [.defaults, .button, .action, .wake, .stuck, .idle],
            see: "buttons.md#commands",
            "After this long, the command's process group gets SIGTERM, and SIGKILL 2 s later."),
        Setting(
            "env", Types.environment, \.environment, see: "buttons.md#commands",
            "Variables that the command gets besides."),
        Setting(
            "directory", Types.optional(Types.name), \.directory, unset: "the daemon's",
            see: "buttons.md#commands",
            "The command's working folder."),
        Setting(
            "user", Types.optional(Types.name), \.user, unset: "the daemon's, in its sandbox",
            see: "buttons.md#commands",
            "Runs the command outside the sandbox as this user, with their groups, home and desktop."),
    ].placed(in: .button, .action, .wake, .stuck, .idle)

    private static let positions: [SettingFacts] = [
        SettingFacts(
            "x", type: "length", in: [.region], unset: "required", see: "buttons.md#inputs",
            "The left edge, in `%` or `px`."),
        SettingFacts(
            "y", type: "length", in: [.region], unset: "required", see: "buttons.md#inputs",
            "The top edge, in `%` or `px`."),
        SettingFacts(
            "width", type: "length", in: [.region], unset: "required", see: "buttons.md#inputs",
            "The width, in `%` or `px`."),
        SettingFacts(
            "height", type: "length", in: [.region], unset: "required", see: "buttons.md#inputs",
            "The height, in `%` or `px`."),
        SettingFacts(
            "x", type: "name", in: [.axes], unset: "required", see: "buttons.md#devices",
            "The axis that runs across."),
        SettingFacts(
            "y", type: "name", in: [.axes], unset: "required", see: "buttons.md#devices",
            "The axis that runs down."),
    ]

    static let group: [Setting<GroupSettings>] = [
        Setting(
            "while_busy", Types.choice(), \.whileBusy, see: "guards.md#groups",
            "What a member's gesture does while another's work runs: under `queue` it waits its turn, and under `restart` it takes over. A member's cooldown then blocks no sibling."
        ),
        Setting(
            "limit", Types.limit, \.limit, default: "off", see: "guards.md#groups",
            "At most so many acceptances of all its members together."),
    ].placed(in: .group)

    static let control: [Setting<ControlPattern>] = [
        Setting("label", Types.text, \.label, unset: "any", see: "kiosk.md#controls", "A shell glob for its label."),
        Setting(
            "role", Types.text, \.role, unset: "any", see: "kiosk.md#controls",
            "A shell glob for its role, as `debounced controls` lists it."),
        Setting(
            "id", Types.text, \.id, unset: "any", see: "kiosk.md#controls",
            "A shell glob for its `id` in the page, or its accessible id."),
    ].placed(in: .control)

    static let repeats: [Setting<ActionSettings.Repeat>] = [
        Setting(
            "after", Types.duration, \.after, unset: "the same as every", see: "guards.md#gestures",
            "The time before the first repeat."),
        Setting(
            "every", Types.span, \.every, unset: "required", see: "guards.md#gestures",
            "The time between repeats."),
    ].placed(in: .repeat)

    static let confirm: [Setting<ActionSettings.Confirm>] = [
        Setting(
            "after", Types.duration, \.after, see: "guards.md#confirm",
            "The shortest pause before the second gesture."),
        Setting(
            "within", Types.span, \.within, see: "guards.md#confirm",
            "The pause must be shorter than this."),
    ].placed(in: .confirm)

    static let led: [Setting<LED>] = [
        Setting(
            "name", Types.ledTarget, \.target, unset: "required", see: "guards.md#leds",
            "A device's LED, such as `LED_SCROLLL`, or one under `/sys/class/leds`."),
        Setting(
            "when", Types.choice(), \.when, see: "guards.md#leds",
            "When it is lit. `available` is ready but for `cooldown` or `quiet`, and `armed` is for `confirm`."),
    ].placed(in: .led)

    static let wake: [Setting<DeviceEntry.Wake>] = [
        Setting(
            "after", Types.spanOrOff, \.after, see: "kiosk.md#a-dark-screen",
            "The screen is asleep after this long without input."),
        Setting(
            "grace", Types.duration, \.grace, see: "kiosk.md#a-dark-screen",
            "Presses this soon after the first are swallowed too."),
        Setting(
            "run", Types.command, \.run, see: "kiosk.md#a-dark-screen",
            "A command that lights the screen."),
    ].placed(in: .wake)

    static let stuck: [Setting<DeviceEntry.Stuck>] = [
        Setting(
            "after", Types.span, \.after, unset: "required", see: "internals/input.md#stuck",
            "A key, or a contact that stays within `radius`, is stuck after this long."),
        Setting(
            "run", Types.command, \.run, see: "internals/input.md#stuck",
            "A command that starts when an input sticks."),
    ].placed(in: .stuck)

    static let scanner: [Setting<ScannerSettings>] = [
        Setting(
            "until", Types.terminators, \.terminators, default: "[Enter, KPEnter, Tab]",
            see: "panels.md#scanners-and-card-readers",
            "The key that ends a code, a list of keys, or `gap`."),
        Setting(
            "gap", Types.span, \.gap, default: "200ms", see: "panels.md#scanners-and-card-readers",
            "A scan is over after this pause. What it cuts off is rejected as `partial`, unless `until` is `gap`."),
        Setting(
            "layout", Types.layout, \.layout, default: "us", see: "panels.md#scanners-and-card-readers",
            "The XKB layout that it types in, such as `de` or `de(nodeadkeys)`."),
    ].placed(in: .scanner)

    static let idle: [Setting<IdleSettings>] = [
        Setting(
            "after", Types.span, \.after, unset: "required", see: "guards.md#scenes",
            "It fires after this long with no input down. The wait starts again at each change of scene."),
        Setting(
            "scenes", Types.scenes, \.scenes, unset: "every scene", see: "guards.md#scenes",
            "It waits only in these."),
        Setting(
            "set_scene", Types.optional(Types.name), \.setScene, see: "guards.md#scenes",
            "It changes to this scene."),
        Setting(
            "run", Types.command, \.run, see: "guards.md#scenes",
            "A command that starts when it fires."),
    ].placed(in: .idle)

    static let history: [Setting<HistorySettings>] = [
        Setting(
            "keep", Types.keep, \.keep, see: "internals/storage.md#purging",
            "Older rows are deleted. It may be from `1h` to `3650d`."),
        Setting(
            "size", Types.bytes, \.size, see: "internals/storage.md#purging",
            "The most that its files take, from `128kB` up."),
        Setting(
            "reveal", Types.boolean, \.reveals, see: "internals/storage.md#purging",
            "Stores the keys, codes and positions of the buttons that have `reveal` too."),
    ].placed(in: .history)
}
