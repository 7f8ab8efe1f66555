import GuardModel
import Support

public enum Request: Equatable, Codable, Sendable {
    case subscribe(Subscription)
    case status(button: String?)
    case done(of: UInt64, succeeded: Bool, instance: String?)
    /// Nil is `as_configured`.
    case setEnabled(Bool?, Scope)
    case reset(Scope)
    case lock(Scope, for: Interval?)
    case unlock(Scope)
    case trigger(button: String, action: String?, force: Bool)
    case scene(String)
    case setAsleep(Bool, device: String?)
    case place(button: String, Placement)
    case reload
    /// It asks for the raw frames of the grabbed devices.
    case probe(isLearning: Bool)

    private enum Operation: String, CaseIterable {
        case subscribe, status, done, enable, disable, reset, lock, unlock, trigger, scene, sleep, wake, place, reload
        case probe
    }

    /// These are the fields of all requests.
    fileprivate enum Field: String, CodingKey {
        case op, id, button, group, all, action, force, of, ok, instance, region, scene, device
        case buttons, events, ack, since, learning
        case asConfigured = "as_configured"
        case duration = "for_ms"
    }

    private static let nestingLimit: Int = 32

    /// Whether it lasts for as long as its connection does.
    package var keepsConnection: Bool {
        switch self {
        case .subscribe, .place, .probe, .lock(_, for: nil): true
        default: false
        }
    }

    package var changesSomething: Bool {
        switch self {
        case .subscribe, .status: false
        default: true
        }
    }

    /// The id is there for a bad request too, wherever the line was an object.
    package static func parse(_ line: ArraySlice<UInt8>) -> (id: JSON?, request: Result<Request, RequestError>) {
        guard !isTooDeep(line) else {
            return (
                nil, .failure(RequestError(.tooLarge, "the request is nested deeper than the limit of \(nestingLimit)"))
            )
        }
        guard let envelope = try? Envelope(json: line) else {
            return (nil, .failure(RequestError(.badRequest, "the request is not valid JSON, or is no object")))
        }
        return (envelope.id, envelope.request)
    }

    private static func isTooDeep(_ line: ArraySlice<UInt8>) -> Bool {
        var depth = 0
        var isInText = false
        var bytes = line.lazy.map(Unicode.Scalar.init).makeIterator()
        while depth <= nestingLimit, let byte = bytes.next() {
            if byte == "\\" { _ = bytes.next() }
            if byte == "\"" { isInText.toggle() }
            if !isInText { depth += byte == "[" || byte == "{" ? 1 : byte == "]" || byte == "}" ? -1 : 0 }
        }
        return depth > nestingLimit
    }

    public init(from decoder: any Decoder) throws {
        let fields = RequestFields(fields: try decoder.container(keyedBy: Field.self))
        let name: String = try fields.required(.op, "text")
        guard let op = Operation(rawValue: name) else {
            let hint = Spelling.hint(for: name, among: Operation.allCases.map(\.rawValue))
            throw RequestError(.unknownOp, "there is no op \(name.quoted)\(hint)")
        }
        switch op {
        case .subscribe: self = .subscribe(try fields.subscription())
        case .status: self = .status(button: try fields.text(.button))
        case .done:
            self = .done(
                of: try fields.required(.of, "a seq"), succeeded: try fields.flag(.ok) ?? true,
                instance: try fields.text(.instance))
        case .enable, .disable:
            let isAsConfigured = try fields.flag(.asConfigured) ?? false
            self = .setEnabled(isAsConfigured ? nil : op == .enable, try fields.scope(allowsAll: false))
        case .reset: self = .reset(try fields.scope(allowsAll: false))
        case .lock: self = .lock(try fields.scope(allowsAll: true), for: try fields.lockDuration())
        case .unlock: self = .unlock(try fields.scope(allowsAll: true))
        case .trigger:
            self = .trigger(
                button: try fields.required(.button, "text"), action: try fields.text(.action),
                force: try fields.flag(.force) ?? false)
        case .scene: self = .scene(try fields.required(.scene, "text"))
        case .sleep, .wake: self = .setAsleep(op == .sleep, device: try fields.text(.device))
        case .place: self = .place(button: try fields.required(.button, "text"), try fields.placement())
        case .reload: self = .reload
        case .probe: self = .probe(isLearning: try fields.flag(.learning) ?? false)
        }
    }

    public func encode(to encoder: any Encoder) throws {
        var object = encoder.container(keyedBy: Field.self)
        func add(_ field: Field, _ value: (some Encodable)?) throws { try object.encodeIfPresent(value, forKey: field) }
        func begin(_ op: Operation, _ scope: Scope? = nil) throws {
            try add(.op, op.rawValue)
            switch scope {
            case .button(let name): try add(.button, name)
            case .group(let name): try add(.group, name)
            case .all: try add(.all, true)
            case nil: break
            }
        }
        switch self {
        case .subscribe(let wanted):
            try begin(.subscribe)
            try add(.buttons, wanted.buttons?.sorted())
            // Another version of the daemon may know other kinds.
            if wanted.kinds != Event.Kind.allCases { try add(.events, wanted.kinds.map(\.rawValue)) }
            try add(.ack, wanted.acknowledges)
            try add(.since, wanted.since)
            try add(.instance, wanted.instance)
        case .status(let button): try begin(.status, button.map(Scope.button))
        case .done(let seq, let succeeded, let instance):
            try begin(.done)
            try add(.of, seq)
            try add(.ok, succeeded)
            try add(.instance, instance)
        case .setEnabled(let isEnabled, let scope):
            try begin(isEnabled == false ? .disable : .enable, scope)
            if isEnabled == nil { try add(.asConfigured, true) }
        case .reset(let scope): try begin(.reset, scope)
        case .lock(let scope, let duration):
            try begin(.lock, scope)
            try add(.duration, duration)
        case .unlock(let scope): try begin(.unlock, scope)
        case .trigger(let button, let action, let force):
            try begin(.trigger, .button(button))
            try add(.action, action)
            try add(.force, force)
        case .scene(let name):
            try begin(.scene)
            try add(.scene, name)
        case .setAsleep(let isAsleep, let device):
            try begin(isAsleep ? .sleep : .wake)
            try add(.device, device)
        case .place(let button, let placement):
            try begin(.place, .button(button))
            try placement == .hidden ? add(.region, JSON.null) : add(.region, placement)
        case .reload: try begin(.reload)
        case .probe(let isLearning):
            try begin(.probe)
            try add(.learning, isLearning)
        }
    }
}

/// It keeps the `id` of a request that is refused.
private struct Envelope: Decodable {
    let id: JSON?
    let request: Result<Request, RequestError>

    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: Request.Field.self)
        id = fields.contains(.id) ? try fields.decode(JSON.self, forKey: .id) : nil
        do { request = .success(try Request(from: decoder)) } catch let error as RequestError {
            request = .failure(error)
        }
    }
}

private struct RequestFields {
    let fields: KeyedDecodingContainer<Request.Field>

    func optional<Value: Decodable>(_ field: Request.Field, _ kind: String) throws(RequestError) -> Value? {
        do { return try fields.decodeIfPresent(Value.self, forKey: field) } catch {
            throw RequestError(.badRequest, "\(field.stringValue) must be \(kind)")
        }
    }

    func required<Value: Decodable>(_ field: Request.Field, _ kind: String) throws(RequestError) -> Value {
        guard let value: Value = try optional(field, kind) else {
            throw RequestError(.badRequest, "\(field.stringValue) is missing")
        }
        return value
    }

    func text(_ field: Request.Field) throws(RequestError) -> String? { try optional(field, "text") }
    func flag(_ field: Request.Field) throws(RequestError) -> Bool? { try optional(field, "true or false") }
    func names(_ field: Request.Field) throws(RequestError) -> Set<String>? { try optional(field, "a list of names") }

    func scope(allowsAll: Bool) throws(RequestError) -> Scope {
        let all: Scope? = try flag(.all) == true ? .all : nil
        let scopes = [try text(.button).map(Scope.button), try text(.group).map(Scope.group), all].compactMap { $0 }
        guard let scope = scopes.first, scopes.count == 1, allowsAll || scope != .all else {
            throw RequestError(
                .badRequest, "give exactly one of \(allowsAll ? "button, group or all" : "button or group")")
        }
        return scope
    }

    func lockDuration() throws(RequestError) -> Interval? {
        let kind = "a number above 0, up to the limit of 30 days"
        guard let length: Interval = try optional(.duration, kind) else { return nil }
        guard length > .zero && length <= Limits.longestInterval else {
            throw RequestError(.badRequest, "for_ms must be \(kind)")
        }
        return length
    }

    func placement() throws(RequestError) -> Placement {
        if (try? fields.decodeNil(forKey: .region)) == true { return .hidden }
        return try required(.region, "null, or x, y, width and height in fractions of the screen, not pixels")
    }

    func eventKinds() throws(RequestError) -> [Event.Kind] {
        guard let wanted = try names(.events) else { return Event.Kind.allCases }
        let known = Event.Kind.allCases.map(\.rawValue)
        if let unknown = wanted.subtracting(known).min() {
            throw RequestError(.badRequest, "\(unknown.quoted) is not \(alternatives(known))")
        }
        return Event.Kind.allCases.filter { wanted.contains($0.rawValue) }
    }

    func subscription() throws(RequestError) -> Subscription {
        let subscription = Subscription(
            buttons: try names(.buttons), kinds: try eventKinds(), acknowledges: try flag(.ack) ?? false,
            since: try optional(.since, "a seq"), instance: try text(.instance))
        if subscription.acknowledges && !subscription.kinds.contains(.accepted) {
            throw RequestError(.badRequest, "a client that acknowledges must take accepted events")
        }
        return subscription
    }
}
