import CEvdev
import Glibc
import GuardInput
import GuardModel
import Support

/// Gets a device ready for its entry's `access`. A grab can take several attempts.
package final class Takeover {
    package enum Progress {
        case ready(LiveDevice)
        case waiting(reason: String, retryAfter: Interval)
    }

    /// How long a held key may put off the grab.
    private static let patience: Interval = .seconds(3)

    package let evdev: EvdevDevice
    package let entry: DeviceEntry
    private var clone: UinputClone?
    /// The key is the first that was found down. Naming later ones would log what someone types.
    private var wait: (key: Key, since: Moment)?

    /// The keys that were declared up for other readers, though they are held.
    private var releasedKeys: [UInt16] = []
    private var hasSettled: Bool = false

    package init(_ evdev: EvdevDevice, entry: DeviceEntry) { (self.evdev, self.entry) = (evdev, entry) }

    package func attempt(_ description: DeviceDescription) throws(Failure) -> Progress {
        var ready: Progress { .ready(LiveDevice(evdev, description: description, entry: entry, clone: clone)) }
        if !hasSettled && description.kind == .gamepad && description.bus == BUS_USB { awaitFirstReport() }
        guard entry.access == .filter || entry.access == .exclusive else { return ready }
        if let waiting = waitForIdle() { return waiting }
        if entry.access == .filter && clone == nil {
            // A clone of a device that cannot be had would only confuse the desktop.
            guard !evdev.isGrabbedElsewhere else { return waitForOtherProgram() }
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
        do { try evdev.grab() } catch  where error.code == EBUSY { return waitForOtherProgram() }
        // A key may have gone down just before the grab.
        if let waiting = waitForIdle() {
            evdev.ungrab()
            return waiting
        }
        // Some drivers report every key each time, and the kernel would take a held one for a new press.
        if !releasedKeys.isEmpty { declare(releasedKeys, as: 1) }
        return ready
    }

    /// USB reports are thrown away until someone opens the device, so a jammed button would seem to go down now.
    private func awaitFirstReport() {
        hasSettled = true
        usleep(50_000)
        evdev.catchUp()
    }

    private func waitForOtherProgram() -> Progress {
        (wait, releasedKeys) = (nil, [])
        return .waiting(
            reason: "another program has grabbed \(evdev.path); trying again each second", retryAfter: .seconds(1))
    }

    private func declare(_ keys: [UInt16], as value: Int32) {
        evdev.inject(keys.map { InputEvent(EventType.key, $0, value) })
        evdev.catchUp()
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
        releasedKeys += keys
        declare(keys, as: 0)
        return nil
    }
}
