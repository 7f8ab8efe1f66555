import GuardCore

extension Event {
    static let kinds: [String] = ["accepted", "rejected", "finished", "state", "device", "wake", "scene", "reload"]

    var kind: String {
        switch body {
        case .verdict(let verdict): verdict.block == nil ? "accepted" : "rejected"
        case .finished: "finished"
        case .state: "state"
        case .device: "device"
        case .wake: "wake"
        case .scene: "scene"
        case .reload: "reload"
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

    /// A live event has a `wallOffset`.
    func json(wallOffset: Interval?) -> JSON {
        JSON(["event": kind, "seq": seq, "t_ms": time - .zero, "time": wallOffset.map { Clock.rfc3339(time + $0) }])
            + details
    }

    /// The fields that depend on the kind.
    var details: JSON {
        switch body {
        case .verdict(let verdict):
            verdict.json
        case .finished(let work):
            JSON([
                "button": work.button, "action": work.action, "of": work.of, "outcome": work.outcome.rawValue,
                "exit": work.exit, "duration_ms": work.duration,
            ])
        case .state(let button, let reason):
            JSON(["button": button, "ready": reason == nil, "reason": reason?.rawValue])
        case .device(let name, let isPresent):
            JSON(["device": name, "present": isPresent])
        case .wake(let device):
            JSON(["device": device])
        case .scene(let name):
            JSON(["scene": name])
        case .reload(let succeeded):
            JSON(["ok": succeeded])
        }
    }
}

extension Verdict: JSONValue {
    var json: JSON {
        JSON([
            "button": button, "action": action, "device": device, "reason": block?.reason.rawValue,
            "count": block == nil ? count : nil, "gap_ms": gap, "repeat": isRepeat ? true : nil,
            "interrupted": isInterrupted ? true : nil, "since_accepted_ms": sinceAccepted,
            "remaining_ms": block?.remaining, "blocker": block?.blocker, "key": key?.name,
            "x": point.map { JSON.number(decimal($0.fractions.x, places: 6)) },
            "y": point.map { JSON.number(decimal($0.fractions.y, places: 6)) },
        ])
    }
}
