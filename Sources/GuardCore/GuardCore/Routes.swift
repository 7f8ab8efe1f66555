import Glibc
import GuardInput
import GuardModel
import GuardRules

/// Says which button each of one device's inputs goes to, in the current scene.
final class Routes {
    /// Whether regions apply to the device at all, as of the last `refresh`.
    private(set) var takesContacts: Bool = false
    /// The longest `chatter` of the buttons that have `together`. It is nil without any.
    private(set) var togetherChatter: Interval?
    private let buttons: Buttons
    private let placements: Placements
    private let entry: DeviceEntry
    private let kind: DeviceKind?
    private var layout: UInt64 = 0
    /// By code, since hashing would be a large part of a press.
    private var keys: Buffer<ButtonID?> = Buffer(repeatElement(nil, count: Int(KeyCode.last) + 1))
    /// Switches, axes and wheels.
    private var others: [Key: ButtonID] = [:]
    private var chords: Chords = Chords([])
    private var holdChords: Chords = Chords([])
    /// By key, the `exact` buttons that come before its plain one, each with the place of its input.
    private var exact: [Key: [(button: ButtonID, input: Int)]] = [:]
    private var hasExact: Bool = false
    private var globs: [(glob: String, button: ButtonID)] = []
    private var anyCode: ButtonID?
    private var anyKey: ButtonID?
    private var anywhere: ButtonID?
    private var controls: [(pattern: ControlPattern, button: ButtonID)] = []
    private var regions: RegionIndex<ButtonID>?

    init(buttons: Buttons, placements: Placements, entry: DeviceEntry, kind: DeviceKind?) {
        self.buttons = buttons
        self.placements = placements
        self.entry = entry
        self.kind = kind
        rebuild()
    }

    /// Whether it matters which control a touch is on.
    var wantsControls: Bool { kind != .touchpad && (anywhere != nil || !controls.isEmpty) }
    var hasHoldChords: Bool { !holdChords.isEmpty }

    /// To be called before a lookup, since a scene or a reload may have changed the buttons.
    func refresh() {
        if layout != buttons.layout { rebuild() }
    }

    /// `down` holds the keys that are down, and the key itself.
    func route(for key: Key, among down: UnsafeBufferPointer<Key>, inChords: Bool) -> Route? {
        if takesContacts && key == .key(KeyCode.left) { return nil }
        if (down.count > 1 && !chords.isEmpty) || hasExact,
            let route = chordOrExactRoute(for: key, among: down, inChords: inChords)
        {
            return route
        }
        guard case .key(let code) = key else { return others[key].map { Route(to: $0) } }
        guard code <= KeyCode.last else { return nil }
        if let button = keys[Int(code)] { return Route(to: button) }
        return KeyCode.describesContact(code) && kind != .gamepad ? nil : anyKey.map { Route(to: $0, isWildcard: true) }
    }

    /// A chord that only holds is pressed beside whatever else its last key presses.
    func holdRoute(for key: Key, among down: UnsafeBufferPointer<Key>) -> Route? {
        holdChords.route(completedBy: key, among: down) { takes($0.button, input: Int($0.chord ?? 0), among: down) }
    }

    func route(at point: Point) -> Route? {
        regions?.first(holding: point).map { Route(to: $0) } ?? anywhere.map { Route(to: $0, isWildcard: true) }
    }

    func route(on control: Control) -> Route? {
        controls.first { control.matches.contains($0.pattern) }.map { Route(to: $0.button) }
    }

    func takesControls(of button: ButtonID) -> Bool { controls.contains { $0.button == button } }

    func route(forCode text: String) -> Route? {
        (globs.first { fnmatch($0.glob, text, 0) == 0 }?.button ?? anyCode).map { Route(to: $0, isWildcard: true) }
    }

    @inline(never)
    private func chordOrExactRoute(for key: Key, among down: UnsafeBufferPointer<Key>, inChords: Bool) -> Route? {
        if inChords,
            let chord = chords.route(
                completedBy: key, among: down, takes: { takes($0.button, input: Int($0.chord ?? 0), among: down) })
        {
            return chord
        }
        return exact[key]?.first { takes($0.button, input: $0.input, among: down) }.map { Route(to: $0.button) }
    }

    private func takes(_ button: ButtonID, input: Int, among down: UnsafeBufferPointer<Key>) -> Bool {
        guard buttons[button].settings.isExact else { return true }
        let named = buttons[button].settings.inputs[input]
        return down.allSatisfy { other in
            guard case .key(let code) = other, KeyCode.isModifier(code) else { return true }
            return named.source.keys.contains(other) || named.twins.contains(other)
        }
    }

    private func isTaken(_ key: Key) -> Bool {
        if case .key(let code) = key, code <= KeyCode.last { keys[Int(code)] != nil } else { others[key] != nil }
    }

    @inline(never)
    private func rebuild() {
        layout = buttons.layout
        for code in keys.indices { keys[code] = nil }
        others = [:]
        anyKey = nil
        anywhere = nil
        exact = [:]
        globs = []
        controls = []
        anyCode = nil
        togetherChatter = nil
        let isScreen = kind == .touchscreen || kind == .pen || (entry.axes != nil && kind != .touchpad)
        var rectangles: [(rectangle: Rectangle, value: ButtonID)] = []
        var hasRegions = false
        var chords: [(keys: [Key], route: Route)] = []
        for button in buttons.all where buttons[button].isInScene {
            for (index, input) in buttons[button].settings.inputs.enumerated()
            where input.device ?? entry.name == entry.name {
                let takesContacts = isScreen || (kind == .touchpad && input.device != nil)
                if buttons[button].settings.together > .zero {
                    togetherChatter = max(togetherChatter ?? .zero, buttons[button].settings.chatter)
                }
                switch input.source {
                case .code(let glob?): globs.append((glob, button))
                case .code(nil): anyCode = anyCode ?? button
                case .key(let key) where buttons[button].settings.isExact:
                    if !isTaken(key) { exact[key, default: []].append((button, index)) }
                case .key(.key(let code)) where code <= KeyCode.last: keys[Int(code)] = keys[Int(code)] ?? button
                case .key(let key): others[key] = others[key] ?? button
                case .chord(let keys): chords.append((keys, Route(to: button, chord: Int32(index))))
                case .anyKey: anyKey = anyKey ?? button
                case .anywhere: if takesContacts { anywhere = anywhere ?? button }
                case .control(let pattern): if isScreen { controls.append((pattern, button)) }
                case .region(let region):
                    hasRegions = hasRegions || takesContacts
                    if takesContacts, let area = rectangle(of: button, configured: region) {
                        rectangles.append((area, button))
                    }
                }
            }
        }
        hasExact = !exact.isEmpty
        takesContacts = isScreen || anywhere != nil || hasRegions
        chords.removeAll { takesContacts && $0.keys.contains(.key(KeyCode.left)) }
        self.chords = Chords(chords.filter { !buttons[$0.route.button].onlyHolds })
        holdChords = Chords(chords.filter { buttons[$0.route.button].onlyHolds })
        regions = rectangles.isEmpty ? nil : RegionIndex(rectangles)
    }

    private func rectangle(of button: ButtonID, configured region: Region) -> Rectangle? {
        switch placements.placement(of: button) {
        case .at(let rectangle): rectangle
        case .hidden: nil
        case nil: region.rectangle(on: entry.size)
        }
    }
}
