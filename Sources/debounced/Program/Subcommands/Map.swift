import Formats
import GuardModel
import Support

extension Subcommand {
    static let map: Subcommand = Subcommand(
        name: "map", summary: "Draw the regions as SVG, with accepted and rejected taps", operands: "[RECORDING...]",
        operandCount: 0...Int.max,
        options: [
            .config, Option(name: "output", value: "FILE", help: "Write it here, and not to standard output"), .socket,
        ],
        example: "debounced map taps.evemu --config kiosk.yaml --output map.svg"
    ) { arguments, output throws(Failure) in
        let loaded = try arguments.config.load()
        let configuration = loaded.configuration
        let map =
            arguments.operands.isEmpty
            ? try liveMap(configuration, arguments) : try recordedMap(configuration, arguments)
        let inputs = loaded.fileNames + Recordings.files(behind: arguments.operands)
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

    /// With the latest taps of the buttons that have `reveal`, if a daemon answers.
    private static func liveMap(_ configuration: Configuration, _ arguments: Arguments) throws(Failure) -> ScreenMap {
        var status: StatusReply?
        do { status = try Connection(path: arguments.socketPath).status() } catch {
            if arguments.has("socket") { throw error }
        }
        let events = status?.recent.map(\.event) ?? []
        let tapped = Set(events.compactMap(\.verdict).filter { $0.point != nil }.compactMap(\.device)).sorted()
        let screens = tapped.map { name in configuration.devices?.first { $0.name == name } ?? DeviceEntry(name: name) }
        var map = ScreenMap(configuration, screens: screens.map { ($0, nil) })
        if !events.contains(where: { $0.kind == .scene }) { map.scene = status?.scene ?? map.scene }
        for event in events { map.add(event) }
        return map
    }
}
