import GuardModel

/// Turns each list of what is on the screen into a sighting of one control that is waited for.
package struct ControlWatch {
    package let wait: ControlWait
    /// It counts the matching texts that have been there at every look, and is nil before the first.
    private var oldTexts: [String: Int]?
    /// So many dialogs have been open whenever the control was seen.
    private var dialogs: Int?
    /// Once a real control has matched, a heading with the same words is not it.
    private var hasSeenControl: Bool = false

    package init(_ wait: ControlWait) { self.wait = wait }

    /// The watches that go on keep what they have seen.
    package static func following(_ waits: [ControlWait], after old: [ControlWatch]) -> [ControlWatch] {
        waits.map { wait in old.first { $0.wait == wait } ?? ControlWatch(wait) }
    }

    package var needsTexts: Bool { !wait.texts.isEmpty || !hasSeenControl }

    /// The list is nil where the app does not answer, or is between two pages.
    package mutating func look(at widgets: [Widget]?) -> Sighting {
        guard let widgets else { return .unknown }
        let matching = widgets.map(\.label).filter { wait.texts.contains(where: $0.fits) }
        let texts = Dictionary(matching.map { ($0, 1) }, uniquingKeysWith: +)
        let found = widgets.filter { widget in !widget.isDialog && wait.patterns.contains(where: widget.matches) }
        hasSeenControl = hasSeenControl || found.contains(where: \.isControl)
        let control = found.first { $0.isControl || !hasSeenControl }
        let openDialogs = widgets.count(where: \.isDialog)
        if let oldTexts, texts.contains(where: { $1 > oldTexts[$0] ?? 0 }) { return .shown }
        // A text that a dialog or a redrawing hides for a moment is not new when it comes back.
        if oldTexts == nil || control != nil { oldTexts = texts }
        guard let control else { return openDialogs > dialogs ?? 0 ? .unknown : .absent }
        // A dialog shows a moment before what is behind it leaves the list.
        dialogs = min(dialogs ?? .max, openDialogs)
        return .present(control.area)
    }
}
