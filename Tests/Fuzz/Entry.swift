import GuardCore
import GuardInput
import GuardModel

@testable import Daemon
@testable import Formats
@testable import Host
@testable import Support

private let target = environmentValue("FUZZ_TARGET") ?? ""

/// Built together with the program's sources by `scripts/fuzz`.
@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafeRawPointer, _ count: Int) -> Int32 {
    let bytes = Array(UnsafeRawBufferPointer(start: start, count: count))
    switch target {
    case "config": fuzzConfiguration(bytes)
    case "evemu", "evtest", "libinput": fuzzRecording(bytes)
    case "request": fuzzRequest(bytes)
    case "engine": EngineFuzz.run(bytes)
    default: fatalError("FUZZ_TARGET names no target")
    }
    return 0
}

func configuration(_ text: String) -> Configuration {
    do { return try LoadedConfiguration(files: [("fuzz", Array(text.utf8))]).configuration } catch {
        fatalError(error.message)
    }
}

/// Whatever loads must also survive everything that is done with a configuration.
private func fuzzConfiguration(_ bytes: [UInt8]) {
    guard let loaded = try? LoadedConfiguration(files: [("fuzz", bytes)]) else { return }
    _ = Warnings.about(loaded, on: .init(launchFault: { _ in nil }, syntaxFault: { _, _ in nil }))
    _ = MapDrawing.svg(of: ScreenMap(loaded.configuration, screens: []))
    let engine = Engine(loaded.configuration, mode: .replay(workTakes: .milliseconds(1)))
    for description in EngineFuzz.devices {
        guard let entry = loaded.configuration.entry(toRead: description) else { continue }
        let touch = [InputEvent(3, 0, 500), InputEvent(3, 0x39, 1), InputEvent(1, 0x14a, 1), InputEvent(1, 30, 1)]
        engine.receive(Frame(events: touch), from: engine.attach(description, entry: entry))
    }
    engine.advance(to: .zero + .seconds(1))
    engine.shutDown()
}

private let replayed = configuration(
    """
    devices: {all: {access: filter}}
    buttons:
      area: {region: {x: 0, y: 0, width: 50%, height: 50%}, min_press: 10ms, actions: {a: {gesture: tap, taps: 2}}}
      rest: {inputs: [{region: anywhere}, {key: [any, ABS_X+, REL_WHEEL-, SW_LID]}], settle: 5ms}
    """)

private func fuzzRecording(_ bytes: [UInt8]) {
    guard let tracks = try? Recordings.tracks(in: LineReader(path: "", bytes: bytes)),
        let replayer = try? Replayer([tracks], configuration: replayed)
    else { return }
    try? replayer.writeClone(to: "/dev/null", sparing: [])
    var gaps = Gaps()
    try? replayer.run { event in
        let line = DatedEvent(event, wallOffset: nil).message.jsonLine
        precondition((try? EventMessage(json: line).dated) != nil)
        gaps.add(isDown: event.seq % 2 == 1, at: event.time)
    }
    _ = (gaps.chatter, gaps.cooldown)
    replayer.engine.shutDown()
}

private func fuzzRequest(_ bytes: [UInt8]) {
    if case .failure(let error) = Request.parse(bytes[...]).request {
        precondition((try? JSON(json: Reply.failure(error).line(id: Request.parse(bytes[...]).id))) != nil)
    }
    if case .success(let request) = Request.parse(bytes[...]).request {
        precondition(Request.parse(request.jsonLine[...]).request == .success(request))
    }
    if let json = try? JSON(json: bytes) { precondition((try? JSON(json: json.jsonLine)) != nil) }
    _ = (try? EventMessage(json: bytes).dated).flatMap(EventTable(names: [], clock: .wall, usesColour: false).row)
    _ = (try? StatusReply(json: bytes)).map(Metrics.lines)
    _ = FormatOne.decode(bytes)
}
