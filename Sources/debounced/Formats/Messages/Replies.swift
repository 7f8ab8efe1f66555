import GuardModel
import Support

/// The daemon's answer to a request. Its body is nil where `ok` says everything.
package typealias Reply = Result<(any Encodable)?, RequestError>

extension Reply {
    package var refusal: RequestError? { if case .failure(let error) = self { error } else { nil } }

    /// `id` is the request's.
    package func line(id: JSON?) -> [UInt8] {
        let head = ReplyHead(ok: refusal == nil, error: refusal?.code.rawValue, message: refusal?.message, id: id)
        return Joined(head, try? get()).jsonLine
    }

    /// The request holds for now, but a restart would undo it.
    package var unsaved: Reply { map { Joined($0, ReplyHead(saved: false)) } }
}

/// What any reply may hold. It also tells a reply from an event.
package struct ReplyHead: Codable {
    package var ok: Bool?
    package var error: String?
    package var message: String?
    package var saved: Bool?
    package var event: String?
    var id: JSON?
}

package struct RequestError: Error, Equatable {
    package enum Code: String, Sendable {
        case badRequest = "bad-request"
        case unknownOp = "unknown-op"
        case notFound = "not-found"
        case denied
        case tooLarge = "too-large"
        case badConfig = "bad-config"
    }

    package let code: Code
    package let message: String

    package init(_ code: Code, _ message: String) {
        self.code = code
        self.message = message
    }

    package init(_ refusal: Refusal) {
        switch refusal {
        case .unknownButton(let name): self.init(.notFound, "there is no button \(name.quoted)")
        case .unknownGroup(let name): self.init(.notFound, "there is no group \(name.quoted)")
        case .unknownScene(let name): self.init(.notFound, "there is no scene \(name.quoted)")
        case .unknownAction(let name, let button): self.init(.notFound, "\(button.quoted) has no action \(name.quoted)")
        case .triggerNotAllowed(let button):
            self.init(
                .denied, "only root and the daemon's user may trigger \(button.quoted), which has no allow_trigger")
        case .nothingWakes(let device):
            self.init(.notFound, "no device entry\(device.map { " named " + $0.quoted } ?? "") has a wake setting")
        case .forceNotAllowed(let button):
            self.init(
                .denied, "only root and the daemon's user may force \(button.quoted), which has allow_trigger: guarded")
        case .notMovable(let button):
            self.init(.denied, "\(button.quoted) cannot be placed, since it has no movable: true")
        case .tooManyLocks:
            self.init(.tooLarge, "a client may hold no more than the limit of \(Limits.locksPerClient) locks")
        }
    }
}

public struct SubscribeReply: Codable {
    private var `protocol`: Int = 1
    public let instance: String
    public let seq: UInt64
    /// It counts the events that are no longer kept, and is nil where none were asked for.
    public let missed: UInt64?
    public let scene: String
    /// Each has the fields of a `state` event.
    public let buttons: [EventMessage]
    /// These acceptances await `done`. Only a client that acknowledges gets them.
    public var unfinished: [EventMessage]?

    package init(instance: String, seq: UInt64, missed: UInt64?, scene: String, buttons: [ButtonStatus]) {
        self.instance = instance
        self.seq = seq
        self.missed = missed
        self.scene = scene
        self.buttons = buttons.map {
            EventMessage(
                button: $0.name, reason: $0.announcedReason?.rawValue, ready: $0.announcedReason == nil,
                armed: $0.isArmed)
        }
    }
}

package struct ReloadReply: Codable {
    /// A client's queue must hold the reply.
    private static let limit: Int = 200

    package let warnings: [String]?

    package init(_ all: [String]) {
        let rest = all.count > ReloadReply.limit ? ["warning: debounced check lists more"] : []
        warnings = all.isEmpty ? nil : all.prefix(ReloadReply.limit) + rest
    }
}

/// The fields of the event stand beside this one.
package struct TriggerReply: Codable {
    package enum Outcome: String, Codable {
        case accepted, rejected, waiting
    }

    package let verdict: Outcome

    package static func reply(_ event: Event?) -> Reply {
        var fields = event.map { EventMessage($0, at: nil) }
        fields?.kind = nil
        fields?.sinceStart = nil
        let outcome: Outcome = event?.verdict.map { $0.block == nil ? .accepted : .rejected } ?? .waiting
        return .success(Joined(TriggerReply(verdict: outcome), fields))
    }
}
