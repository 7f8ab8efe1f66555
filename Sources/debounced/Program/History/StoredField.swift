import Formats
import GuardModel
import Host

/// A field of a stored event. SQLite takes these out of the JSON several times as fast as a decoder does.
struct StoredField: Sendable {
    /// Rows of other kinds are few, and are decoded whole.
    static let kinds: Set<String> = ["accepted", "rejected", "finished", "state"]

    /// They are all that `report` needs.
    static let summed: [StoredField] = [
        StoredField("action") { $0.action = $1.text }, StoredField("device") { $0.device = $1.text },
        StoredField("reason") { $0.reason = $1.text }, StoredField("gap_ms") { $0.gap = $1.interval },
        StoredField("outcome") { $0.outcome = $1.text }, StoredField("duration_ms") { $0.duration = $1.interval },
        StoredField("repeat") { $0.isRepeat = $1.flag }, StoredField("interrupted") { $0.interrupted = $1.flag },
        StoredField("key") { $0.key = $1.text }, StoredField("delivered") { $0.delivered = $1.flag },
    ]
    static let shown: [StoredField] =
        summed + [
            StoredField("of") { $0.of = $1.integer.map(UInt64.init(clamping:)) },
            StoredField("exit") { $0.exit = $1.integer.map(Int.init(clamping:)) },
            StoredField("count") { $0.count = $1.integer.map(Int.init(clamping:)) },
            StoredField("remaining_ms") { $0.remaining = $1.interval }, StoredField("blocker") { $0.blocker = $1.text },
            StoredField("state") { $0.state = $1.text }, StoredField("code") { $0.code = $1.text },
            StoredField("x") { $0.x = $1.number }, StoredField("y") { $0.y = $1.number },
            StoredField("instance") { $0.instance = $1.text },
            StoredField("ready", ofStates: true) { $0.ready = $1.flag },
            StoredField("reason", ofStates: true) { $0.reason = $1.text },
            StoredField("config") { $0.config = $1.text },
        ]

    /// It is SQL on the row `e`.
    let extraction: String
    let set: @Sendable (inout EventMessage, Database.Value) -> Void

    /// Half of all rows are states, so they are asked only for the few fields that they have.
    private init(
        _ name: String, ofStates: Bool = false, set: @escaping @Sendable (inout EventMessage, Database.Value) -> Void
    ) {
        extraction = "CASE WHEN e.event \(ofStates ? "=" : "!=") 'state' THEN json_extract(e.json, '$.\(name)') END"
        self.set = set
    }
}

extension Database.Value {
    fileprivate var number: Double? { integer.map { Double($0) } ?? text.flatMap { Double($0) } }
    fileprivate var interval: Interval? { number.flatMap { Interval(milliseconds: $0) } }
    fileprivate var flag: Bool? { integer.map { $0 != 0 } }
}
