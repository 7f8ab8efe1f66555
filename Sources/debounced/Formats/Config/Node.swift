/// A YAML value and where it was written.
struct Node {
    struct Pair {
        let key: Node
        let value: Node
    }

    enum Content {
        case null
        case scalar(String)
        case sequence([Node])
        case mapping([Pair])
    }

    let content: Content
    let place: Place

    var text: String? { if case .scalar(let text) = content { text } else { nil } }
    var items: [Node]? { if case .sequence(let items) = content { items } else { nil } }
    var pairs: [Pair]? { if case .mapping(let pairs) = content { pairs } else { nil } }
    var isNull: Bool { if case .null = content { true } else { false } }
}
