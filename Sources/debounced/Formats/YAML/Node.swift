/// A YAML value and where it was written.
struct Node {
    struct Pair {
        let key: Node
        let value: Node

        /// A word between braces that has no colon, as `5s` in `{cooldown: 0,5s}`.
        var isLoneWord: Bool { value.isNull && key.unquoted?.meetsColon == false }
    }

    enum Content {
        case null
        case scalar(String)
        case sequence([Node])
        case mapping([Pair])
    }

    /// What stands around a scalar without quotes, which is where YAML may have ended it too soon.
    struct Unquoted {
        let end: Place
        /// It is followed by ` #` and, with no space, more text.
        let meetsHash: Bool
        let meetsColon: Bool
    }

    let content: Content
    let place: Place
    var unquoted: Unquoted?

    var text: String? { if case .scalar(let text) = content { text } else { nil } }
    var items: [Node]? { if case .sequence(let items) = content { items } else { nil } }
    var pairs: [Pair]? { if case .mapping(let pairs) = content { pairs } else { nil } }
    var isNull: Bool { if case .null = content { true } else { false } }

    /// Whether nothing but one character, a comma, stands between two scalars without quotes.
    func touches(_ next: Node) -> Bool {
        guard let end = unquoted?.end, next.unquoted != nil else { return false }
        return next.place.line == end.line && next.place.column == end.column + 1
    }
}
