import GuardModel

/// Follows work through an engine's effects, and notes whatever overlaps, ends twice or ends too soon.
struct WorkLedger {
    struct Work {
        // These three follow a renaming.
        var button: String
        var action: String
        var group: String?
        let isForced: Bool
        let isRepeat: Bool
        let isTriggered: Bool
        let settings: ActionSettings
        var hasExited = false
    }

    /// By the `seq` of the acceptance.
    private(set) var open: [UInt64: Work] = [:]
    private(set) var running: [Job] = []
    private(set) var faults: [String] = []
    private(set) var met: Set<String> = []
    /// The button and action of each `once` that has been used.
    private var used: Set<[String]> = []
    /// What the engine cannot know of, while its state is unread.
    private var hidden: (open: [UInt64: Work], used: Set<[String]>) = ([:], [])

    mutating func accepted(_ verdict: Verdict, seq: UInt64, isForced: Bool, under setup: ChangingConfiguration) {
        guard let name = verdict.action, let settings = setup[verdict.button, name] else {
            return faults.append("work: \(verdict.button) accepted an action that it does not have")
        }
        let work = Work(
            button: verdict.button, action: name, group: setup[verdict.button]?.group, isForced: isForced,
            isRepeat: verdict.isRepeat, isTriggered: verdict.device == nil, settings: settings)
        if settings.once && !used.insert([work.button, name]).inserted && !isForced && !verdict.isRepeat {
            faults.append("once: \(work.button)/\(name) was accepted again")
        }
        if !isForced && !verdict.isRepeat, let other = open.values.first(where: { blocks($0, work, under: setup) }) {
            faults.append("group: \(work.button)/\(name) was accepted beside \(other.button)/\(other.action)")
        }
        if settings.run != nil || settings.ack != nil { open[seq] = work }
    }

    mutating func rejected(_ verdict: Verdict, under setup: ChangingConfiguration) {
        guard let blocker = verdict.block?.blocker else { return }
        if setup[blocker] == nil { met.insert("blocked by a removed button") }
        if let button = setup[blocker], button.group != setup[verdict.button]?.group {
            met.insert("blocked by a button that left the group")
        }
    }

    mutating func started(_ job: Job) {
        defer { running.append(job) }
        guard job.reason == nil else { return }
        if job.purpose != .work, let seq = job.seq { open[seq]?.hasExited = false }
        guard let seq = job.seq, let work = open[seq], !work.hasExited, !running.contains(where: { $0.id == job.id })
        else { return faults.append("work: a command started twice, or without work") }
        if job.purpose != .work { return _ = met.insert("\(job.purpose) command") }
        let twins = running.count { other in
            other.reason == nil && other.seq.flatMap { open[$0] }.map { isSameAction($0, work) } == true
        }
        switch work.settings.whileBusy {
        case nil: break
        case .parallel: if twins > 0 { met.insert("parallel commands") }
        case .reject where work.isForced, .gather where work.isForced: break
        default: if twins > 0 { faults.append("overlap: \(work.button)/\(work.action) runs twice") }
        }
    }

    mutating func exited(_ job: Job) {
        running.removeAll { $0.id == job.id }
        if job.reason == nil, let seq = job.seq { open[seq]?.hasExited = true }
    }

    mutating func finished(_ end: FinishedWork, under setup: ChangingConfiguration) {
        guard let work = open.removeValue(forKey: end.of) else {
            return faults.append("work: \(end.of) finished twice, or never began")
        }
        if running.contains(where: { $0.reason == nil && $0.seq == end.of }) {
            faults.append("work: \(end.of) finished while its command runs")
        }
        met.insert("outcome \(end.outcome)")
        if setup[work.button, work.action] == nil { met.insert("work outlived its action") }
        if work.action != end.action { met.insert("work outlived a renaming") }
    }

    mutating func edited(_ renaming: Renaming, from old: ChangingConfiguration, to new: ChangingConfiguration) {
        for (seq, work) in open {
            let (button, action) = (renaming.button(work.button), renaming.action(work.action, of: work.button))
            open[seq]?.button = button
            open[seq]?.action = action
            open[seq]?.group = work.group.map(renaming.group)
            if button != work.button { met.insert("work outlived its button's name") }
            if old[work.button, work.action] == nil && new[button, action] != nil {
                met.insert("a busy action came back")
            }
        }
        used = Set(used.map { [renaming.button($0[0]), renaming.action($0[1], of: $0[0])] })
    }

    mutating func wereReset(_ buttons: [String]) {
        used = used.filter { !buttons.contains($0[0]) }
        hidden.used = hidden.used.filter { !buttons.contains($0[0]) }
    }

    /// The disk must hold all open work, or its end. What it holds besides was never told, and is work all the same.
    mutating func crashed(leaving disk: VirtualDisk, under setup: ChangingConfiguration) {
        running = []
        open = open.filter { $1.settings.gesture != .release }
        for event in disk.promised {
            if case .finished(let end) = event.body { open[end.of] = nil }
            guard let verdict = event.verdict else { continue }
            accepted(verdict, seq: event.seq, isForced: true, under: setup)
            met.insert("a crash before the disk's answer")
        }
        if Set(open.keys) != Set(disk.state.work.map(\.acceptance.seq)) {
            faults.append(
                "restart: \(open.keys.sorted()) were open, and the disk has \(disk.state.work.map(\.acceptance.seq))")
        }
    }

    mutating func hide() { (hidden, open, used) = ((open, used), [:], []) }

    mutating func reveal() {
        open.merge(hidden.open) { own, _ in own }
        used.formUnion(hidden.used)
        hidden = ([:], [])
    }

    private func isSameAction(_ one: Work, _ other: Work) -> Bool {
        one.button == other.button && one.action == other.action
    }

    private func blocks(_ other: Work, _ new: Work, under setup: ChangingConfiguration) -> Bool {
        guard let group = new.group, !isSameAction(other, new), other.settings.gesture != .release,
            new.settings.gesture != .release
        else { return false }
        // A durable gesture was judged before its sync, and does not keep out all that comes meanwhile.
        if new.settings.isDurable && (other.isForced || other.isRepeat || !new.settings.hasWork) { return false }
        // Events do not say whether two actions were fired by one gesture.
        let mayShareGesture =
            other.button == new.button && other.settings.gesture == new.settings.gesture && !other.isTriggered
            && !new.isTriggered
        let hasJoined = setup[other.button, other.action] != nil && setup[other.button]?.group == group
        return !mayShareGesture && (other.group == group || hasJoined)
    }
}
