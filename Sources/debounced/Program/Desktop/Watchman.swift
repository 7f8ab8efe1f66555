import Dispatch
import Formats
import GuardModel
import Support

/// Lists the screen for the helper, on a queue and a connection of its own, so that no touch waits behind a list.
final class Watchman {
    static let period: Interval = .milliseconds(100)
    /// A page takes a moment to come after a touch, and an app to build its tree after its start.
    private static let pauses: [Interval] = [.milliseconds(500), .seconds(2), .seconds(5)]

    private let queue: DispatchQueue
    private let tell: @Sendable (MessageFromHelper) -> Void
    private var tree: AccessibilityTree?
    private var unseen: [ControlPattern] = []
    private var watches: [ControlWatch] = []
    private var nextLook: Alarm?
    private var nextSurvey: Alarm?

    init(queue: DispatchQueue, tell: @escaping @Sendable (MessageFromHelper) -> Void) {
        self.queue = queue
        self.tell = tell
    }

    func lookFor(_ patterns: [ControlPattern]) {
        unseen = patterns
        survey(thenAfter: Watchman.pauses[...])
    }

    func watch(_ waits: [ControlWait]) {
        watches = ControlWatch.following(waits, after: watches)
        look()
    }

    func stop() {
        watches = []
        nextLook = nil
        nextSurvey = nil
    }

    func appsChanged() { survey(thenAfter: Watchman.pauses[...]) }

    /// The touch may have opened a page with a control that has not been seen yet.
    func screenWasTouched() {
        guard !unseen.isEmpty else { return }
        nextSurvey = Alarm(after: Watchman.pauses[0], on: queue) { [unowned self] in survey(thenAfter: []) }
    }

    /// Says whether controls are seen, and tries again after each pause while they are not.
    private func survey(thenAfter pauses: ArraySlice<Interval>) {
        let widgets = widgets(withTexts: true, for: unseen)
        tell(.sight(tree == nil ? .noBus : widgets == nil ? .noApp : .seen))
        let seen = unseen.filter { pattern in widgets?.contains { $0.matches(pattern) } == true }
        unseen.removeAll(where: seen.contains)
        if !seen.isEmpty { tell(.seen(seen)) }
        nextSurvey = (widgets == nil || !unseen.isEmpty ? pauses.first : nil).map { pause in
            Alarm(after: pause, on: queue) { [unowned self] in survey(thenAfter: pauses.dropFirst()) }
        }
    }

    private func look() {
        guard !watches.isEmpty else { return nextLook = nil }
        let start = Clock.now
        let widgets = widgets(withTexts: watches.contains(where: \.needsTexts), for: watches.flatMap(\.wait.patterns))
        for index in watches.indices {
            tell(.sighting(work: watches[index].wait.work, watches[index].look(at: widgets)))
        }
        // A large page must leave the app at least half of its time.
        let pause = max(start + Watchman.period - Clock.now, Clock.now - start)
        nextLook = Alarm(after: pause, on: queue) { [unowned self] in look() }
    }

    private func widgets(withTexts: Bool, for patterns: [ControlPattern]) -> [Widget]? {
        if tree?.bus.isOpen != true { tree = try? AccessibilityTree() }
        tree?.lookForRecoveredApps()
        return try? tree?.widgets(withTexts: withTexts, withIDs: patterns.contains { $0.id != nil })
    }
}
