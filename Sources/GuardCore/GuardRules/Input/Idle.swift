import GuardModel

/// Fires each `idle` entry once when its time has passed, in one of its scenes, with no input down and no payment open.
///
///     input      ‾|__|‾‾‾‾‾|_|‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾
///     ack                  [--------)
///     after          [---           [---------x
public final class Idle {
    private let timers: Timers
    private let buttons: Buttons
    private let reporter: Reporter
    private let scenes: Scenes
    private let commands: CommandSlots
    private var entries: [IdleSettings] = []
    private var waits: Buffer<Timers.Handle> = Buffer(capacity: 1)
    private var isInputDown: Bool = false
    private var inputsSoFar: UInt64 = 0
    private var isWorkAwaited: Bool = false
    /// Only input or a new scene lets these fire again, and work does not.
    private var fired: Set<Int> = []
    private var hasStopped: Bool = false

    init(_ shared: SharedOwners, scenes: Scenes, commands: CommandSlots) {
        timers = shared.timers
        buttons = shared.buttons
        reporter = shared.reporter
        self.scenes = scenes
        self.commands = commands
    }

    public var isWatching: Bool { !entries.isEmpty }

    /// `inputsSoFar` changes with each input that goes down, so that one which is up again already is noticed.
    public func note(isInputDown: Bool, inputsSoFar: UInt64) {
        guard isInputDown != self.isInputDown || inputsSoFar != self.inputsSoFar else { return }
        self.isInputDown = isInputDown
        self.inputsSoFar = inputsSoFar
        restart()
    }

    public func note(isWorkAwaited: Bool) {
        guard isWorkAwaited != self.isWorkAwaited else { return }
        self.isWorkAwaited = isWorkAwaited
        setTimers()
    }

    /// No more input can come.
    public func stop() {
        hasStopped = true
        restart()
    }

    func adopt(_ entries: [IdleSettings]) {
        guard entries != self.entries else { return }
        self.entries = entries
        restart()
    }

    func restart() {
        fired.removeAll(keepingCapacity: true)
        setTimers()
    }

    private func setTimers() {
        while let wait = waits.popLast() { timers.cancel(wait) }
        guard !isInputDown, !isWorkAwaited, !hasStopped else { return }
        for (index, entry) in entries.enumerated() where entry.scenes?.contains(buttons.scene) ?? true {
            if !fired.contains(index) { waits.append(timers.set(.idle(index), at: timers.now + entry.after)) }
        }
    }

    func fire(_ index: Int) {
        fired.insert(index)
        let event = reporter.publish(.idle(scene: buttons.scene))
        if let command = entries[index].run {
            var job = Job(command, device: nil, seq: event.seq)
            job.rule = index
            commands.run(job, as: .idle(entry: index))
        }
        entries[index].setScene.map(scenes.set)
    }
}
