import GuardInput
import GuardModel
import Support

/// Settings for fingers, scenes and idleness that will not do what they seem to.
struct FingerWarnings {
    let loaded: LoadedConfiguration
    let problems: Problems

    func check(on devices: [DeviceDescription]) {
        checkIdleScenes()
        for entry in loaded.configuration.devices ?? [] {
            guard let place = loaded.devicePlaces[entry.name] else { continue }
            if entry.isSteady && !entry.access.filters {
                problems.warn(place, "steady does nothing, because \(entry.name.quoted) has no access: filter")
            }
            if let after = entry.stuck?.after, after < .milliseconds(100) {
                problems.warn(place, "an ordinary press would be stuck after \(after.text); is the unit right?")
            }
        }
        for device in devices {
            guard let entry = loaded.configuration.entry(toRead: device), let place = loaded.devicePlaces[entry.name],
                let doubt = loaded.configuration.unmeasurableRadius(on: device, as: entry)
            else { continue }
            problems.warn(place, doubt)
        }
    }

    /// A misspelt scene would never be idle, or would hide every button.
    private func checkIdleScenes() {
        var others = loaded.configuration
        others.idle = []
        let known = others.scenes
        let entered = Set(loaded.configuration.idle.compactMap(\.setScene))
        for (idle, place) in zip(loaded.configuration.idle, loaded.idlePlaces) {
            let named = (idle.scenes ?? []).subtracting(entered).union([idle.setScene].compactMap { $0 })
            for scene in named.subtracting(known) {
                problems.warn(
                    place,
                    "no button lists the scene \(scene.quoted)\(problems.hint(for: scene, among: known.sorted()))")
            }
        }
    }
}
