import DebouncedClient
import Formats
import Glibc
import GuardCore
import GuardInput
import GuardModel
import Host
import Support

/// Reads every device, beside the daemon and the desktop. Root gets those that the daemon has grabbed from it.
final class DirectInput: EdgeSource {
    let descriptions: [DeviceDescription]
    private let engine: Engine
    private let epoll: Epoll
    private let signals: Signals
    private var daemon: Connection?
    private var devices: [LiveDevice] = []
    private var edges: ArraySlice<RawPresses.Edge> = []
    /// Ctrl-C has stopped it.
    private(set) var wasStopped: Bool = false

    /// With `isLearning`, the daemon runs no command for as long as this lives.
    init(configuration: Configuration, socket: String, isLearning: Bool) throws(Failure) {
        let survey = try DeviceSurvey()
        descriptions = survey.descriptions
        guard !descriptions.isEmpty else {
            throw survey.failures.first ?? Failure("there are no input devices under \(DeviceNode.folder)")
        }
        if let failure = survey.failures.first { Output.remark(failure.message.printable) }
        DirectInput.waitForEnter(on: survey.devices.map(\.device))
        engine = Engine(RawPresses.configuration(for: descriptions), mode: .replay(workTakes: .zero), now: Clock.now)
        epoll = try Epoll()
        signals = try Signals()
        try epoll.add(signals.descriptor, token: UInt64(signals.descriptor.raw))
        var shared: [String?] = []
        if geteuid() == 0, let connection = Connection.ifServed(path: socket), let status = try? connection.status(),
            (try? connection.ask(.probe(isLearning: isLearning))) != nil
        {
            daemon = connection
            shared = status.devices.filter { ["filter", "exclusive"].contains($0.access) }.map(\.path)
            try epoll.add(connection.descriptor, token: UInt64(connection.descriptor.raw))
        }
        for (index, (evdev, description)) in survey.devices.enumerated() {
            if !shared.contains(evdev.path) && evdev.isGrabbedElsewhere {
                let cause = geteuid() == 0 ? "by another program" : "by the daemon or another program; try sudo"
                Output.remark("\(description.name.quoted) cannot be read, since it is grabbed \(cause).")
            }
            let entry = RawPresses.entry(index, like: configuration.entry(matching: description))
            let device = LiveDevice(evdev, description: description, entry: entry, clone: nil)
            device.attached = engine.attach(description, entry: entry, state: evdev.state())
            try epoll.add(evdev.descriptor, token: UInt64(evdev.descriptor.raw))
            devices.append(device)
        }
    }

    /// The Enter that started the command may still be down, and a bounce as it comes up would pass for a press.
    private static func waitForEnter(on devices: [EvdevDevice]) {
        let enters: [UInt16] = [28, 96]
        func isEnter(_ event: InputEvent) -> Bool {
            event.type == EventType.key && event.value != 0 && enters.contains(event.code)
        }
        let keyboards = devices.filter { $0.state().contains(where: isEnter) }
        guard !keyboards.isEmpty else { return }
        let limit = Clock.now + .seconds(2)
        var lastDown = Clock.now
        while Clock.now < min(lastDown + .milliseconds(100), limit) {
            usleep(5000)
            for keyboard in keyboards { keyboard.catchUp() }
            if keyboards.contains(where: { $0.state().contains(where: isEnter) }) { lastDown = Clock.now }
        }
    }

    var now: Moment { Clock.now }

    /// It returns nil at the deadline, on Ctrl-C, and when no device is left.
    func next(before deadline: Moment?) -> RawPresses.Edge? {
        while edges.isEmpty {
            let left = deadline.map { ($0 - Clock.now).microseconds }
            guard !wasStopped, !devices.isEmpty, left ?? 1 > 0 else { return nil }
            for index in 0..<epoll.wait(milliseconds: left.map { Int32(clamping: $0 / 1000 + 1) } ?? -1) {
                for device in devices { device.noteReady(Int32(truncatingIfNeeded: epoll[index].token)) }
            }
            wasStopped = signals.next() != nil
            devices.forEach(read)
            readFromDaemon()
            for case .publish(let event) in engine.takeEffects() { edges += RawPresses.Edge(event).map { [$0] } ?? [] }
        }
        return edges.popFirst()
    }

    private func readFromDaemon() {
        while let connection = daemon, connection.hasInput {
            guard let message = try? connection.next().read(as: FrameMessage.self) else {
                epoll.remove(connection.descriptor)
                return daemon = nil
            }
            if let device = devices.first(where: { $0.evdev.path == message.path })?.attached {
                engine.receive(message.frame, from: device)
            }
        }
    }

    private func read(_ device: LiveDevice) {
        while device.nextFrameTime() != nil { device.giveFrame(to: engine) }
        guard device.hasGone else { return }
        epoll.remove(device.evdev.descriptor)
        devices.removeAll { $0 === device }
    }
}
