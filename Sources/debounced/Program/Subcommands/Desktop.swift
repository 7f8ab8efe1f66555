import DebouncedClient
import Formats
import GuardModel
import Host
import Support

extension Subcommand {
    static let desktop: Subcommand = Subcommand(
        name: "desktop", summary: "Tell the daemon which of the app's controls is under each touch",
        details:
            "It runs in the desktop user's login, and waits for the daemon and the app. `--install` enables its user unit, switches accessibility on, and writes `config.d/desktop-user.yaml`.",
        options: [
            Option(name: "install", value: "USER", help: "Set it up for the user who runs the app, and exit"),
            Option(name: "switch-on", help: "Only switch accessibility on, as a script must before it starts the app"),
            .config, .socket,
        ],
        example: "sudo debounced desktop --install kiosk"
    ) { arguments, output throws(Failure) in
        if arguments.has("switch-on") { return try AccessibilityTree.switchOn() }
        guard let user = arguments["install"] else {
            Heap.keepSmall()
            try Helper(socket: arguments.socketPath).run()
        }
        try DesktopSetup(user: user).install(beside: arguments["config"] ?? ConfigSource.standardPath)
        if let connection = Connection.ifServed(path: arguments.socketPath) { _ = try connection.patient.ask(.reload) }
        try output.line(
            "The helper starts with each login of \(user.printable). Start the app again, so that it shows its controls."
        )
    }

    static let controls: Subcommand = Subcommand(
        name: "controls", summary: "List the app's controls that are on the screen, and which button takes each",
        details: "Run it in the desktop's session, or with sudo.",
        options: [
            Option(name: "at", value: "POINT", help: "Only what a touch would click there, as X,Y in percent"), .config,
            .json,
        ],
        example: "sudo debounced controls"
    ) { arguments, output throws(Failure) in
        let numbers = arguments["at"]?.split(separator: ",").compactMap { quantity(String($0))?.number }
        guard numbers?.count ?? 2 == 2 else { throw arguments.wrongCall("--at needs two numbers, as in 84,93") }
        // The desktop's user may not be able to read the files, and JSON needs none of them.
        let configuration =
            arguments.has("json")
            ? (try? arguments.config.load().configuration) ?? Configuration()
            : try arguments.config.load().configuration
        let survey = try ScreenSurvey(for: configuration, at: numbers.map { Point(x: $0[0] / 100, y: $0[1] / 100) })
        if arguments.has("json") { return try output.bytes(survey.jsonLine) }
        let rows = survey.controls.filter { !survey.isInsideControl($0) }.map { widget in
            let (x, y, width, height) = widget.area.fractions
            let place = [x, y, width, height].map { decimal($0 * 100, places: 0) + "%" }
            return [
                widget.role, widget.label.quoted, widget.id ?? "", place.joined(separator: " "),
                taker(of: widget, in: configuration),
            ]
        }
        try output.lines(
            table([["ROLE", "LABEL", "ID", "X Y WIDTH HEIGHT", "BUTTON"]] + rows.map { $0.map(\.printable) }))
    }

    /// It lists one button for each scene that differs.
    private static func taker(of widget: Widget, in configuration: Configuration) -> String {
        let (x, y, width, height) = widget.area.fractions
        let centre = Point(x: x + width / 2, y: y + height / 2)
        let size = configuration.devices?.lazy.compactMap(\.size).first
        var names: [String] = []
        for scene in configuration.scenes.sorted() {
            func first(_ takes: (Binding.Source) -> Bool) -> String? {
                configuration.buttons.first { $0.exists(in: scene) && $0.inputs.map(\.source).contains(where: takes) }?
                    .name
            }
            let named = first { $0.control.map(widget.matches) == true }
            let region = first {
                if case .region(let own) = $0 { own.rectangle(on: size)?.contains(centre) == true } else { false }
            }
            let rest = first { $0 == .anywhere }.map { $0 + (widget.isKey ? " (may repeat)" : "") }
            if let name = named ?? (widget.isControl ? region ?? rest : nil), !names.contains(name) {
                names.append(name)
            }
        }
        return names.joined(separator: ", ")
    }
}

extension ScreenSurvey {
    fileprivate func isInsideControl(_ text: Widget) -> Bool {
        !text.isControl && controls.contains { $0.isControl && text.area.subtracting($0.area.grown(by: 0.002)).isEmpty }
    }
}
