import GuardModel

/// Remembers the last releases, to tell whether a press belongs to a mash or a double tap.
///
///     input     ‾‾|__|‾‾|__|‾‾|__|‾‾‾‾‾‾‾‾‾‾‾‾|__|‾‾
///     pause          [--[--[--[--[--------)
///     verdicts    x     q     q               x
final class Mashes {
    private struct Release {
        let press: Press
        let button: ButtonID
        let time: Moment
        /// It matters until then.
        let end: Moment
    }

    /// A hand makes far fewer releases in one pause.
    private static let limit: Int = 64
    /// Even a slow double tap must not pay.
    private static let waitOfPay: Interval = .milliseconds(700)

    private let timers: Timers
    private let buttons: Buttons
    /// The newest is last.
    private var releases: Buffer<Release> = Buffer()
    private var longestWait: Interval = Mashes.waitOfPay

    init(_ shared: SharedOwners) {
        timers = shared.timers
        buttons = shared.buttons
    }

    /// Notes on a press that begins what it follows.
    @inline(__always)
    func mark(_ press: inout Press) {
        if let button = press.button, !releases.isEmpty { mark(&press, on: button) }
    }

    func inputCameUp(_ press: Press) {
        guard let button = press.button, !press.isDrag, !press.isStroke,
            buttons[button].rejectsMashes || (press.key == nil && press.source.isFiltered) || press.control != nil
        else { return }
        releases.removeAll { $0.press.id == press.id }
        if releases.count == Mashes.limit { releases.remove(at: 0) }
        let memory = press.control == nil ? ActionSettings.mashPause : longestWait
        releases.append(Release(press: press, button: button, time: timers.now, end: timers.now + memory))
    }

    func forget(_ press: PressID) { releases.removeAll { $0.press.id == press } }

    func clear(_ button: ButtonID) { releases.removeAll { $0.button == button } }

    func adopt() {
        longestWait = buttons.all.compactMap { buttons[$0].settings.entryWait }.reduce(Mashes.waitOfPay, max)
    }

    @inline(never)
    private func mark(_ press: inout Press, on button: ButtonID) {
        let began = press.began
        releases.removeAll { $0.end <= began }
        for index in releases.indices {
            let last = releases[index]
            if last.button == button && (!press.isWildcard || repeats(press, last.press)) {
                press.mashEnd = last.time + ActionSettings.mashPause
            }
            if replaces(press, last.press) {
                let usual = buttons[button].waitsUntilGone ? Mashes.waitOfPay : ActionSettings.mashPause
                press.entryEnd = last.time + (buttons[button].settings.entryWait ?? usual)
            } else if press.key == nil, press.source.isFiltered, buttons[last.button].isInScene,
                last.button != button || last.press.hasStrayed, crossesEdge(press, last.press)
            {
                let end = last.time + min(buttons[button].doubleTapPause, buttons[last.button].doubleTapPause)
                press.edgeEnd = max(press.edgeEnd, end)
            }
        }
    }

    /// It is the same key or code again, or a contact in the same spot.
    private func repeats(_ press: Press, _ last: Press) -> Bool {
        guard press.key == nil, last.key == nil else { return press.key == last.key }
        guard press.device == last.device, !press.isTyping, !last.isTyping else { return false }
        if let new = press.control, let old = last.control { return new.isSame(as: old) }
        return press.source.reach.ofSpot(after: press.began - last.began).joins(press.start, last.start)
    }

    /// Between two controls that are known, only a finger that has hardly moved has slipped.
    private func crossesEdge(_ press: Press, _ last: Press) -> Bool {
        if repeats(press, last) { return true }
        return press.control != nil && last.control != nil && !press.isTyping && !last.isTyping
            && press.source.reach.atRest.joins(press.start, last.start)
    }

    /// Two controls that share a place cannot have been on the screen together.
    private func replaces(_ press: Press, _ last: Press) -> Bool {
        guard let new = press.control, let old = last.control, !new.isSame(as: old) else { return false }
        return press.device == last.device && press.source.reach.joins(press.start, last.start)
            && (new.covers(last.start) || old.covers(press.start))
    }
}
