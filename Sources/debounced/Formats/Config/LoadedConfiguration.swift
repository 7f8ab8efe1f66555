import GuardModel
import Support

/// A configuration that has no errors, with what is known about where it came from.
package struct LoadedConfiguration: Sendable {
    static let buttonLimit: Int = 4096

    package private(set) var configuration: Configuration = Configuration()
    package private(set) var buttonOrigins: [String: ButtonOrigins] = [:]
    package private(set) var devicePlaces: [String: Place] = [:]
    /// Each entry's settings as one line of YAML, for a file that repeats it.
    package private(set) var deviceTexts: [String: String] = [:]
    package private(set) var idlePlaces: [Place] = []
    /// The settings that are written for actions to take: those of `defaults`, and of buttons with `actions`.
    package private(set) var inheritable: [(name: String, place: Place)] = []
    /// It is nil where it is off.
    package private(set) var history: HistorySettings? = HistorySettings()
    /// Warnings about how the files were written, which the decoded settings no longer show.
    package private(set) var misreadings: [Problem] = []
    package let files: [(name: String, bytes: [UInt8])]

    package var fileNames: [String] { files.map(\.name) }
    /// Two loads of the same text give the same, wherever their files lie.
    package var digest: String {
        padded(
            files.map { String(decoding: $0.bytes, as: UTF8.self) }.joined(separator: "\0").stableHash, to: 16,
            radix: 16)
    }
    /// People compare this shorter form.
    package var hash: String { String(digest.prefix(8)) }
    package var source: String { files.first?.name ?? "" }

    /// The failure lists every error, one a line.
    package init(files: [(name: String, bytes: [UInt8])], takesSafestReading: Bool = false) throws(Failure) {
        self.files = files
        let problems = Problems(takesSafestReading: takesSafestReading)
        var expandedSize = 0
        var documents: [Node] = []
        for file in files {
            var reader = DocumentReader(bytes: file.bytes, file: file.name, expandedSize: expandedSize)
            do { documents.append(try reader.read()) } catch { problems.error(error.place, error.cause) }
            expandedSize = reader.expandedSize
        }
        if problems.errors.isEmpty {
            let tops = documents.map { Fields($0, of: .top, problems: problems) }
            decode(tops, problems: problems)
            let isSet = tops.contains { top in
                top.has("devices") || Section.top.settings.contains { top[$0]?.isNull == false }
            }
            if !isSet && problems.errors.isEmpty {
                problems.slip(
                    Place(file: source, line: 1, column: 1),
                    "the configuration sets nothing, as if its file was cut short; if that is meant, write buttons: {}")
            }
        }
        let errors = problems.errors
        guard errors.isEmpty else {
            throw Failure(errors.map(\.description).joined(separator: "\n"), status: .wrongCall)
        }
        misreadings = problems.warnings
    }

    private mutating func decode(_ files: [Fields], problems: Problems) {
        let devices = section("devices", of: files).map(RepeatedEntries.join)?.named(
            "device", holding: Section.device.settings, problems: problems)
        // Whoever comments out the last entry does not mean that every device is read.
        let hasDevices = files.contains { $0.has("devices") }
        configuration.devices = (devices ?? (hasDevices ? [] : nil))?.map { name, place, node in
            devicePlaces[name] = place
            deviceTexts[name] = node.flowText
            return DeviceDecoder.entry(named: name, node, problems: problems)
        }
        let scene = setter(of: "initial_scene", among: files)?.value("initial_scene") { try $0.name() }
        configuration.initialScene = scene ?? configuration.initialScene
        configuration.desktopUser = setter(of: "desktop_user", among: files)?.value("desktop_user") { try $0.name() }
        if let node = setter(of: "history", among: files)?["history"] {
            history = HistorySettings(node, problems: problems)
        }
        for list in files.compactMap({ $0["idle"] }) where !list.isNull {
            let nodes = list.items ?? [list]
            configuration.idle += nodes.map { Mappings.idle($0, problems: problems) }
            idlePlaces += nodes.map(\.place)
        }
        let defaults = section("defaults", of: files).map {
            Layer(Fields($0, of: .defaults, problems: problems))
        }
        inheritable = defaults?.fields.places(of: Section.defaults.settings) ?? []
        let buttons =
            section("buttons", of: files)?.named("button", holding: Section.button.settings, problems: problems) ?? []
        if let excess = buttons.dropFirst(LoadedConfiguration.buttonLimit).first {
            return problems.error(
                excess.place, "there are more buttons than the limit of \(LoadedConfiguration.buttonLimit)")
        }
        let groups = groups(in: files, problems: problems)
        let inputs = InputDecoder(entries: configuration.devices ?? [], problems: problems)
        let knowsControls =
            configuration.desktopUser != nil
            || buttons.contains { $0.value.pairs?.contains { $0.key.word == "control" } == true }
        let decoder = ButtonDecoder(
            inputs: inputs, defaults: defaults, groups: groups, knowsControls: knowsControls, problems: problems)
        for (name, place, node) in buttons {
            let (button, origins) = decoder.button(named: name, node, at: place)
            configuration.buttons.append(button)
            buttonOrigins[name] = origins
            inheritable += origins.inheritable
        }
        joinGroups(problems: problems)
        let used = configuration.buttons.compactMap(\.group)
        for (name, group) in groups where !used.contains(name) {
            // A misspelt name would silently leave its members without their queue or their limit.
            guard let place = group.fields.places(of: Section.group.settings).first?.place else { continue }
            let hint = problems.hint(for: name, among: used)
            let cause = "no button is in the group \(name.quoted)\(hint)"
            if hint.isEmpty { problems.warn(place, cause) } else { problems.error(place, cause) }
        }
        history?.findKeypads(among: configuration.buttons)
    }

    private func groups(in files: [Fields], problems: Problems) -> [String: (settings: GroupSettings, fields: Fields)] {
        let entries = section("groups", of: files)?.named("group", holding: Section.group.settings, problems: problems)
        return (entries ?? []).reduce(into: [:]) { groups, entry in
            let fields = Fields(entry.value, of: .group, problems: problems)
            groups[entry.name] = (fields.applying(Settings.group, to: GroupSettings()), fields)
        }
    }

    /// A group that differs from another only in letter case would take its button out of the interlock.
    private mutating func joinGroups(problems: Problems) {
        var spellings: [String: String] = [:]
        for (index, button) in configuration.buttons.enumerated() {
            guard let group = button.group, let place = buttonOrigins[button.name]?.own["group"] else { continue }
            let first = spellings[group.lowercased()] ?? group
            spellings[group.lowercased()] = first
            guard first != group else { continue }
            problems.slip(place, "the groups \(group.quoted) and \(first.quoted) differ only in letter case; write one")
            configuration.buttons[index].group = first
        }
    }

    /// The one file that may have this setting.
    private func setter(of name: String, among files: [Fields]) -> Fields? {
        let setters = files.filter { $0.has(name) }
        guard let first = setters.first, let place = first.place(of: name) else { return nil }
        for other in setters.dropFirst() { other.refuse([name], "is set twice; it is also at \(place)") }
        return first
    }

    /// The section's pairs from every file. What two files both set then shows as a repeat.
    private func section(_ name: String, of files: [Fields]) -> Node? {
        let parts = files.compactMap { $0[name] }.filter { !$0.isNull }
        guard let first = parts.first else { return nil }
        return parts.first { $0.pairs == nil }
            ?? Node(content: .mapping(parts.flatMap { $0.pairs ?? [] }), place: first.place)
    }
}
