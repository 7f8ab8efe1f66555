import Daemon
import Host
import Support

extension Subcommand {
    static let run: Subcommand = Subcommand(
        name: "run", summary: "Run the daemon",
        details:
            "SIGHUP reloads the configuration.",
        options: [
            .config,
            Option(name: "default-config", help: "Observe all clicks and taps, whatever is in /etc"),
            .socket,
            .stateFolder,
            Option(name: "table", help: "Print each verdict, as watch does"),
            Option(
                name: "input", value: "RECORDING", help: "Play this in real time in place of the devices; may repeat",
                repeats: true),
            Option(
                name: "output", value: "FILE", help: "With --input, write the clone's frames as evemu, as they happen"),
            Option(name: "exit-at-end", help: "Stop when the recording ends"),
        ],
        example: "debounced run --config panel.yaml --socket /tmp/panel.sock --state-dir /tmp/panel --table"
    ) { arguments, _ throws(Failure) in
        if arguments.has("default-config") && arguments.has("config") {
            throw arguments.wrongCall("--default-config cannot stand beside --config")
        }
        if let name = ["exit-at-end", "output"].first(where: arguments.has), !arguments.has("input") {
            throw arguments.wrongCall("--\(name) needs --input")
        }
        var options = Service.Options(
            config: arguments.has("default-config") ? .builtIn : arguments.config, socket: arguments.socketPath,
            stateFolder: arguments.stateFolder, recordings: arguments.all("input"),
            printsTable: arguments.has("table"), exitsAtEnd: arguments.has("exit-at-end"))
        options.cloneFile = arguments["output"]
        Heap.keepSmall()
        try Service(options).run()
    }

    static let runner: Subcommand = Subcommand(
        name: "runner", summary: "Run the commands that have a user, for the daemon",
        details: "systemd starts it as root, through `debounced-run.socket`.",
        options: [.config, .socket, .stateFolder],
        example: "debounced runner --state-dir /var/lib/debounced-run"
    ) { arguments, _ throws(Failure) in
        Heap.keepSmall()
        try Runner(
            config: arguments.config, daemonSocket: arguments.socketPath,
            stateFolder: arguments["state-dir"] ?? "/var/lib/debounced-run"
        ).run()
    }
}
