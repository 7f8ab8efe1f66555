import Glibc
import GuardCore

/// Gets a device ready for its entry's `access`. A grab can take several attempts.
final class Takeover {
    enum Progress {
        case ready(LiveDevice)
        case waiting(reason: String, retryAfter: Interval)
    }

    /// How long a held key may put off the grab.
    private static let patience: Interval = .seconds(3)

    let evdev: EvdevDevice
    let entry: DeviceEntry
    private var clone: UinputClone?
    /// The key is the first that was found down. Naming later ones would log what someone types.
    private var wait: (key: Key, since: Moment)?

    init(_ evdev: EvdevDevice, entry: DeviceEntry) { (self.evdev, self.entry) = (evdev, entry) }

    func attempt(_ description: DeviceDescription) throws(Failure) -> Progress {
        var ready: Progress { .ready(LiveDevice(evdev, description: description, entry: entry, clone: clone)) }
        let busy = Progress.waiting(
            reason: "another program has grabbed \(evdev.path); trying again each second", retryAfter: .seconds(1))
        guard entry.access == .filter || entry.access == .exclusive else { return ready }
        if let waiting = waitForIdle() { return waiting }
        if entry.access == .filter && clone == nil {
            // A clone of a device that cannot be had would only confuse the desktop.
            guard !evdev.isGrabbedElsewhere else { return busy }
            do {
                clone = try UinputClone(of: description, state: evdev.state())
            } catch {
                Log.warning(
                    "device \(entry.name): cannot make a clone, so it is not grabbed or filtered: \(error.message)")
                return ready
            }
            // Making the clone took a while.
            if let waiting = waitForIdle() { return waiting }
        }
        do { try evdev.grab() } catch  where error.code == EBUSY { return busy }
        // A key may have gone down just before the grab.
        guard let waiting = waitForIdle() else { return ready }
        evdev.ungrab()
        return waiting
    }

    /// Under a grab, other readers would never see the release of a key that is down now.
    private func waitForIdle() -> Progress? {
        evdev.catchUp()
        let held = evdev.state().filter { $0.type == EventType.key }.map(\.code)
        guard let first = held.first else { return nil }
        let (key, since) = wait ?? (.key(first), Clock.now)
        wait = (key, since)
        if Clock.now < since + Takeover.patience {
            return .waiting(reason: "waiting for \(key.name) to come up before grabbing", retryAfter: .milliseconds(20))
        }
        let keys = held.filter { !KeyCode.describesContact($0) }
        evdev.inject(keys.map { InputEvent(EventType.key, $0, 0) })
        evdev.catchUp()
        return nil
    }
}
