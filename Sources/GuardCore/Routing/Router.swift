struct Route {
    let button: Button
    /// The button took the input through `any` or `anywhere`.
    var isWildcard: Bool = false
}

/// Says which button each of one device's inputs goes to.
struct Router {
    /// Whether regions apply to the device at all.
    let takesContacts: Bool
    private var keys: [Key: Button] = [:]
    private var anyKey: Button?
    private var anywhere: Button?
    private let regions: RegionIndex<Button>

    init(buttons: [Button], entry: DeviceEntry, kind: DeviceKind?) {
        let isScreen = kind == .touchscreen || kind == .pen || (entry.axes != nil && kind != .touchpad)
        var rectangles: [(rectangle: Rectangle, value: Button)] = []
        for button in buttons {
            for input in button.settings.inputs where input.device == nil || input.device == entry.name {
                let takesContacts = isScreen || (kind == .touchpad && input.device != nil)
                switch input.source {
                case .key(let key): keys[key] = keys[key] ?? button
                case .anyKey: anyKey = anyKey ?? button
                case .anywhere: if takesContacts { anywhere = anywhere ?? button }
                case .region(let region):
                    if takesContacts, let area = region.rectangle(on: entry.size) { rectangles.append((area, button)) }
                }
            }
        }
        takesContacts = isScreen || anywhere != nil || !rectangles.isEmpty
        regions = RegionIndex(rectangles)
    }

    func route(for key: Key) -> Route? {
        if takesContacts && key == .key(KeyCode.left) { return nil }
        if let button = keys[key] { return Route(button: button) }
        guard case .key(let code) = key, !KeyCode.describesContact(code) else { return nil }
        return anyKey.map { Route(button: $0, isWildcard: true) }
    }

    func route(at point: Point) -> Route? {
        regions.first(holding: point).map { Route(button: $0) } ?? anywhere.map { Route(button: $0, isWildcard: true) }
    }
}
