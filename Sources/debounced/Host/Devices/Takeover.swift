import CEvdev
import Glibc
import GuardInput
import GuardModel
import Support

/// Gets a device ready for its entry's `access`. A grab can take several attempts.
///
/// It comes only when the desktop can read the clone, and has seen everything on the device come up.
package final class Takeover {
    package enum Progress {
        case ready(LiveDevice)
        case awaitingDesktop
        case waiting(reason: String, retryAfter: Interval)
    }

    /// How long a held key or finger may put off the grab.
    private static let patience: Interval = .seconds(3)

    package let evdev: EvdevDevice
    /// A reload may replace it with one that has the same `access`.
    package var entry: DeviceEntry
    package private(set) var clone: UinputClone?
    private var audience: CloneAudience?
    /// It names the first that was found down. Naming later ones would log what someone types.
    private var wait: (name: String, since: Moment)?
    private var hasSettled: Bool = false

    /// `clone` is one that the desktop has already.
    package init(_ evdev: EvdevDevice, entry: DeviceEntry, clone: UinputClone?) {
        self.evdev = evdev
        self.entry = entry
        self.clone = clone
    }

    package func attempt(_ description: DeviceDescription) throws(Failure) -> Progress {
        var ready: Progress { .ready(LiveDevice(evdev, description: description, entry: entry, clone: clone)) }
        if !hasSettled && description.kind == .gamepad && description.bus == BUS_USB { awaitFirstReport() }
        guard entry.access == .filter || entry.access == .exclusive else { return ready }
        if entry.access == .filter && clone == nil {
            // A clone of a device that cannot be had would only confuse the desktop.
            guard !evdev.isGrabbedElsewhere else { return waitForOtherProgram() }
            do {
                clone = try UinputClone(of: description, state: evdev.state())
                audience = CloneAudience(of: clone?.node)
            } catch {
                Log.warning(
                    "device \(entry.name): cannot make a clone, so it is not grabbed or filtered: \(error.message)")
                return ready
            }
        }
        if audience?.isReady() == true { audience = nil }
        let held = evdev.heldInputs(as: description)
        if audience != nil && !held.hasPowerKey { return .awaitingDesktop }
        guard !isWorthWaiting(for: held) else { return waitForLift() }
        do {
            return try grab(description, isReporting: held.hasContact) ? ready : waitForLift()
        } catch  where error.code == EBUSY {
            return waitForOtherProgram()
        }
    }

    /// USB reports are thrown away until someone opens the device, so a jammed button would seem to go down now.
    private func awaitFirstReport() {
        hasSettled = true
        usleep(50_000)
        evdev.catchUp()
    }

    private func waitForOtherProgram() -> Progress {
        wait = nil
        return .waiting(
            reason: "another program has grabbed \(evdev.path); trying again each second", retryAfter: .seconds(1))
    }

    private func waitForLift() -> Progress {
        .waiting(
            reason: "waiting for \(wait?.name ?? "a press") to come up before grabbing", retryAfter: .milliseconds(20))
    }

    /// A lift that is made up clicks early and cuts a drag short, so the real one gets some time. But the keys of an
    /// `exclusive` device are not meant for other readers, who would get their repeats meanwhile.
    private func isWorthWaiting(for held: HeldInputs) -> Bool {
        guard !held.isEmpty, !held.hasPowerKey, entry.access == .filter || held.wouldClick || entry.scanner != nil
        else { return false }
        let (name, since) = wait ?? (held.keys.first.map { Key.key($0).name } ?? "a finger", Clock.now)
        wait = (name, since)
        return Clock.now < since + Takeover.patience
    }

    /// Under a grab, other readers would never see the release of what is down now, so they get it first.
    /// False, with no grab, if something may be down for them all the same.
    private func grab(_ description: DeviceDescription, isReporting: Bool) throws(Failure) -> Bool {
        // It sees just what the desktop sees.
        let witness = try EvdevDevice(path: evdev.path)
        // Straight after one report there is the most time until the next, which would put the finger down again.
        if isReporting { _ = witness.descriptor.waitForInput(milliseconds: 20) }
        let held = witness.heldInputs(as: description)
        guard !isWorthWaiting(for: held) else { return false }
        let lift = held.lift
        // A scanner's key may come up before it is put down again, and would then stay down in the kernel.
        let restoration = entry.scanner == nil ? held.restoration : []
        guard evdev.inject(lift) || !held.hasContact else { return false }
        try evdev.grab()
        guard !hasSeenPress(witness) else {
            evdev.ungrab()
            return false
        }
        evdev.inject(restoration)
        evdev.catchUp()
        return true
    }

    private func hasSeenPress(_ witness: EvdevDevice) -> Bool {
        var seen = Frame()
        while witness.read(into: &seen) == .frame {}
        return seen.events.contains { event in
            event.type == EventType.key
                ? event.value == 1
                : event.type == EventType.absolute && event.code == AxisCode.trackingID && event.value >= 0
        }
    }
}
