import GuardModel
import Support

/// Decodes a button's `key`, `region`, `control`, `code`, `device` and `inputs`.
struct InputDecoder {
    typealias Placed = (binding: Binding, place: Place)

    private let problems: Problems
    private let entries: [DeviceEntry]
    private let entriesByName: [String: DeviceEntry]
    /// One entry for each size that a region with no `device` may meet.
    private let screens: [DeviceEntry]
    private let filtersKeys: Bool

    init(entries: [DeviceEntry], problems: Problems) {
        self.problems = problems
        self.entries = entries
        entriesByName = Dictionary(entries.map { ($0.name, $0) }) { first, _ in first }
        filtersKeys = entries.contains { $0.access.filters && $0.conditions.kind != .touchscreen }
        var sizes: Set<[Int?]> = []
        screens = entries.filter { entry in
            let isScreen = entry.size != nil || entry.conditions.kind == .touchscreen || entry.conditions.kind == .pen
            return entry.access != .ignore && isScreen
                && sizes.insert([entry.size?.width, entry.size?.height]).inserted
        }
    }

    func inputs(of button: Fields, at place: Place) -> [Placed] {
        guard let list = button["inputs"] else { return input(button, at: place) }
        button.refuse(Section.input.settings, "cannot stand beside inputs; move it into the list")
        guard let items = list.items, !items.isEmpty else {
            problems.error(list.place, "inputs: expected a list, such as [{key: KEY_ENTER}, {key: BTN_LEFT}]")
            return []
        }
        return items.flatMap {
            input(Fields($0, of: .input, problems: problems), at: $0.place)
        }
    }

    /// Whether each screen that these inputs may come from has a `size`.
    func hasSize(forAll inputs: [Binding]) -> Bool {
        inputs.filter(\.source.isPlace).allSatisfy { input in
            guard let name = input.device else { return !screens.isEmpty && screens.allSatisfy { $0.size != nil } }
            return entriesByName[name].map { $0.size != nil } ?? true
        }
    }

    /// Whether a key may come from a filtered device.
    func mayBeFiltered(_ input: Binding) -> Bool {
        if let name = input.device { return entriesByName[name]?.access.filters == true }
        return filtersKeys
    }

    private func input(_ fields: Fields, at place: Place) -> [Placed] {
        let entry = fields.value("device", entry)
        let device = fields["device"]?.text
        if let controls = fields["control"] {
            fields.refuse(["key", "region", "code"], "cannot stand beside control; list both under inputs")
            if controls.items?.isEmpty == true { problems.error(controls.place, "control: the list is empty") }
            return (controls.items ?? [controls]).compactMap { node in
                problems.checking(node, pattern).map { (Binding(.control($0), device: device), node.place) }
            }
        }
        if let codes = fields["code"] {
            fields.refuse(["key", "region"], "cannot stand beside code; list both under inputs")
            if entry?.scanner == nil && (entry != nil || (device == nil && !entries.contains { $0.scanner != nil })) {
                fields.refuse(["code"], "needs a device that has scanner: true or keypad: true")
            }
            if codes.items?.isEmpty == true { problems.error(codes.place, "code: the list is empty") }
            return (codes.items ?? [codes]).compactMap { node in
                problems.checking(node) { try $0.string() }.map {
                    (Binding(.code(node.word == "any" ? nil : $0), device: device), node.place)
                }
            }
        }
        if let keys = fields["key"] {
            fields.refuse(["region"], "cannot stand beside key; list both under inputs")
            if keys.items?.isEmpty == true { problems.error(keys.place, "key: the list is empty") }
            return (keys.items ?? [keys]).flatMap { node in
                (problems.checking(node) { try bindings($0, device: device) } ?? []).map { ($0, node.place) }
            }
        }
        guard let node = fields["region"] else {
            if ["key", "region", "code", "control"].allSatisfy(fields.lacks) {
                problems.error(place, "a key or a region is needed here, or a control, or a scanner's code")
            }
            return []
        }
        if let kind = entry?.conditions.kind, kind == .keyboard || kind == .mouse {
            fields.refuse(["region"], "cannot apply: a \(kind) has no position")
        }
        if node.word == "anywhere" { return [(Binding(.anywhere, device: device), node.place)] }
        guard let region = region(node) else { return [] }
        if device == nil || entry != nil { check(region, on: entry.map { [$0] } ?? screens, at: node.place) }
        return [(Binding(.region(region), device: device), node.place)]
    }

    private func entry(_ node: Node) throws(Failure) -> DeviceEntry {
        let name = try node.name()
        if let entry = entriesByName[name] { return entry }
        throw Failure(
            "\(name.quoted) is not an entry under devices\(problems.hint(for: name, among: entries.map(\.name)))")
    }

    private func bindings(_ node: Node, device: String?) throws(Failure) -> [Binding] {
        guard let text = node.text else { throw Failure("key: expected a name, such as KEY_ENTER") }
        if node.word == "any" { return [Binding(.anyKey, device: device)] }
        return try Binding.all(parsing: text, device: device, problems: problems)
    }

    private func pattern(_ node: Node) throws(Failure) -> ControlPattern {
        guard node.pairs != nil else {
            guard let label = node.text, !label.trimmed.isEmpty else {
                throw Failure("control: expected a label, or {label, role, id}")
            }
            return ControlPattern(label: label)
        }
        guard node.pairs?.isEmpty == false else { throw Failure("control: needs a label, a role or an id") }
        return Fields(node, of: .control, problems: problems).applying(Settings.control, to: ControlPattern())
    }

    private func region(_ node: Node) -> Region? {
        guard node.pairs != nil else {
            problems.error(node.place, "region: expected {x, y, width, height} or anywhere")
            return nil
        }
        let fields = Fields(node, of: .region, problems: problems)
        for name in Section.region.settings where fields.lacks(name) {
            problems.error(node.place, "the region has no \(name)")
        }
        let lengths = Section.region.settings.compactMap { fields.value($0) { try $0.length() } }
        return lengths.count == 4 ? Region(x: lengths[0], y: lengths[1], width: lengths[2], height: lengths[3]) : nil
    }

    private func check(_ region: Region, on screens: [DeviceEntry], at place: Place) {
        for size in screens.isEmpty ? [nil] : screens.map(\.size) {
            guard let edges = region.edges(on: size) else {
                return problems.error(
                    place, "px needs the device's size, such as size: 1920x1080 in its entry; or use %")
            }
            if max(edges.right, edges.bottom) > 1 + 1e-12 {
                return problems.error(place, "the region reaches beyond the screen")
            }
            if edges.left == edges.right || edges.top == edges.bottom {
                return problems.error(place, "the region is empty: its width and height must be more than 0")
            }
        }
    }
}
