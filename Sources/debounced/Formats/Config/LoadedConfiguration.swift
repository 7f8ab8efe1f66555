import GuardModel
import Support

/// A configuration that has no errors, with what is known about where it came from.
package struct LoadedConfiguration {
    static let buttonLimit: Int = 4096

    package private(set) var configuration: Configuration = Configuration()
    package private(set) var buttonOrigins: [String: ButtonOrigins] = [:]
    package private(set) var devicePlaces: [String: Place] = [:]
    package private(set) var idlePlaces: [Place] = []
    /// The settings that are written for actions to take: those of `defaults`, and of buttons with `actions`.
    package private(set) var inheritable: [(name: String, place: Place)] = []
    /// Nil where it is off.
    package private(set) var history: HistorySettings? = HistorySettings()
    /// Warnings about how the files were written, which the decoded settings no longer show.
    package private(set) var misreadings: [Problem] = []
    package let files: [(name: String, bytes: [UInt8])]
    package let fingerprints: Fingerprints

    package var fileNames: [String] { files.map(\.name) }
    package var source: String { files.first?.name ?? "" }

    /// The failure lists every error, one a line.
    package init(files: [(name: String, bytes: [UInt8])]) throws(Failure) {
        self.files = files
        fingerprints = Fingerprints(of: files)
        let problems = Problems()
        var expandedSize = 0
        var documents: [Node] = []
        for file in files {
            var reader = DocumentReader(bytes: file.bytes, file: file.name, expandedSize: expandedSize)
            do { documents.append(try reader.read()) } catch { problems.error(error.place, error.cause) }
            expandedSize = reader.expandedSize
        }
        if problems.errors.isEmpty {
            let tops = documents.map { Fields($0, of: "the file", allowed: Vocabulary.top, problems: problems) }
            decode(tops, problems: problems)
        }
        let errors = problems.errors
        guard errors.isEmpty else {
            throw Failure(errors.map(\.description).joined(separator: "\n"), status: .wrongCall)
        }
        misreadings = problems.warnings
    }

    private mutating func decode(_ files: [Fields], problems: Problems) {
        let devices = section("devices", of: files)?.named("device", holding: Vocabulary.device, problems: problems)
        configuration.devices = devices?.map { name, place, node in
            devicePlaces[name] = place
            return DeviceDecoder.entry(named: name, node, problems: problems)
        }
        let scene = setter(of: "initial_scene", among: files)?.value("initial_scene") { try $0.name() }
        configuration.initialScene = scene ?? configuration.initialScene
        if let node = setter(of: "history", among: files)?["history"] {
            history = HistorySettings(node, problems: problems)
        }
        for list in files.compactMap({ $0["idle"] }) where !list.isNull {
            for node in list.items ?? [list] { decodeIdle(node, problems: problems) }
        }
        let defaults = section("defaults", of: files).map {
            Layer(Fields($0, of: "defaults", allowed: Vocabulary.defaults, problems: problems))
        }
        inheritable = defaults?.fields.places(of: Vocabulary.defaults) ?? []
        let buttons =
            section("buttons", of: files)?.named("button", holding: Vocabulary.button, problems: problems) ?? []
        if let excess = buttons.dropFirst(LoadedConfiguration.buttonLimit).first {
            return problems.error(
                excess.place, "there are more buttons than the limit of \(LoadedConfiguration.buttonLimit)")
        }
        let inputs = InputDecoder(entries: configuration.devices ?? [], problems: problems)
        let decoder = ButtonDecoder(inputs: inputs, defaults: defaults, problems: problems)
        for (name, place, node) in buttons {
            let (button, origins) = decoder.button(named: name, node, at: place)
            configuration.buttons.append(button)
            buttonOrigins[name] = origins
            inheritable += origins.inheritable
        }
    }

    /// The one file that may have this setting.
    private func setter(of name: String, among files: [Fields]) -> Fields? {
        let setters = files.filter { $0.has(name) }
        guard let first = setters.first, let place = first.place(of: name) else { return nil }
        for other in setters.dropFirst() { other.refuse([name], "is set twice; it is also at \(place)") }
        return first
    }

    private mutating func decodeIdle(_ node: Node, problems: Problems) {
        let fields = Fields(node, of: "idle", allowed: Vocabulary.idle, problems: problems)
        if node.text == nil && !fields.has("after") {
            problems.error(node.place, "idle needs after, as in {after: 60s, set_scene: home}")
        }
        var idle = IdleSettings(after: fields.value("after") { try $0.positiveDuration() } ?? .zero)
        idle.scenes = fields.value("scenes") { try $0.names() }
        idle.setScene = fields.value("set_scene") { try $0.name() }
        idle.run = fields.ownCommand()
        configuration.idle.append(idle)
        idlePlaces.append(node.place)
    }

    /// The section's pairs from every file. What two files both set then shows as a repeat.
    private func section(_ name: String, of files: [Fields]) -> Node? {
        let parts = files.compactMap { $0[name] }.filter { !$0.isNull }
        guard let first = parts.first else { return nil }
        return parts.first { $0.pairs == nil }
            ?? Node(content: .mapping(parts.flatMap { $0.pairs ?? [] }), place: first.place)
    }
}
