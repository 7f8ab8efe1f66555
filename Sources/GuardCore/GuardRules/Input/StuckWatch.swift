import GuardModel

/// Finds the keys and contacts that stay down, on devices that have `stuck`, and takes them out of play.
///
///     input      ‾‾|___________________________|‾‾‾‾‾‾‾
///     after        [-----------)
///     stuck                    [--------------------)      until it has stayed up for `chatter`
public final class StuckWatch {
    private struct Watched {
        let source: Source
        /// It is nil for a contact.
        let key: Key?
        /// A contact's press. A key has one only once it is stuck.
        var press: PressID?
        var button: String?
        var chatter: Interval = ButtonSettings.defaultChatter
        var due: Moment
        var upSince: Moment = .never
        var timer: Timers.Handle = .none
        var isStuck: Bool = false
    }

    private let timers: Timers
    private let buttons: Buttons
    private let reporter: Reporter
    private let presses: Presses
    private let lifts: Lifts
    private let commands: CommandSlots
    private var entries: Buffer<(device: DeviceID, name: String, settings: DeviceEntry.Stuck)> = Buffer(capacity: 1)
    private var watched: Buffer<Watched> = Buffer()

    init(_ shared: SharedOwners, presses: Presses, lifts: Lifts, commands: CommandSlots) {
        timers = shared.timers
        buttons = shared.buttons
        reporter = shared.reporter
        self.presses = presses
        self.lifts = lifts
        self.commands = commands
    }

    /// The device of each input that is stuck, and the button that it would press.
    public var all: [(device: DeviceID, button: String?)] {
        watched.filter { $0.isStuck }.map { ($0.source.id, $0.button) }
    }

    public func deviceCame(_ device: DeviceID, entry: DeviceEntry) {
        if let settings = entry.stuck { entries.append((device, entry.name, settings)) }
    }

    public func deviceLeft(_ device: DeviceID) {
        for index in watched.indices.reversed() where watched[index].source.id == device { remove(index) }
        entries.removeAll { $0.device == device }
    }

    public func isStuck(_ key: Key, on device: DeviceID) -> Bool {
        index(of: key, on: device).map { watched[$0].isStuck } ?? false
    }

    /// A bounce does not start the wait again.
    public func keyWentDown(_ key: Key, _ route: Route?, on source: Source) {
        // An axis that no button maps may rest at one end, as a gamepad's trigger does.
        guard !key.isToggle, !key.isStep, key.canBeWithheld || route != nil else { return }
        // A latching key is meant to stay down.
        if let route, buttons[route.button].isSwitch { return }
        if let index = index(of: key, on: source.id) {
            if watched[index].isStuck || timers.now - watched[index].upSince < watched[index].chatter {
                return resume(index)
            }
            remove(index)
        }
        watch(key: key, press: nil, route, on: source)
    }

    public func keyCameUp(_ key: Key, on device: DeviceID) {
        if let index = index(of: key, on: device) { pause(index) }
    }

    func isStuck(_ id: PressID) -> Bool { index(of: id).map { watched[$0].isStuck } ?? false }

    /// Again for one that starts anew, which keeps its time.
    @inline(never)
    func contactLanded(_ id: PressID, _ landing: Landing) {
        guard let index = index(of: id) else { return watch(key: nil, press: id, landing.route, on: landing.source) }
        watched[index].button = landing.route.map { buttons[$0.button].settings.name }
    }

    func contactCameUp(_ id: PressID) { if let index = index(of: id) { pause(index) } }
    func contactCameBack(_ id: PressID) { if let index = index(of: id) { resume(index) } }

    func contactBecameDrag(_ id: PressID) {
        if let index = index(of: id), !watched[index].isStuck { remove(index) }
    }

    func pressIsGone(_ id: PressID) { if let index = index(of: id) { remove(index) } }

    func contactIsDue(_ id: PressID) {
        guard let index = index(of: id) else { return }
        declareStuck(index, press: id)
        // One that `max_press` has cut was a click, and may still be a person's.
        if presses.isUnderWay(id) { lifts.forget(id) }
        presses.abandon(id)
    }

    func keyIsDue(_ key: Key, on device: DeviceID) {
        guard let index = index(of: key, on: device) else { return }
        declareStuck(index, press: presses.abandon(key, chatter: watched[index].chatter, on: watched[index].source))
    }

    private func watch(key: Key?, press: PressID?, _ route: Route?, on source: Source) {
        guard let entry = entry(of: source.id) else { return }
        var new = Watched(source: source, key: key, press: press, due: timers.now + entries[entry].settings.after)
        if let button = route?.button {
            new.button = buttons[button].settings.name
            new.chatter = buttons[button].settings.chatter
        }
        watched.append(new)
        resume(watched.count - 1)
    }

    private func pause(_ index: Int) {
        watched[index].upSince = min(watched[index].upSince, timers.now)
        timers.cancel(watched[index].timer)
    }

    private func resume(_ index: Int) {
        watched[index].upSince = .never
        guard !watched[index].isStuck else { return }
        let device = watched[index].source.id
        let timer: Timer = watched[index].key.map { .keyStuck($0, device) } ?? .contactStuck(watched[index].press ?? 0)
        watched[index].timer = timers.move(watched[index].timer, to: max(watched[index].due, timers.now), as: timer)
    }

    private func declareStuck(_ index: Int, press: PressID) {
        watched[index].isStuck = true
        watched[index].press = press
        guard let entry = entry(of: watched[index].source.id) else { return }
        let device = entries[entry].name
        let button = watched[index].button
        let event = reporter.publish(.stuck(device: device, button: button, isDown: true))
        guard let command = entries[entry].settings.run else { return }
        var job = Job(command, device: device, seq: event.seq)
        job.button = button
        commands.run(job, as: .stuck(press))
    }

    private func remove(_ index: Int) {
        let removed = watched.remove(at: index)
        timers.cancel(removed.timer)
        guard removed.isStuck, let entry = entry(of: removed.source.id) else { return }
        reporter.publish(.stuck(device: entries[entry].name, button: removed.button, isDown: false))
    }

    private func entry(of device: DeviceID) -> Int? { entries.indices.first { entries[$0].device == device } }
    private func index(of id: PressID) -> Int? { watched.indices.first { watched[$0].press == id } }

    private func index(of key: Key, on device: DeviceID) -> Int? {
        watched.indices.first { watched[$0].key == key && watched[$0].source.id == device }
    }
}
