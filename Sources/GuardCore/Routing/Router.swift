/// Says which button each of one device's inputs goes to.
struct Router {
    /// Whether regions apply to the device at all.
    let takesContacts: Bool
    private var keys: [Key: Button] = [:]
    private let regions: RegionIndex<Button>

    init(buttons: [Button], entry: DeviceEntry, kind: DeviceKind?) {
        let isScreen = kind == .touchscreen || kind == .pen || (entry.axes != nil && kind != .touchpad)
        var isNamedByRegion = false
        var rectangles: [(rectangle: Rectangle, value: Button)] = []
        for button in buttons {
            for input in button.settings.inputs where input.device == nil || input.device == entry.name {
                switch input.source {
                case .key(let key):
                    keys[key] = keys[key] ?? button
                case .region(let region):
                    guard isScreen || input.device != nil else { continue }
                    isNamedByRegion = true
                    if let rectangle = region.rectangle(on: entry.size) { rectangles.append((rectangle, button)) }
                }
            }
        }
        takesContacts = isScreen || (isNamedByRegion && kind == .touchpad)
        regions = RegionIndex(rectangles)
    }

    func button(for key: Key) -> Button? {
        takesContacts && key == .key(KeyCode.left) ? nil : keys[key]
    }

    func button(at point: Point) -> Button? { regions.first(holding: point) }
}
