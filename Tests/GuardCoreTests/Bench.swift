import GuardCore
import GuardInput
import GuardModel

let keyA: UInt16 = 30
let keyB: UInt16 = 48
let keyC: UInt16 = 46

func ms(_ milliseconds: Double) -> Interval { Interval(microseconds: Int64((milliseconds * 1000).rounded())) }

func action(_ name: String = "press", _ change: (inout ActionSettings) -> Void = { _ in }) -> ActionSettings {
    var action = ActionSettings(name: name)
    change(&action)
    return action
}

func button(
    _ name: String, _ source: Binding.Source = .key(.key(keyA)), actions: [ActionSettings] = [action()],
    _ change: (inout ButtonSettings) -> Void = { _ in }
) -> ButtonSettings {
    var button = ButtonSettings(name: name, inputs: [Binding(source)], actions: actions)
    change(&button)
    return button
}

func region(_ x: Double, _ y: Double, _ width: Double, _ height: Double) -> Binding.Source {
    .region(Region(x: .percent(x), y: .percent(y), width: .percent(width), height: .percent(height)))
}

/// An action with a command and no cooldown.
func job(_ name: String = "press", _ change: (inout ActionSettings) -> Void = { _ in }) -> ActionSettings {
    action(name) {
        ($0.run, $0.cooldown) = (Command(arguments: ["job"]), .zero)
        change(&$0)
    }
}

/// A live engine with one device, in virtual time.
final class Bench {
    let engine: Engine
    let device: Device
    private(set) var events: [Event] = []
    private(set) var started: [Job] = []
    private(set) var stopped: [Job.ID] = []
    private(set) var saved: SavedState?
    /// The newest save that needs an answer.
    private(set) var awaited: Save?
    private var read = 0

    init(
        _ buttons: [ButtonSettings], on description: DeviceDescription = .keyboard,
        entry: DeviceEntry = DeviceEntry(name: "device"), mode: Mode = .live, saved: SavedState? = SavedState(),
        state: [InputEvent] = [], idle: [IdleSettings] = [], now: Moment = .zero
    ) {
        var configuration = Configuration(devices: [entry], buttons: buttons)
        configuration.idle = idle
        engine = Engine(configuration, mode: mode, saved: saved, now: now)
        device = engine.attach(description, entry: entry, state: state)
    }

    @discardableResult
    func at(_ milliseconds: Double) -> Engine {
        engine.advance(to: .zero + ms(milliseconds))
        return engine
    }

    func send(_ time: Double, _ events: [InputEvent], kind: Frame.Kind = .report) {
        engine.receive(Frame(time: .zero + ms(time), kind: kind, events: events), from: device)
    }

    func key(_ time: Double, _ value: Int32, _ code: UInt16 = keyA) {
        send(time, [InputEvent(EventType.key, code, value)])
    }

    func click(_ time: Double, _ code: UInt16 = keyA, for length: Double = 40) {
        key(time, 1, code)
        key(time + length, 0, code)
    }

    func collect() {
        engine.endMoment()
        for effect in engine.takeEffects() {
            if case .publish(let event) = effect { events.append(event) }
            if case .start(let job) = effect { started.append(job) }
            if case .stop(let id) = effect { stopped.append(id) }
            guard case .save(let save) = effect else { continue }
            saved = save.state
            if save.needs.contains(.answer) { awaited = save }
        }
    }

    func takeAwaited() -> Save? { awaited.take() }

    /// The disk answers for all that has happened so far. One that fails has written nothing.
    func sync(at time: Double, succeeded: Bool = true) {
        collect()
        guard let save = takeAwaited() else { return }
        let answer = Save.Answer(save: save.number, isSynced: succeeded, written: succeeded ? save.number : 0)
        at(time).requests.stateWasSaved(answer)
    }

    /// The bench of the next run, after a crash.
    func restarted(as buttons: [ButtonSettings], at time: Double = 0) -> Bench {
        collect()
        return Bench(buttons, saved: saved?.ofEarlierRun("old"), now: .zero + ms(time))
    }

    /// The same edit must have the same result either way.
    func edited(to buttons: [ButtonSettings], at time: Double, byRestart: Bool) -> Bench {
        _ = log()
        if byRestart { return restarted(as: buttons, at: time) }
        at(time).reconfigure(Configuration(buttons: buttons))
        return self
    }

    /// The verdict on a trigger.
    func press(_ button: String, _ action: String? = nil) throws -> String {
        let verdict = try engine.requests.trigger(button, action: action, force: false, isPrivileged: true).event?
            .verdict
        return verdict.map { $0.block?.reason.rawValue ?? "accepted" } ?? "none"
    }

    /// The verdicts and finished work since the last call, as "TIME NAME WORD".
    func log() -> [String] {
        collect()
        defer { read = events.count }
        return events[read...].compactMap { event in
            let time = Double(event.time.microseconds) / 1000
            let stamp = time == time.rounded() ? String(Int(time)) : String(time)
            switch event.body {
            case .verdict(let verdict):
                return "\(stamp) \(verdict.button) \(verdict.block?.reason.rawValue ?? "accepted")"
            case .finished(let work): return "\(stamp) \(work.button) finished \(work.outcome)"
            default: return nil
            }
        }
    }

    var verdicts: [(time: Moment, verdict: Verdict)] {
        collect()
        return events.compactMap { if case .verdict(let verdict) = $0.body { ($0.time, verdict) } else { nil } }
    }

    func endCommand(_ index: Int, at time: Double, exit: Int? = 0, timedOut: Bool = false) {
        collect()
        at(time).requests.commandEnded(started[index].id, exit: exit, timedOut: timedOut)
    }
}

extension SavedState {
    /// As the next run reads it.
    func ofEarlierRun(_ instance: String) -> SavedState {
        var state = self
        for index in work.indices where work[index].run == nil {
            state.work[index].run = EarlierRun(instance: instance, wallOffset: nil)
        }
        return state
    }
}

extension Save {
    var synced: Answer { Answer(save: number, isSynced: true, written: number) }
}

/// SplitMix64, so that a failing seed fails again.
struct Seeded: RandomNumberGenerator {
    var state: UInt64

    mutating func next() -> UInt64 {
        state &+= 0x9e37_79b9_7f4a_7c15
        var mixed = (state ^ (state >> 30)) &* 0xbf58_476d_1ce4_e5b9
        mixed = (mixed ^ (mixed >> 27)) &* 0x94d0_49bb_1331_11eb
        return mixed ^ (mixed >> 31)
    }

    mutating func pick<Value>(_ values: [Value]) -> Value { values[Int.random(in: values.indices, using: &self)] }

    mutating func chance(_ percent: Int) -> Bool { Int.random(in: 0..<100, using: &self) < percent }
}
