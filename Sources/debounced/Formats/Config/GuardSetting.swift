import GuardModel
import Support

/// A guard that an action sets, or takes from its button. This file is all that the program knows of each.
package struct GuardSetting: Sendable {
    typealias Change = (inout ActionSettings) -> Void

    /// In the order in which messages list them. Where two give one reason, `why` names the first that is set.
    package static let all: [GuardSetting] = [
        GuardSetting(
            "settle", gives: [.superseded], read: { try $0.duration() }, apply: { $0.settle = $1 },
            spell: { $0.settle > .zero ? $0.settle.text : nil }),
        cooldown,
        GuardSetting(
            "quiet", gives: [.quiet], read: { try $0.duration() }, apply: { $0.quiet = $1 }, spell: { $0.quiet.text }),
        GuardSetting(
            "limit", gives: [.limit], read: { try $0.limit() }, apply: { $0.limit = $1 },
            spell: { $0.limit.map { "\($0.count)" + ($0.window.map { "/" + $0.text } ?? "") } }),
        GuardSetting(
            "once", gives: [.once], fitsDefaults: false, read: { try $0.boolean() }, apply: { $0.once = $1 },
            spell: { $0.once ? "true" : nil }),
        whileBusy,
        GuardSetting(
            "ack", gives: [.noListener, .busy], fitsDefaults: false, read: { try $0.ack() }, apply: { $0.ack = $1 },
            spell: { $0.ack.map { if case .within(let limit) = $0 { limit.text } else { "forever" } } }),
        GuardSetting(
            "confirm", gives: [.unconfirmed], fitsDefaults: false, read: confirmation, apply: { $0.confirm = $1 },
            spell: { $0.confirm.map { "{after: \($0.after.text), within: \($0.within.text)}" } }),
        GuardSetting(
            "durable", gives: [.unsaved], fitsDefaults: false, read: { try $0.boolean() }, apply: { $0.isDurable = $1 },
            spell: { $0.isDurable ? "true" : nil }),
    ]

    // Whether these two are inherited depends on the others, so `ActionDecoder` takes them last.
    static let whileBusy: GuardSetting = GuardSetting(
        "while_busy", gives: [.superseded], read: { try $0.choice() as ActionSettings.WhileBusy },
        apply: { $0.whileBusy = $1 }, spell: { $0.whileBusy?.rawValue })
    static let cooldown: GuardSetting = GuardSetting(
        "cooldown", gives: [.cooldown], read: { try $0.duration() }, apply: { $0.cooldown = $1 },
        spell: { $0.cooldown.text })
    static let independent: [GuardSetting] = all.filter { ![whileBusy.name, cooldown.name].contains($0.name) }

    package let name: String
    package let reasons: [Reason]
    /// Its value for `why`. Nil where it is not to be named.
    package let spell: @Sendable (ActionSettings) -> String?
    /// Whether it may stand under `defaults`.
    let fitsDefaults: Bool
    let parse: @Sendable (Node) throws -> Change

    @Sendable private static func confirmation(_ node: Node) throws -> ActionSettings.Confirm? {
        var confirm = ActionSettings.Confirm()
        guard let pairs = node.pairs else {
            guard let isOn = try? node.boolean() else {
                throw Failure("expected true, or times such as {after: 700ms, within: 5s}")
            }
            return isOn ? confirm : nil
        }
        var unset = Vocabulary.confirm
        if let cause = zip(pairs, pairs.dropFirst()).compactMap(Slips.comma).first {
            throw Failure(cause)
        }
        for pair in pairs {
            guard let index = unset.firstIndex(of: pair.key.word ?? "") else {
                let name = pair.key.text ?? ""
                if name.contains(":") { throw Failure(Slips.missingSpace(in: name)) }
                throw Failure(
                    "it may hold after and within, once each, not \(name.quoted)\(Spelling.hint(for: name, among: unset))"
                )
            }
            if unset.remove(at: index) == "after" {
                confirm.after = try pair.value.duration()
            } else {
                confirm.within = try pair.value.positiveDuration()
            }
        }
        guard confirm.after < confirm.within else {
            throw Failure(
                "nothing could confirm: after (\(confirm.after.text)) must be less than within (\(confirm.within.text))"
            )
        }
        return confirm
    }

    private init<Value>(
        _ name: String, gives reasons: [Reason], fitsDefaults: Bool = true,
        read: @escaping @Sendable (Node) throws -> Value,
        apply: @escaping @Sendable (inout ActionSettings, Value) -> Void,
        spell: @escaping @Sendable (ActionSettings) -> String?
    ) {
        (self.name, self.reasons, self.fitsDefaults, self.spell) = (name, reasons, fitsDefaults, spell)
        parse = { node in
            let value = try read(node)
            return { apply(&$0, value) }
        }
    }
}

extension Block {
    /// What `why` says of it. `work` is that of the blocked action.
    package func words(for button: ButtonReport, work: [UInt64], scene: String) -> String {
        let (isTimed, seqs) = (remaining != nil, work.map { String($0) }.joined(separator: ", "))
        return switch reason {
        case .disabled:
            "\(button.enabledByRequest == nil ? "The configuration" : "A request") disabled it; debounced enable undoes that."
        case .locked:
            isTimed ? "A request locked it for a time." : "A connected client holds a lock; debounced unlock lifts it."
        case .once: "It has had its one use; debounced reset gives it another."
        case .noListener where !work.isEmpty:
            "It needs an app that subscribes with \"ack\": true, and its work (seq \(seqs)) has not finished."
        case .noListener: "It needs an app that subscribes with \"ack\": true, and none has."
        case .busy where work.isEmpty:
            "Its work goes on, a press waits for the disk, or the daemon is stopping or has no room for more."
        case .busy:
            "Its work (seq \(seqs)) has not finished; debounced reset cancels it."
        case .sibling where isTimed: "\(blocker ?? "") is in its group, and in its cooldown."
        case .sibling:
            "\(blocker ?? "") is in its group, and is busy or has used its once. debounced reset \(blocker ?? "") frees it, even if a reload has removed it."
        case .cooldown: "It was accepted, or came into the scene, a moment ago."
        case .quiet: "It waits for the presses to stop."
        case .limit: isTimed ? "It has used its limit for now." : "It has used its limit; debounced reset clears that."
        case .hidden: "It does not exist in the current scene, \(scene)."
        case .unsaved: "The stored state cannot be read, so nobody knows what it has used; see debounced status."
        case .chatter, .tooShort, .extraFinger, .asleep, .superseded, .cancelled, .unconfirmed, .notTogether,
            .reversed, .partial:
            ""
        }
    }
}
