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
    }

    /// A hand makes far fewer releases in one pause.
    private static let limit: Int = 64

    private let timers: Timers
    private let buttons: Buttons
    /// The newest is last.
    private var releases: Buffer<Release> = Buffer()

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
            buttons[button].rejectsMashes || (press.key == nil && press.source.isFiltered)
        else { return }
        releases.removeAll { $0.press.id == press.id }
        if releases.count == Mashes.limit { releases.remove(at: 0) }
        releases.append(Release(press: press, button: button, time: timers.now))
    }

    func forget(_ press: PressID) { releases.removeAll { $0.press.id == press } }

    func clear(_ button: ButtonID) { releases.removeAll { $0.button == button } }

    @inline(never)
    private func mark(_ press: inout Press, on button: ButtonID) {
        let began = press.began
        releases.removeAll { $0.time + ActionSettings.mashPause <= began }
        for index in releases.indices {
            let last = releases[index]
            if last.button == button && (!press.isWildcard || repeats(press, last.press)) {
                press.mashEnd = last.time + ActionSettings.mashPause
            }
            guard press.key == nil, press.source.isFiltered, buttons[last.button].isInScene,
                last.button != button || last.press.hasCrossedEdge, repeats(press, last.press)
            else { continue }
            let end = last.time + min(buttons[button].doubleTapPause, buttons[last.button].doubleTapPause)
            press.edgeEnd = max(press.edgeEnd, end)
        }
    }

    /// It is the same key or code again, or a contact in the same spot.
    private func repeats(_ press: Press, _ last: Press) -> Bool {
        guard press.key == nil, last.key == nil else { return press.key == last.key }
        return press.device == last.device
            && press.source.reach.ofSpot(after: press.began - last.began).joins(press.start, last.start)
    }
}
