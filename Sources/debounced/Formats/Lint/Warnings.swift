import GuardInput
import GuardModel
import Support

/// What is valid in a configuration, and still unlikely to be meant.
package struct Warnings {
    /// What only the host can find out.
    package struct Machine {
        let launchFault: (Command) -> String?
        let syntaxFault: (_ shell: String, _ script: String) -> String?
        /// With these, entries that match no device are found too.
        package var devices: [DeviceDescription]?
        package var hasUnreadableDevices: Bool = false

        package init(launchFault: @escaping (Command) -> String?, syntaxFault: @escaping (String, String) -> String?) {
            self.launchFault = launchFault
            self.syntaxFault = syntaxFault
        }
    }

    private let loaded: LoadedConfiguration
    private let entries: [DeviceEntry]
    private let problems: Problems

    package static func about(_ loaded: LoadedConfiguration, on machine: Machine) -> [Problem] {
        let warnings = Warnings(
            loaded: loaded, entries: loaded.configuration.devices ?? [],
            problems: Problems(warnings: loaded.misreadings))
        UnreadFiles(beside: loaded.source, reading: Set(loaded.fileNames)).report(to: warnings.problems)
        Shadows.find(in: loaded, problems: warnings.problems)
        CommandWarnings.find(in: loaded, on: machine, problems: warnings.problems)
        warnings.checkReach()
        warnings.checkInheritance()
        warnings.checkEntries(on: machine)
        warnings.checkFiltering()
        warnings.checkScanners()
        warnings.checkScenes()
        FingerWarnings(loaded: loaded, problems: warnings.problems).check(on: machine.devices ?? [])
        warnings.checkGroups()
        return warnings.problems.warnings
    }

    /// A button that clients may trigger has a use without any device.
    private func checkReach() {
        guard loaded.configuration.devices != nil else { return }
        let kinds = Set(entries.filter { $0.access != .ignore }.map(\.conditions.kind))
        let hasNoScreen = kinds.isSubset(of: [.keyboard, .mouse, .touchpad, .gamepad])
        let dead = loaded.configuration.buttons.filter { button in
            !button.allowsTrigger
                && button.inputs.allSatisfy {
                    $0.device == nil && (kinds.isEmpty || ($0.source.isPlace && hasNoScreen))
                }
        }
        guard let first = dead.first, let place = loaded.buttonOrigins[first.name]?.place else { return }
        let others = dead.count > 1 ? " and \(counted(dead.count - 1, "other button"))" : ""
        let cause =
            if entries.isEmpty {
                "devices is empty, so no device is read; remove it to read all"
            } else if kinds.isEmpty {
                "every entry under devices has access: ignore"
            } else {
                "no entry under devices is for a screen"
            }
        problems.warn(
            place, "\(first.name.quoted)\(others) can never fire: \(cause). debounced devices prints entries to add")
    }

    private func checkInheritance() {
        var used: Set<Place> = []
        for origins in loaded.buttonOrigins.values {
            used.formUnion(origins.own.values)
            for action in origins.actions.values { used.formUnion(action.values) }
        }
        for (name, place) in loaded.inheritable where !used.contains(place) {
            problems.warn(
                place, "this \(name) reaches no action: each sets its own, or is of a kind that does not take it")
        }
    }

    private func checkEntries(on machine: Machine) {
        let matched = machine.devices.map { Set($0.compactMap { loaded.configuration.entry(matching: $0)?.name }) }
        var catchAll: String?
        for entry in entries {
            guard let place = loaded.devicePlaces[entry.name] else { continue }
            if let catchAll {
                problems.warn(
                    place, "\(entry.name.quoted) is never used, because \(catchAll.quoted) above matches every device")
            } else if matched?.contains(entry.name) == false && entry.access != .ignore {
                let unread = machine.hasUnreadableDevices ? " that this user can open" : ""
                let cause = "matches no device\(unread) now, or only ones that an entry above takes"
                problems.warn(place, "\(entry.name.quoted) \(cause); see debounced devices")
            }
            if entry.conditions == DeviceEntry.Conditions() { catchAll = catchAll ?? entry.name }
            if entry.wake != nil && entry.access == .observe {
                problems.warn(
                    place, "without access: filter, the app still sees the tap that wakes \(entry.name.quoted)")
            }
        }
    }

    private func checkFiltering() {
        let access = Dictionary(entries.map { ($0.name, $0.access) }) { first, _ in first }
        let filteredKinds = Set(entries.filter { $0.access.filters }.map(\.conditions.kind))
        func isFiltered(_ input: Binding) -> Bool {
            guard input.device == nil else { return input.device.flatMap { access[$0] }?.filters == true }
            let unfit: [DeviceKind?] = input.source.isPlace ? [.keyboard, .mouse, .touchpad, .gamepad] : [.touchscreen]
            return !filteredKinds.subtracting(unfit).isEmpty
        }
        for button in loaded.configuration.buttons {
            guard let origins = loaded.buttonOrigins[button.name] else { continue }
            for (input, place) in zip(button.inputs, origins.inputs) {
                if input.device.flatMap({ access[$0] }) == .ignore {
                    problems.warn(place, "its device has access: ignore")
                }
                guard case .key(let key) = input.source else { continue }
                if key == .key(KeyCode.touch)
                    && input.device.flatMap({ access[$0] }) ?? (filteredKinds.isEmpty ? nil : .filter) == .filter
                {
                    problems.warn(place, "a button on BTN_TOUCH does not filter touches; use region: anywhere")
                } else if !key.canBeWithheld && isFiltered(input)
                    && button.actions.contains(where: { $0.gesture != .change })
                {
                    problems.warn(place, "\(key.name) is not filtered: switches and axes are always forwarded")
                }
            }
            if button.inputs.contains(where: isFiltered) && !button.consumes {
                let presses = button.actions.filter { $0.gesture == .press }
                // A short one is likely meant, unless it holds up another action's press too.
                let tolerated: Interval = presses.contains { $0.settle == .zero } ? .zero : .seconds(1)
                for action in presses where action.settle > tolerated {
                    problems.warn(
                        origins.actions[action.name]?["settle"] ?? origins.place,
                        "the app gets each press of \(button.name.quoted) \(action.settle.text) late, since the filter waits for this settle; give the action gesture: tap"
                    )
                }
            }
            if !button.inputs.contains(where: isFiltered) {
                if button.consumes, let place = origins.own["consume"] {
                    problems.warn(
                        place, "consume does nothing, because no device of \(button.name.quoted) has access: filter")
                }
            } else if !button.consumes && !button.actions.contains(where: { [.press, .change].contains($0.gesture) }) {
                problems.warn(
                    origins.place,
                    "\(button.name.quoted) has no press action, so the filter forwards its presses before they are judged; consume: true hides them"
                )
            }
        }
    }

    private func checkScanners() {
        let scanners = Set(entries.filter { $0.scanner != nil }.map(\.name))
        for button in loaded.configuration.buttons {
            for (input, place) in zip(button.inputs, loaded.buttonOrigins[button.name]?.inputs ?? []) {
                let isTyped = input.source.keys.contains {
                    if case .key(let code) = $0 { code < KeyCode.firstButton } else { false }
                }
                if isTyped && input.device.map(scanners.contains) == true {
                    problems.warn(place, "a scanner's keys spell codes, and press no key's button; use code")
                }
            }
        }
    }

    private func checkScenes() {
        let buttons = loaded.configuration.buttons
        let listed = Set(buttons.flatMap { $0.scenes ?? [] })
        let known = listed.sorted()
        let initial = loaded.configuration.initialScene
        for button in buttons {
            let origins = loaded.buttonOrigins[button.name]
            for action in button.actions {
                guard let scene = action.setScene, scene != initial, !listed.contains(scene),
                    let place = origins?.actions[action.name]?["set_scene"]
                else { continue }
                problems.warn(
                    place,
                    "no button lists the scene \(scene.quoted)\(problems.hint(for: scene, among: known))")
            }
        }
        guard !listed.contains(initial), let first = buttons.first(where: { $0.scenes != nil }),
            let place = loaded.buttonOrigins[first.name]?.own["scenes"]
        else { return }
        let hint = Spelling.hint(for: initial, among: known)
        let hasWayOut = buttons.contains { $0.scenes == nil && $0.actions.contains { $0.setScene != nil } }
        if !hint.isEmpty || !hasWayOut {
            problems.warn(
                place, "no button lists the initial_scene, \(initial.quoted), so this one starts hidden\(hint)")
        }
    }

    /// A misspelt group silently takes its button out of an interlock.
    private func checkGroups() {
        let groups = Dictionary(grouping: loaded.configuration.buttons.filter { $0.group != nil }) { $0.group ?? "" }
        let names = groups.keys.sorted()
        for (name, members) in groups where members.count == 1 {
            guard let button = members.first, button.actions.count == 1,
                let place = loaded.buttonOrigins[button.name]?.own["group"]
            else { continue }
            let hint = problems.hint(for: name, among: names.filter { $0 != name })
            problems.warn(place, "no other button is in the group \(name.quoted)\(hint)")
        }
    }
}
