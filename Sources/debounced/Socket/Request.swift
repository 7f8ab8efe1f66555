import GuardCore

struct RequestError: Error, Equatable {
    enum Code: String {
        case badRequest = "bad-request"
        case unknownOp = "unknown-op"
        case notFound = "not-found"
        case denied
        case tooLarge = "too-large"
        case badConfig = "bad-config"
    }

    let code: Code
    let message: String

    init(_ code: Code, _ message: String) { (self.code, self.message) = (code, message) }

    init(_ refusal: Refusal) {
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
        case .tooManyLocks:
            self.init(.tooLarge, "a client may hold no more than the limit of \(Limits.locksPerClient) locks")
        }
    }

    var json: JSON { JSON(["ok": false, "error": code.rawValue, "message": message]) }
}

struct Subscription: Equatable {
    /// Nil for all.
    var buttons: Set<String>?
    var events: Set<String>?
    var acknowledges: Bool = false
    var since: UInt64?
    var instance: String?

    /// Events that are about no button pass the `buttons` filter.
    func wants(_ event: Event) -> Bool {
        events?.contains(event.kind) != false && event.button.flatMap { buttons?.contains($0) } != false
    }
}

enum Request: Equatable {
    case subscribe(Subscription)
    case status(button: String?)
    case done(of: UInt64, succeeded: Bool, instance: String?)
    case setEnabled(Bool, Scope)
    case reset(Scope)
    case lock(Scope, for: Interval?)
    case unlock(Scope)
    case trigger(button: String, action: String?, force: Bool)
    case scene(String)
    case setAsleep(Bool, device: String?)
    case reload

    static let ops: [String] = [
        "subscribe", "status", "done", "enable", "disable", "reset", "lock", "unlock", "trigger", "scene", "sleep",
        "wake",
        "reload",
    ]

    /// The id is there for a bad request too, wherever the line was an object.
    static func parse(_ line: ArraySlice<UInt8>) -> (id: JSON?, request: Result<Request, RequestError>) {
        let json: JSON
        do {
            json = try JSONParser.parse(line)
        } catch {
            let code: RequestError.Code = error == .tooDeep ? .tooLarge : .badRequest
            return (nil, .failure(RequestError(code, "the request is not valid JSON: \(error.message)")))
        }
        return (json["id"], Result { () throws(RequestError) in try Request(RequestFields(json: json)) })
    }

    private init(_ fields: RequestFields) throws(RequestError) {
        guard fields.json.fields != nil else { throw RequestError(.badRequest, "a request is a JSON object") }
        let op = try fields.required("op", "text", \.string)
        switch op {
        case "subscribe": self = .subscribe(try fields.subscription())
        case "status": self = .status(button: try fields.text("button"))
        case "done":
            self = .done(
                of: try fields.required("of", "a seq", \.count), succeeded: try fields.flag("ok") ?? true,
                instance: try fields.text("instance"))
        case "enable", "disable": self = .setEnabled(op == "enable", try fields.scope(allowsAll: false))
        case "reset": self = .reset(try fields.scope(allowsAll: false))
        case "lock": self = .lock(try fields.scope(allowsAll: true), for: try fields.lockDuration())
        case "unlock": self = .unlock(try fields.scope(allowsAll: true))
        case "trigger":
            self = .trigger(
                button: try fields.required("button", "text", \.string), action: try fields.text("action"),
                force: try fields.flag("force") ?? false)
        case "scene": self = .scene(try fields.required("scene", "text", \.string))
        case "sleep", "wake": self = .setAsleep(op == "sleep", device: try fields.text("device"))
        case "reload": self = .reload
        default:
            throw RequestError(.unknownOp, "there is no op \(op.quoted)\(Spelling.hint(for: op, among: Request.ops))")
        }
    }
}

private struct RequestFields {
    let json: JSON

    func optional<Value>(_ name: String, _ kind: String, _ convert: (JSON) -> Value?) throws(RequestError) -> Value? {
        guard let field = json[name], field != .null else { return nil }
        guard let value = convert(field) else { throw RequestError(.badRequest, "\(name) must be \(kind)") }
        return value
    }

    func required<Value>(_ name: String, _ kind: String, _ convert: (JSON) -> Value?) throws(RequestError) -> Value {
        guard let value = try optional(name, kind, convert) else {
            throw RequestError(.badRequest, "\(name) is missing")
        }
        return value
    }

    func text(_ name: String) throws(RequestError) -> String? { try optional(name, "text", \.string) }
    func flag(_ name: String) throws(RequestError) -> Bool? { try optional(name, "true or false", \.bool) }

    func names(_ name: String) throws(RequestError) -> Set<String>? {
        try optional(name, "a list of names") { field in
            field.array.flatMap { items in items.allSatisfy { $0.string != nil } ? Set(items.compactMap(\.string)) : nil
            }
        }
    }

    func scope(allowsAll: Bool) throws(RequestError) -> Scope {
        let all: Scope? = try flag("all") == true ? .all : nil
        let scopes = [try text("button").map(Scope.button), try text("group").map(Scope.group), all].compactMap { $0 }
        guard let scope = scopes.first, scopes.count == 1, allowsAll || scope != .all else {
            throw RequestError(
                .badRequest, "give exactly one of \(allowsAll ? "button, group or all" : "button or group")")
        }
        return scope
    }

    func lockDuration() throws(RequestError) -> Interval? {
        try optional("for_ms", "a number above 0, up to the limit of 30 days") { field in
            field.interval.flatMap { $0 > .zero && $0 <= Limits.longestInterval ? $0 : nil }
        }
    }

    func subscription() throws(RequestError) -> Subscription {
        let subscription = Subscription(
            buttons: try names("buttons"), events: try names("events"), acknowledges: try flag("ack") ?? false,
            since: try optional("since", "a seq", \.count), instance: try text("instance"))
        if let unknown = subscription.events?.subtracting(Event.kinds).min() {
            throw RequestError(.badRequest, "\(unknown.quoted) is not \(alternatives(Event.kinds))")
        }
        if subscription.acknowledges && subscription.events?.contains("accepted") == false {
            throw RequestError(.badRequest, "a client that acknowledges must take accepted events")
        }
        return subscription
    }
}
