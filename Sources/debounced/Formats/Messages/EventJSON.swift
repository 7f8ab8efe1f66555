import GuardModel
import Support

extension Event {
    package enum Kind: String, CaseIterable {
        case accepted, rejected, finished, state, device, wake, scene, reload
    }

    package var kind: Kind {
        switch body {
        case .verdict(let verdict): verdict.block == nil ? .accepted : .rejected
        case .finished: .finished
        case .state: .state
        case .device: .device
        case .wake: .wake
        case .scene: .scene
        case .reload: .reload
        }
    }

    var button: String? {
        switch body {
        case .verdict(let verdict): verdict.button
        case .finished(let work): work.button
        case .state(let button, _): button
        case .device, .wake, .scene, .reload: nil
        }
    }

    /// As a client gets it. A live event has a `wallOffset`.
    package func line(wallOffset: Interval?) -> [UInt8] {
        var line = JSONLine()
        write(to: &line, wallOffset: wallOffset)
        return line.finish()
    }

    package func json(wallOffset: Interval?) -> JSON {
        var fields: [JSON.Field] = []
        write(to: &fields, wallOffset: wallOffset)
        return .object(fields)
    }

    /// The fields that depend on the kind.
    package var details: JSON {
        var fields: [JSON.Field] = []
        writeDetails(to: &fields)
        return .object(fields)
    }

    private func write(to object: inout some JSONFields, wallOffset: Interval?) {
        object.add("event", kind.rawValue)
        object.add("seq", units: Int64(clamping: seq))
        object.add("t_ms", time - .zero)
        if let wallOffset { object.add("time", instant: time + wallOffset) }
        writeDetails(to: &object)
    }

    private func writeDetails(to object: inout some JSONFields) {
        switch body {
        case .verdict(let verdict):
            verdict.write(to: &object)
        case .finished(let work):
            object.add("button", work.button)
            object.add("action", work.action)
            object.add("of", units: Int64(clamping: work.of))
            object.add("outcome", work.outcome.rawValue)
            if let exit = work.exit { object.add("exit", units: Int64(exit)) }
            object.add("duration_ms", work.duration)
        case .state(let button, let reason):
            object.add("button", button)
            object.add("ready", reason == nil)
            if let reason { object.add("reason", reason.rawValue) }
        case .device(let name, let isPresent):
            object.add("device", name)
            object.add("present", isPresent)
        case .wake(let device): object.add("device", device)
        case .scene(let name): object.add("scene", name)
        case .reload(let succeeded): object.add("ok", succeeded)
        }
    }
}

extension Verdict {
    fileprivate func write(to object: inout some JSONFields) {
        object.add("button", button)
        if let action { object.add("action", action) }
        if let device { object.add("device", device) }
        if let block { object.add("reason", block.reason.rawValue) } else { object.add("count", units: Int64(count)) }
        object.add("gap_ms", gap)
        if isRepeat { object.add("repeat", true) }
        if isInterrupted { object.add("interrupted", true) }
        object.add("since_accepted_ms", sinceAccepted)
        object.add("remaining_ms", block?.remaining)
        if let blocker = block?.blocker { object.add("blocker", blocker) }
        if let key { object.add("key", key.name) }
        guard let (x, y) = point?.fractions else { return }
        object.add("x", units: Int64((x * 1e6).rounded()), places: 6)
        object.add("y", units: Int64((y * 1e6).rounded()), places: 6)
    }
}
