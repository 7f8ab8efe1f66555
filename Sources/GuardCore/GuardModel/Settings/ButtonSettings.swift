/// One of a button's inputs.
package struct Binding: Equatable, Sendable {
    package enum Source: Hashable, Sendable {
        case key(Key)
        /// Sorted.
        case chord([Key])
        case anyKey
        case region(Region)
        case anywhere

        /// Whether it takes contacts.
        package var isPlace: Bool { if case .region = self { true } else { self == .anywhere } }

        package var keys: [Key] {
            switch self {
            case .key(let key): [key]
            case .chord(let keys): keys
            case .anyKey, .region, .anywhere: []
            }
        }
    }

    package let source: Source
    /// The name of a device entry. Nil for every device.
    package let device: String?

    package init(_ source: Source, device: String? = nil) {
        self.source = source
        self.device = device
    }
}

package struct LED: Equatable, Sendable {
    package enum Target: Hashable, Sendable {
        case onDevice(UInt16)
        /// A name under `/sys/class/leds`.
        case system(String)
    }

    package enum When: String, CaseIterable, Sendable {
        case ready, busy, available
    }

    package let target: Target
    package let when: When

    package init(target: Target, when: When) { (self.target, self.when) = (target, when) }
}

package struct ButtonSettings: Equatable, Sendable {
    package static let defaultChatter: Interval = .milliseconds(30)

    package var name: String
    package var inputs: [Binding]
    package var actions: [ActionSettings]
    package var chatter: Interval = defaultChatter
    package var minPress: Interval = .zero
    /// The `within` of its tap actions.
    package var tapWindow: Interval = .milliseconds(400)
    package var group: String?
    /// Nil for every scene.
    package var scenes: Set<String>?
    package var led: LED?
    package var allowsTrigger: Bool = false
    package var consumes: Bool = false
    package var reveals: Bool = false

    package var takesAnyKey: Bool { inputs.contains { $0.source == .anyKey } }

    package init(name: String, inputs: [Binding], actions: [ActionSettings]) {
        self.name = name
        self.inputs = inputs
        self.actions = actions
    }

    package func exists(in scene: String) -> Bool { scenes?.contains(scene) ?? true }
}
