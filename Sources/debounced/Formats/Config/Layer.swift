import GuardModel

/// The settings that can be inherited, as one action, one button or `defaults` writes them.
struct Layer {
    typealias Changes<Target> = [String: Setting<Target>.Change]

    let fields: Fields
    let button: Changes<ButtonSettings>
    let action: Changes<ActionSettings>
    let command: Changes<Command>

    init(_ fields: Fields) {
        self.fields = fields
        button = fields.changes(by: Settings.presses)
        action = fields.changes(by: Settings.guards + Settings.inherited)
        command = fields.changes(by: Settings.command)
    }
}

/// Looks settings up in layers, nearest first, and remembers where each was found.
struct Inheritance {
    private let layers: [Layer]
    private(set) var origins: [String: Place] = [:]

    init(_ layers: Layer?...) { self.layers = layers.compactMap { $0 } }

    /// Leaves a field as it is where none of the first `depth` layers has its setting.
    mutating func apply<Target>(
        _ names: [String], from changes: (Layer) -> Layer.Changes<Target>, to target: inout Target, depth: Int = .max
    ) {
        for name in names {
            guard let layer = layers.prefix(depth).first(where: { changes($0)[name] != nil }) else { continue }
            origins[name] = layer.fields.place(of: name)
            changes(layer)[name]?(&target)
        }
    }

    /// Gives a command its options.
    mutating func complete(_ command: inout Command?) {
        guard var whole = command else { return }
        apply(Settings.command.names(), from: \.command, to: &whole)
        command = whole
    }
}

extension Fields {
    /// It is for the `run` of a mapping that inherits nothing.
    func completeOwn(_ command: inout Command?) {
        if !has("run") { refuse(Settings.command.names(), "cannot apply without a command to run") }
        var options = Inheritance(Layer(self))
        options.complete(&command)
    }
}
