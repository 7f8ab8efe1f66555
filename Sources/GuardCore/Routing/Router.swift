struct Route {
    let button: Button
    /// The button took the input through `any` or `anywhere`.
    var isWildcard: Bool = false
    /// Empty for a single key.
    var chord: [Key] = []
}

/// Says which button each of one device's inputs goes to.
final class Router {
    /// Whether regions apply to the device at all.
    let takesContacts: Bool
    /// By code, since hashing would be a large part of a press.
    private var keys: [Button?] = Array(repeating: nil, count: Int(KeyCode.last) + 1)
    /// Switches, axes and wheels.
    private var others: [Key: Button] = [:]
    private let chords: Chords
    private var anyKey: Button?
    private var anywhere: Button?
    private let regions: RegionIndex<Button>

    init(buttons: [Button], entry: DeviceEntry, kind: DeviceKind?) {
        let isScreen = kind == .touchscreen || kind == .pen || (entry.axes != nil && kind != .touchpad)
        var rectangles: [(rectangle: Rectangle, value: Button)] = []
        var chords: [(keys: [Key], button: Button)] = []
        for button in buttons where button.isInScene {
            for input in button.settings.inputs where input.device == nil || input.device == entry.name {
                let takesContacts = isScreen || (kind == .touchpad && input.device != nil)
                switch input.source {
                case .key(.key(let code)) where code <= KeyCode.last: keys[Int(code)] = keys[Int(code)] ?? button
                case .key(let key): others[key] = others[key] ?? button
                case .chord(let keys): chords.append((keys, button))
                case .anyKey: anyKey = anyKey ?? button
                case .anywhere: if takesContacts { anywhere = anywhere ?? button }
                case .region(let region):
                    if takesContacts, let area = region.rectangle(on: entry.size) { rectangles.append((area, button)) }
                }
            }
        }
        let takesContacts = isScreen || anywhere != nil || !rectangles.isEmpty
        self.takesContacts = takesContacts
        self.chords = Chords(chords.filter { !takesContacts || !$0.keys.contains(.key(KeyCode.left)) })
        regions = RegionIndex(rectangles)
    }

    func route(for key: Key, held: [Key]) -> Route? {
        if takesContacts && key == .key(KeyCode.left) { return nil }
        if let route = chords.route(completedBy: key, held: held) { return route }
        guard case .key(let code) = key else { return others[key].map { Route(button: $0) } }
        return route(forKey: code)
    }

    /// Chords aside.
    func route(forKey code: UInt16) -> Route? {
        guard code <= KeyCode.last else { return nil }
        if let button = keys[Int(code)] { return Route(button: button) }
        guard !KeyCode.describesContact(code) else { return nil }
        return anyKey.map { Route(button: $0, isWildcard: true) }
    }

    func route(at point: Point) -> Route? {
        regions.first(holding: point).map { Route(button: $0) } ?? anywhere.map { Route(button: $0, isWildcard: true) }
    }
}
