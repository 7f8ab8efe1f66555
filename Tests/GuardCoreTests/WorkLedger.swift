import GuardModel

/// Follows work through an engine's effects, and notes whatever overlaps, ends twice or ends too soon.
struct WorkLedger {
    struct Work {
        let button: String
        /// It follows a renaming.
        var action: String
        let group: String?
        let isForced: Bool
        let isTriggered: Bool
        let settings: ActionSettings
        var hasExited = false
    }

    /// By the `seq` of the acceptance.
    private(set) var open: [UInt64: Work] = [:]
    private(set) var running: [Job] = []
    private(set) var faults: [String] = []
    private(set) var met: Set<String> = []

    mutating func accepted(_ verdict: Verdict, seq: UInt64, isForced: Bool, under setup: ChangingConfiguration) {
        guard let name = verdict.action, let settings = setup[verdict.button, name] else {
            return faults.append("work: \(verdict.button) accepted an action that it does not have")
        }
        let work = Work(
            button: verdict.button, action: name, group: setup[verdict.button]?.group, isForced: isForced,
            isTriggered: verdict.device == nil, settings: settings)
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
        guard let seq = job.seq, let work = open[seq], !work.hasExited, !running.contains(where: { $0.id == job.id })
        else { return faults.append("work: a command started twice, or without work") }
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

    /// Where just one action has gone and one has come, releases aside, it was renamed.
    mutating func reloaded(from old: ChangingConfiguration, to new: ChangingConfiguration) {
        func names(_ button: ButtonSettings?) -> Set<String> {
            Set((button?.actions ?? []).filter { $0.gesture != .release }.map(\.name))
        }
        for (seq, work) in open {
            let (before, after) = (names(old[work.button]), names(new[work.button]))
            let come = after.subtracting(before)
            if before.subtracting(after) == [work.action], come.count == 1, let name = come.first {
                open[seq]?.action = name
            }
            if come.contains(work.action) { met.insert("a busy action came back") }
        }
    }

    private func isSameAction(_ one: Work, _ other: Work) -> Bool {
        one.button == other.button && one.action == other.action
    }

    private func blocks(_ other: Work, _ new: Work, under setup: ChangingConfiguration) -> Bool {
        guard let group = new.group, !isSameAction(other, new), other.settings.gesture != .release,
            new.settings.gesture != .release
        else { return false }
        // Events do not say whether two actions were fired by one gesture.
        let mayShareGesture =
            other.button == new.button && other.settings.gesture == new.settings.gesture && !other.isTriggered
            && !new.isTriggered
        let hasJoined = setup[other.button, other.action] != nil && setup[other.button]?.group == group
        return !mayShareGesture && (other.group == group || hasJoined)
    }
}
