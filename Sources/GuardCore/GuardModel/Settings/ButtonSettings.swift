/// One of a button's inputs.
public struct Binding: Equatable, Sendable {
    public enum Source: Hashable, Sendable {
        case key(Key)
        /// They are sorted.
        case chord([Key])
        case anyKey
        case region(Region)
        case anywhere
        case control(ControlPattern)
        /// What a scanner spells, by a glob. `any` is nil.
        case code(String?)

        public var isCode: Bool { if case .code = self { true } else { false } }

        /// Whether it takes contacts.
        public var isPlace: Bool { isRectangle || self == .anywhere || control != nil }
        public var isRectangle: Bool { if case .region = self { true } else { false } }
        public var control: ControlPattern? { if case .control(let pattern) = self { pattern } else { nil } }

        public var keys: [Key] {
            switch self {
            case .key(let key): [key]
            case .chord(let keys): keys
            case .anyKey, .region, .anywhere, .control, .code: []
            }
        }
    }

    public let source: Source
    /// The name of a device entry. It is nil for every device.
    public let device: String?
    /// The modifiers that a word such as `Ctrl` names besides, on the other side.
    public var twins: [Key] = []

    public init(_ source: Source, device: String? = nil) {
        self.source = source
        self.device = device
    }
}

public struct LED: Equatable, Sendable {
    public enum Target: Hashable, Sendable {
        case onDevice(UInt16)
        /// A name under `/sys/class/leds`.
        case system(String)
    }

    public enum When: String, CaseIterable, Sendable {
        case ready, busy, available, armed
    }

    public var target: Target
    public var when: When

    public init(target: Target, when: When = .available) {
        self.target = target
        self.when = when
    }
}

public struct ButtonSettings: Equatable, Sendable {
    public static let defaultChatter: Interval = .milliseconds(30)

    public var name: String
    public var inputs: [Binding]
    public var actions: [ActionSettings]
    public var chatter: Interval = defaultChatter
    public var minPress: Interval = .zero
    public var maxPress: Interval = .zero
    /// It is nil for its device's.
    public var radius: Radius?
    public var entryWait: Interval?
    /// The `within` of its tap actions.
    public var tapWindow: Interval = .milliseconds(400)
    public var group: String?
    /// Under `queue` and `restart`, the members' work shares one line.
    public var groupWhileBusy: GroupSettings.WhileBusy = .reject
    /// It is nil for every scene.
    public var scenes: Set<String>?
    public var led: LED?
    public var allowsTrigger: Bool = false
    /// It is false for `allow_trigger: guarded`.
    public var allowsForce: Bool = true
    public var together: Interval = .zero
    public var isExact: Bool = false
    public var consumes: Bool = false
    public var reveals: Bool = false
    public var isMovable: Bool = false

    public var controls: [ControlPattern] { inputs.compactMap { $0.source.control } }
    public var takesAnyKey: Bool { inputs.contains { $0.source == .anyKey } }

    public init(name: String, inputs: [Binding], actions: [ActionSettings]) {
        self.name = name
        self.inputs = inputs
        self.actions = actions
    }

    public func entryWait(of action: ActionSettings) -> Interval {
        let isTapped = action.whileBusy != nil && inputs.contains { $0.source.isPlace }
        return entryWait
            ?? max(min(action.cooldown, ActionSettings.defaultCooldown), isTapped ? ActionSettings.mashPause : .zero)
    }

    public func exists(in scene: String) -> Bool { scenes?.contains(scene) ?? true }
}
