import DebouncedClient
import Formats
import GuardModel
import Support

extension Subcommand {
    static let map: Subcommand = Subcommand(
        name: "map", summary: "Draw the regions as SVG, with accepted and rejected taps",
        details:
            "Without a recording it draws the daemon's latest taps. `--history` needs `reveal` under `history` and on the buttons.",
        operands: "[RECORDING...]",
        operandCount: 0...Int.max,
        options: [
            .config, Option(name: "output", value: "FILE", help: "Write it here, and not to standard output"), .socket,
            Option(name: "history", help: "Draw the past taps whose positions were kept"), .since, .until, .stateFolder,
        ],
        example: "debounced map taps.evemu --config kiosk.yaml --output map.svg"
    ) { arguments, output throws(Failure) in
        try arguments.refuse("socket", beside: "history")
        let history = try arguments.wantsHistory() ? arguments.history() : nil
        let loaded = try arguments.config.load()
        let configuration = loaded.configuration
        let map =
            if let history { try pastMap(configuration, history) } else if arguments.operands.isEmpty {
                try liveMap(configuration, arguments)
            } else { try recordedMap(configuration, arguments) }
        let inputs = loaded.fileNames + Recordings.files(behind: arguments.operands) + (history?.files ?? [])
        let target = if let path = arguments["output"] { try Output(creating: path, sparing: inputs) } else { output }
        try target.lines(MapDrawing.svg(of: map))
        try target.flush()
    }

    private static func recordedMap(_ configuration: Configuration, _ arguments: Arguments) throws(Failure) -> ScreenMap
    {
        let replayer = try Replayer(
            Recordings.open(arguments.operands), configuration: ScreenMap.catchingAll(configuration))
        replayer.remarkOnIgnoredDevices()
        let screens = replayer.engine.devices.filter(\.takesContacts).map { ($0.entry, Optional($0.description)) }
        var map = ScreenMap(configuration, screens: screens)
        try replayer.run { map.add($0) }
        return map
    }

    private static func pastMap(_ configuration: Configuration, _ history: PastEvents) throws(Failure) -> ScreenMap {
        var tapped: Set<String> = []
        try history.forEach { if $0.position != nil, let device = $0.device { tapped.insert(device) } }
        if tapped.isEmpty {
            try history.remarkOnNo("positions of taps")
            Output.remark("They are kept only with history: {reveal: true}, for buttons that have reveal: true too.")
        }
        var map = emptyMap(configuration, tapped: tapped)
        let scenes = [configuration.initialScene] + configuration.scenes.sorted()
        let buttons = Dictionary(configuration.buttons.map { ($0.name, $0) }) { first, _ in first }
        var scene = try history.openingScene()
        try history.forEach { event in
            if event.kind == Event.Kind.scene.rawValue { scene = event.message.scene }
            guard let position = event.position, let name = event.button else { return }
            // The change of scene may have been purged, or the file changed since.
            let likely = scenes.filter { $0 == scene } + scenes
            map.scene = likely.first { buttons[name]?.exists(in: $0) ?? true } ?? map.scene
            map.addTap(at: position, on: event.device, button: name, action: event.action, reason: event.reason)
        }
        return map
    }

    private static func emptyMap(_ configuration: Configuration, tapped: Set<String>) -> ScreenMap {
        let screens = tapped.sorted().map { name in
            configuration.devices?.first { $0.name == name } ?? DeviceEntry(name: name)
        }
        return ScreenMap(configuration, screens: screens.map { ($0, nil) })
    }

    /// With the latest taps of the buttons that have `reveal`, if a daemon answers.
    private static func liveMap(_ configuration: Configuration, _ arguments: Arguments) throws(Failure) -> ScreenMap {
        var status: StatusReply?
        do { status = try Connection(path: arguments.socketPath).status() } catch {
            if arguments.has("socket") { throw error }
        }
        let events = status?.recent.compactMap(\.dated?.event) ?? []
        let tapped = Set(events.compactMap(\.verdict).filter { $0.point != nil }.compactMap(\.device))
        var map = emptyMap(configuration, tapped: tapped)
        if !events.contains(where: { $0.kind == .scene }) { map.scene = status?.scene ?? map.scene }
        for event in events { map.add(event) }
        return map
    }
}
