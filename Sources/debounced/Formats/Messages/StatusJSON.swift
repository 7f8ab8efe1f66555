import GuardModel
import Support

extension Block? {
    fileprivate var json: JSON {
        JSON(["reason": self?.reason.rawValue, "remaining_ms": self?.remaining, "blocker": self?.blocker])
    }
}

extension ButtonStatus: JSONValue {
    /// What a `state` event would say.
    package var stateJSON: JSON {
        JSON(["button": name, "ready": announcedReason == nil, "reason": announcedReason?.rawValue])
    }

    package var json: JSON {
        let rejected = Dictionary(uniqueKeysWithValues: counts.rejected.map { ($0.key.rawValue, $0.value) })
        return JSON(["button": name, "ready": block == nil]) + block.json
            + JSON([
                "down": isDown, "group": group, "enabled_by_request": enabledByRequest,
                "counts": JSON(["accepted": counts.accepted, "rejected": JSON(rejected)]), "actions": actions,
            ])
    }
}

extension ActionStatus: JSONValue {
    package var json: JSON { JSON(["action": name]) + block.json + JSON(["uses_left": usesLeft, "work": work]) }
}
