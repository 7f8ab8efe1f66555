import Glibc
import GuardCore
import GuardInput
import GuardModel
import Host
import Support

/// Reads every device, beside the daemon and the desktop.
final class DirectInput: EdgeSource {
    let descriptions: [DeviceDescription]
    private let engine: Engine
    private let epoll: Epoll
    private let signals: Signals
    private var devices: [LiveDevice] = []
    private var edges: ArraySlice<RawPresses.Edge> = []
    /// Ctrl-C has stopped it.
    private(set) var wasStopped: Bool = false

    init(configuration: Configuration) throws(Failure) {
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
        for (index, (evdev, description)) in survey.devices.enumerated() {
            if evdev.isGrabbedElsewhere {
                Output.remark(
                    "\(description.name.quoted) is grabbed, by the daemon or another program, and cannot be read here; "
                        + "to use it, press Ctrl-C, run sudo systemctl stop debounced.socket debounced, and try again.")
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
            for case .publish(let event) in engine.takeEffects() { edges += RawPresses.Edge(event).map { [$0] } ?? [] }
        }
        return edges.popFirst()
    }

    private func read(_ device: LiveDevice) {
        while device.nextFrameTime() != nil { device.giveFrame(to: engine) }
        guard device.hasGone else { return }
        epoll.remove(device.evdev.descriptor)
        devices.removeAll { $0 === device }
    }
}
