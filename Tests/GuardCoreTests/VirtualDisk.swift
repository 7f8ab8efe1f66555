import GuardCore
import GuardModel

/// Writes each save at once, and answers when it is told to.
struct VirtualDisk {
    /// What the next run would read after a crash.
    private(set) var state = SavedState()
    private(set) var promised: [Event] = []
    private var written: UInt64 = 0
    private var awaited: UInt64?

    var owesAnswer: Bool { awaited != nil }

    mutating func take(_ save: Save) {
        if save.needs.contains(.answer) { awaited = save.number }
        guard let new = save.state else { return }
        (state, promised, written) = (new, save.promised, save.number)
    }

    mutating func answer(_ engine: Engine, isSynced: Bool) {
        guard let save = awaited.take() else { return }
        engine.requests.stateWasSaved(Save.Answer(save: save, isSynced: isSynced && written >= save, written: written))
    }

    mutating func crash(of instance: String) {
        (state, written, awaited) = (state.ofEarlierRun(instance), 0, nil)
    }
}
