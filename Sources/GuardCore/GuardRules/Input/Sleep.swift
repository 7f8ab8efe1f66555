import GuardModel

/// Whether the screen behind each device entry that has `wake` is dark.
///
///     input      x                 x  x      x
///     after      [-------)
///     asleep             [---------)
///     grace                        [-----)
///     withheld                     x  x
public final class Sleep {
    private struct Screen {
        let entry: String
        let settings: DeviceEntry.Wake
        var isAsleep: Bool = false
        /// The start, or the last `wake` request.
        var litAt: Moment
        var graceEnd: Moment?
    }

    private struct Member {
        let device: DeviceID
        let entry: String
        var screen: Int?
    }

    private let timers: Timers
    private let reporter: Reporter
    private let commands: CommandSlots
    private var screens: Buffer<Screen> = Buffer(capacity: 1)
    private var members: Buffer<Member> = Buffer(capacity: 1)
    private var lastInput: Moment

    init(_ shared: SharedOwners, commands: CommandSlots) {
        timers = shared.timers
        reporter = shared.reporter
        self.commands = commands
        lastInput = shared.timers.now
    }

    /// Whether input on any device matters.
    public var isWatching: Bool { !screens.isEmpty }

    public func deviceCame(_ device: DeviceID, entry: DeviceEntry) {
        if entry.wake != nil {
            members.append(Member(device: device, entry: entry.name, screen: screen(of: entry.name)))
        }
    }

    public func deviceLeft(_ device: DeviceID) { members.removeAll { $0.device == device } }

    /// Sleep is worked out when input comes, so it needs no timer.
    public func noteInput() {
        for index in screens.indices {
            guard let after = screens[index].settings.after else { continue }
            if timers.now - max(lastInput, screens[index].litAt) >= after { screens[index].isAsleep = true }
        }
        lastInput = timers.now
    }

    /// Wakes the device if it is asleep. It returns true if a press that begins now must be withheld.
    public func swallowsPress(on device: DeviceID) -> Bool {
        guard let member = members.indices.first(where: { members[$0].device == device }),
            let index = members[member].screen
        else { return false }
        guard screens[index].isAsleep else { return timers.now.remaining(until: screens[index].graceEnd) != nil }
        wake(index)
        return true
    }

    func setAsleep(_ isAsleep: Bool, entry name: String?) throws(Refusal) {
        let chosen = screens.indices.filter { name == nil || screens[$0].entry == name }
        guard !chosen.isEmpty else { throw .nothingWakes(device: name) }
        for index in chosen {
            screens[index].isAsleep = isAsleep
            screens[index].litAt = timers.now
        }
    }

    func adopt(_ entries: [DeviceEntry]) {
        let before = Dictionary(screens.array.map { ($0.entry, $0) }) { first, _ in first }
        screens.removeAll()
        for entry in entries {
            guard let wake = entry.wake else { continue }
            if let earlier = before[entry.name], earlier.settings == wake {
                screens.append(earlier)
            } else {
                let isAsleep = before[entry.name]?.isAsleep ?? false
                screens.append(Screen(entry: entry.name, settings: wake, isAsleep: isAsleep, litAt: timers.now))
            }
        }
        for index in members.indices { members[index].screen = screen(of: members[index].entry) }
    }

    @inline(never)
    private func wake(_ index: Int) {
        screens[index].isAsleep = false
        screens[index].graceEnd = timers.now + screens[index].settings.grace
        let entry = screens[index].entry
        let event = reporter.publish(.wake(device: entry))
        guard let command = screens[index].settings.run else { return }
        commands.run(Job(command, device: entry, seq: event.seq), as: .wake(entry: entry))
    }

    private func screen(of entry: String) -> Int? { screens.indices.first { screens[$0].entry == entry } }
}
