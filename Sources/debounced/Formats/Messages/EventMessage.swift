import GuardModel
import Support

/// An event as the socket, the history and the command line have it.
/// Its kind, reason and outcome stay text, since another version may have written it.
public struct EventMessage: Codable, Equatable, Sendable {
    private enum CodingKeys: String, CodingKey {
        case seq, time, instance, button, action, device, reason, count, blocker, state, key, code, x, y
        case of, outcome, exit, scene, ready, armed, present, down, ok, interrupted, resent, unfinished
        case error, remedy, delivered, config
        case kind = "event"
        case sinceStart = "t_ms"
        case gap = "gap_ms"
        case isRepeat = "repeat"
        case sinceAccepted = "since_accepted_ms"
        case remaining = "remaining_ms"
        case duration = "duration_ms"
    }

    /// The reply to a `trigger` has none.
    public var kind: String?
    public var seq: UInt64?
    public var sinceStart: Interval?
    public var time: Moment?
    public var instance: String?
    public var button: String?
    public var action: String?
    public var device: String?
    public var reason: String?
    public var count: Int?
    public var gap: Interval?
    public var isRepeat: Bool?
    public var interrupted: Bool?
    public var sinceAccepted: Interval?
    public var remaining: Interval?
    public var blocker: String?
    public var state: String?
    public var of: UInt64?
    public var outcome: String?
    public var exit: Int?
    public var duration: Interval?
    public var scene: String?
    public var ready: Bool?
    public var armed: Bool?
    public var present: Bool?
    public var down: Bool?
    public var ok: Bool?
    public var key: String?
    public var code: String?
    public var x: Double?
    public var y: Double?
    public var delivered: Bool?
    public var config: String?
    public var resent: Bool?
    public var unfinished: Bool?
    public var error: String?
    public var remedy: String?

    /// It has only the fields that the history may store, so that a new field stays out until it is listed here.
    package func forHistory(reveals: Bool) -> EventMessage {
        EventMessage(
            kind: kind, seq: seq, sinceStart: sinceStart, time: time, instance: instance, button: button,
            action: action, device: device, reason: reason, count: count, gap: gap, isRepeat: isRepeat,
            interrupted: interrupted, sinceAccepted: sinceAccepted, remaining: remaining, blocker: blocker,
            state: state, of: of, outcome: outcome, exit: exit, duration: duration, scene: scene, ready: ready,
            armed: armed, present: present, down: down, ok: ok, key: reveals ? key : nil, code: reveals ? code : nil,
            x: reveals ? x : nil, y: reveals ? y : nil, delivered: delivered, config: config)
    }
}

extension EventMessage {
    /// The pauses between the keys of a PIN tell how far apart they are. A bounce's gap tells only of the switch.
    package var withoutRhythm: EventMessage {
        var message = self
        message.time = time.map { Moment(microseconds: $0.microseconds / 1_000_000 * 1_000_000) }
        message.sinceStart = sinceStart.map { Interval(microseconds: $0.microseconds / 1_000_000 * 1_000_000) }
        if reason != Reason.chatter.rawValue { message.gap = nil }
        message.sinceAccepted = nil
        message.remaining = nil
        return message
    }

    package init(kind: String?, seq: UInt64?, time: Moment?, button: String?) {
        self.init(kind: kind, seq: seq, sinceStart: nil, time: time, button: button)
    }

    init(_ event: Event, at wallTime: Moment?) {
        self.init(
            kind: event.kind.rawValue, seq: event.seq, sinceStart: event.time - .zero, time: wallTime,
            button: event.button)
        switch event.body {
        case .verdict(let verdict): add(verdict)
        case .finished(let work):
            action = work.action
            of = work.of
            instance = work.instance
            outcome = work.outcome.rawValue
            exit = work.exit
            duration = work.duration
            error = work.complaint?.error
            remedy = work.complaint?.remedy
        case .state(_, let why, let isArmed):
            ready = why == nil
            reason = why?.rawValue
            armed = isArmed
        case .device(let name, let isPresent):
            device = name
            present = isPresent
        case .stuck(let name, _, let isDown):
            device = name
            down = isDown
        case .wake(let name): device = name
        case .forwarded(_, let name), .dragged(_, let name): device = name
        case .scene(let name), .idle(let name): scene = name
        case .reload(let succeeded): ok = succeeded
        }
    }

    private mutating func add(_ verdict: Verdict) {
        action = verdict.action
        device = verdict.device
        reason = verdict.block?.reason.rawValue
        count = verdict.block == nil || verdict.losesCount ? verdict.count : nil
        gap = verdict.gap
        isRepeat = verdict.isRepeat.orNil
        interrupted = verdict.isInterrupted.orNil
        sinceAccepted = verdict.sinceAccepted
        remaining = verdict.block?.remaining
        blocker = verdict.block?.blocker
        state = verdict.state?.switchState
        key = verdict.key?.name
        code = verdict.code
        delivered = verdict.isDelivered
        config = verdict.configuration
        x = verdict.point?.publishedFractions.x
        y = verdict.point?.publishedFractions.y
    }

    /// It is nil for a kind, reason or outcome that this version does not know.
    package var dated: DatedEvent? {
        guard let seq, let sinceStart, let body else { return nil }
        return DatedEvent(event: Event(seq: seq, time: .zero + sinceStart, body: body), wallTime: time)
    }

    package var verdict: Verdict? {
        guard let button else { return nil }
        var verdict = Verdict(button: button, device: device)
        verdict.action = action
        verdict.block = Block(reason, remaining: remaining, blocker: blocker)
        verdict.count = count ?? 1
        verdict.gap = gap
        verdict.isRepeat = isRepeat ?? false
        verdict.isInterrupted = interrupted ?? false
        verdict.sinceAccepted = sinceAccepted
        verdict.key = key.flatMap { try? Key(named: $0.uppercased(), problems: Problems()) }
        verdict.code = code
        verdict.isDelivered = delivered
        verdict.configuration = config
        verdict.state = state.map { $0 == true.switchState }
        if let x, let y { verdict.point = Point(x: x, y: y) }
        return (reason == nil) == (verdict.block == nil) ? verdict : nil
    }

    private var body: Event.Body? {
        switch kind.flatMap(Event.Kind.init) {
        case .accepted, .rejected: return verdict.map(Event.Body.verdict)
        case .finished:
            guard let button, let action, let of, let duration, let outcome = outcome.flatMap(FinishedWork.Outcome.init)
            else { return nil }
            var work = FinishedWork(
                button: button, action: action, of: of, outcome: outcome, exit: exit, duration: duration)
            work.instance = instance
            work.complaint = error.map { Complaint(error: $0, remedy: remedy) }
            return .finished(work)
        case .state:
            let why = reason.flatMap(Reason.init)
            return ready == (why == nil) ? button.map { .state(button: $0, reason: why, isArmed: armed) } : nil
        case .device: return device.map { .device($0, isPresent: present == true) }
        case .wake: return device.map { .wake(device: $0) }
        case .scene: return scene.map { .scene($0) }
        case .stuck: return device.map { .stuck(device: $0, button: button, isDown: down == true) }
        case .idle: return scene.map { .idle(scene: $0) }
        case .forwarded: return button.map { .forwarded(button: $0, device: device) }
        case .dragged: return button.map { .dragged(button: $0, device: device) }
        case .reload: return ok.map { .reload(succeeded: $0) }
        case nil: return nil
        }
    }
}
