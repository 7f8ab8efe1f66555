import Formats
import GuardInput
import GuardModel
import Support

/// What `map` draws: for each screen and scene, the regions and the taps on them.
struct ScreenMap {
    enum Mark: CaseIterable {
        case accepted, rejected, unmapped
    }

    struct Tap {
        let x: Double
        let y: Double
        let mark: Mark
        let note: String
    }

    struct Panel {
        let device: String
        /// It is nil where the configuration has one scene.
        let scene: String?
        /// It is the width over the height.
        let shape: Double
        /// It is in file order.
        var regions: [(button: String, rectangle: Rectangle)] = []
        var anywhere: String?
        var taps: [Tap] = []
    }

    /// More would only hide each other.
    static let tapLimit: Int = 5000
    private static let panelLimit: Int = 64
    /// No button can have this name.
    private static let catchAll: String = ""

    private(set) var panels: [Panel] = []
    private(set) var counts: [Mark: Int] = [:]
    var scene: String
    /// A `release` is the end of a tap that has been drawn already.
    private let releases: Set<[String?]>

    /// The configuration with a last button for the touches that no other takes, so that those can be drawn too.
    static func catchingAll(_ configuration: Configuration) -> Configuration {
        var action = ActionSettings(name: catchAll)
        action.cooldown = .zero
        var catching = configuration
        catching.buttons.append(ButtonSettings(name: catchAll, inputs: [Binding(.anywhere)], actions: [action]))
        return catching
    }

    /// `screens` are the devices that taps will come from.
    init(_ configuration: Configuration, screens: [(entry: DeviceEntry, description: DeviceDescription?)]) {
        scene = configuration.initialScene
        releases = Set(
            configuration.buttons.flatMap { button in
                button.actions.filter { $0.gesture == .release }.map { [button.name, $0.name] }
            })
        let named = Set(configuration.buttons.flatMap(\.inputs).filter(\.source.isPlace).compactMap(\.device))
        let configured = (configuration.devices ?? []).filter { entry in
            named.contains(entry.name) || entry.size != nil || [.touchscreen, .pen].contains(entry.conditions.kind)
        }
        var seen: Set<String> = []
        var all = (screens + configured.map { ($0, nil) }).filter {
            $0.entry.access != .ignore && seen.insert($0.entry.name).inserted
        }
        if all.isEmpty { all = [(DeviceEntry(name: "Any touchscreen"), nil)] }
        let scenes = [scene] + configuration.scenes.subtracting([scene]).sorted()
        for (entry, description) in all {
            for name in scenes where panels.count < ScreenMap.panelLimit {
                var panel = Panel(
                    device: entry.name, scene: scenes.count > 1 ? name : nil, shape: ScreenMap.shape(entry, description)
                )
                for button in configuration.buttons where button.exists(in: name) {
                    for input in button.inputs where input.device ?? entry.name == entry.name {
                        if input.source == .anywhere { panel.anywhere = panel.anywhere ?? button.name }
                        if case .region(let region) = input.source, let rectangle = region.rectangle(on: entry.size) {
                            panel.regions.append((button.name, rectangle))
                        }
                    }
                }
                panels.append(panel)
            }
        }
    }

    /// Takes any event, and keeps the taps.
    mutating func add(_ event: Event) {
        if case .scene(let name) = event.body { scene = name }
        guard let verdict = event.verdict, let position = verdict.point?.publishedFractions, !verdict.isRepeat else {
            return
        }
        addTap(
            at: position, on: verdict.device, button: verdict.button, action: verdict.action,
            reason: verdict.block?.reason.rawValue)
    }

    /// With no reason, it was accepted.
    mutating func addTap(
        at position: (x: Double, y: Double), on device: String?, button: String, action: String?, reason: String?
    ) {
        guard !releases.contains([button, action]), button != ScreenMap.catchAll || reason == nil,
            let index = panels.firstIndex(where: { $0.device == device && $0.scene ?? scene == scene })
        else { return }
        let mark: Mark = button == ScreenMap.catchAll ? .unmapped : reason == nil ? .accepted : .rejected
        counts[mark, default: 0] += 1
        guard counts.values.reduce(0, +) <= ScreenMap.tapLimit else { return }
        let note = mark == .unmapped ? "no button" : "\(button): \(reason ?? "accepted")"
        panels[index].taps.append(Tap(x: position.x, y: position.y, mark: mark, note: note))
    }

    /// From `size`; else from the axes, unless they are square, which says nothing.
    private static func shape(_ entry: DeviceEntry, _ description: DeviceDescription?) -> Double {
        var shape = 1.6
        let sides = [AxisCode.x, AxisCode.y].compactMap { description?.axes[$0] }.map {
            Double($0.maximum) - Double($0.minimum) + 1
        }
        if sides.count == 2 && sides[0] != sides[1] && sides[1] > 0 { shape = sides[0] / sides[1] }
        let matrix = (entry.calibration ?? description?.calibration ?? .identity).numbers
        if abs(matrix[1]) > abs(matrix[0]) && shape > 0 { shape = 1 / shape }
        if let size = entry.size { shape = Double(size.width) / Double(size.height) }
        return min(max(shape, 0.25), 4)
    }
}
