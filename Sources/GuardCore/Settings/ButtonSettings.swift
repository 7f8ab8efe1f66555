/// One of a button's inputs.
package struct Binding: Equatable, Sendable {
    package enum Source: Equatable, Sendable {
        case key(Key)
        case anyKey
        case region(Region)
        case anywhere
    }

    package let source: Source
    /// The name of a device entry. Nil for every device.
    package let device: String?

    package init(_ source: Source, device: String? = nil) {
        self.source = source
        self.device = device
    }
}

package struct ButtonSettings: Equatable, Sendable {
    package static let defaultChatter: Interval = .milliseconds(30)

    package var name: String
    package var inputs: [Binding]
    package var actions: [ActionSettings]
    package var chatter: Interval = defaultChatter
    package var minPress: Interval = .zero
    package var group: String?
    package var allowsTrigger: Bool = false
    package var consumes: Bool = false
    package var reveals: Bool = false

    package var takesAnyKey: Bool { inputs.contains { $0.source == .anyKey } }

    package init(name: String, inputs: [Binding], actions: [ActionSettings]) {
        self.name = name
        self.inputs = inputs
        self.actions = actions
    }
}
