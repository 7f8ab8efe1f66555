/// Whether the screen behind one device entry is dark.
///
///     input      x                 x  x      x
///     after      [-------)
///     asleep             [---------)
///     grace                        [-----)
///     withheld                     x  x
struct Sleep {
    let settings: DeviceEntry.Wake
    var isAsleep: Bool = false
    /// The start, or the last `wake` request.
    var litAt: Moment
    var graceEnd: Moment?
    var isRunningCommand: Bool = false
}

extension Engine {
    /// Without a name, every entry that has `wake` is meant.
    package func setAsleep(_ isAsleep: Bool, device name: String?) throws(Refusal) {
        let names = sleeps.keys.filter { name == nil || $0 == name }
        guard !names.isEmpty else { throw .nothingWakes(device: name) }
        for name in names {
            sleeps[name]?.isAsleep = isAsleep
            sleeps[name]?.litAt = now
        }
    }

    /// Sleep is worked out when input comes, so it needs no timer.
    func noteInput() {
        for index in sleeps.indices {
            let sleep = sleeps.values[index]
            if let after = sleep.settings.after, now - max(lastInput, sleep.litAt) >= after {
                sleeps.values[index].isAsleep = true
            }
        }
        lastInput = now
    }

    /// Wakes the device if it is asleep. True if a press that begins now must be withheld.
    func swallowsPress(on device: Device) -> Bool {
        guard !sleeps.isEmpty else { return false }
        let name = device.entry.name
        guard device.entry.wake != nil, var sleep = sleeps[name] else { return false }
        guard sleep.isAsleep else { return now.remaining(until: sleep.graceEnd) != nil }
        (sleep.isAsleep, sleep.graceEnd) = (false, now + sleep.settings.grace)
        let event = publish(.wake(device: name))
        // It is started past the limit on commands, or the screen would stay dark.
        if mode == .live, let command = sleep.settings.run, !sleep.isRunningCommand {
            let job = Job(id: newID(), command: command, device: name, seq: event.seq)
            sleep.isRunningCommand = true
            addJob(job.id, for: .wake(device: name))
            effects.append(.start(job))
        }
        sleeps[name] = sleep
        return true
    }

    func reconfigureSleep(_ entries: [DeviceEntry]) {
        let before = sleeps
        sleeps = [:]
        for entry in entries {
            guard let wake = entry.wake else { continue }
            let earlier = before[entry.name]
            let fresh = Sleep(settings: wake, isAsleep: earlier?.isAsleep ?? false, litAt: now)
            sleeps[entry.name] = earlier?.settings == wake ? earlier : fresh
        }
    }
}
