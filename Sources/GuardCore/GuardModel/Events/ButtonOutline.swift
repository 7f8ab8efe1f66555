/// As much of a button as it takes to know it again after an edit, under its own name or another.
public struct ButtonOutline: Equatable, Sendable {
    public struct Action: Equatable, Sendable {
        public let name: String
        public let gesture: GestureKind
        public let isEnabled: Bool
        /// Whether it has `once`, `limit`, `ack` or `durable`, and so has most to lose in an edit.
        public let isRationed: Bool

        public init(name: String, gesture: GestureKind, isEnabled: Bool, isRationed: Bool) {
            self.name = name
            self.gesture = gesture
            self.isEnabled = isEnabled
            self.isRationed = isRationed
        }
    }

    public let name: String
    /// The text is only ever compared. It is nil once the button has left the configuration.
    public var inputs: String?
    public let scenes: [String]
    public let group: String?
    public let actions: [Action]

    public init(name: String, inputs: String?, scenes: [String], group: String?, actions: [Action]) {
        self.name = name
        self.inputs = inputs
        self.scenes = scenes
        self.group = group
        self.actions = actions
    }

    public init(_ button: ButtonSettings) {
        let inputs = Set(button.inputs.map { $0.source.spelling + "@" + ($0.device ?? "") })
        self.init(
            name: button.name, inputs: inputs.sorted().joined(separator: ";"), scenes: button.scenes?.sorted() ?? [],
            group: button.group,
            actions: button.actions.map {
                let isRationed = $0.once || $0.limit != nil || $0.isAwaited || $0.isDurable
                return Action(name: $0.name, gesture: $0.gesture, isEnabled: $0.isEnabled, isRationed: isRationed)
            })
    }
}

// These spellings are stored, so a later release must give the same.
extension Binding.Source {
    fileprivate var spelling: String {
        switch self {
        case .key, .chord: "keys " + keys.map { String($0.bits) }.joined(separator: "+")
        case .anyKey: "any"
        case .region(let region):
            "region " + [region.x, region.y, region.width, region.height].map { $0.spelling }.joined(separator: " ")
        case .anywhere: "anywhere"
        case .control(let pattern):
            "control "
                + [pattern.label, pattern.role, pattern.id].map { $0?.lowercased() ?? "*" }.joined(separator: "|")
        case .code(let glob): "code " + (glob ?? "*")
        }
    }
}

extension Region.Length {
    fileprivate var spelling: String {
        switch self {
        case .percent(let number): "\(number)%"
        case .pixels(let number): "\(number)px"
        }
    }
}
