import GuardModel

/// Finds the touches on an `until_gone` control that click nothing.
///
/// A wrong guess either way would lose a payment or double it. So in a browser the clone holds such a touch still
/// until it has gone far enough to be a scroll beyond doubt.
final class Slides {
    private struct Touch {
        let id: PressID
        let area: Rectangle
        let slop: Rectangle?
        var isOff: Bool = false
    }

    private let agenda: Agenda
    private let buttons: Buttons
    private var touches: [Touch] = []

    init(_ shared: SharedOwners) {
        agenda = shared.agenda
        buttons = shared.buttons
    }

    @inline(__always)
    func contactLanded(_ id: PressID, _ landing: Landing) {
        guard let control = landing.control, let button = landing.route?.button, buttons[button].waitsUntilGone else {
            return
        }
        touches.append(Touch(id: id, area: control.area, slop: control.slop))
    }

    /// It returns whether the clone is to show the sample, or nil where the usual rules say.
    func moved(_ id: PressID, to point: Point) -> Bool? {
        guard let index = touches.firstIndex(where: { $0.id == id }) else { return nil }
        guard let slop = touches[index].slop else {
            touches[index].isOff = !touches[index].area.contains(point)
            return touches[index].isOff ? true : nil
        }
        touches[index].isOff = touches[index].isOff || !slop.contains(point)
        return touches[index].isOff
    }

    /// The app has had its lift.
    func pressEnded(_ id: PressID) {
        guard let index = touches.firstIndex(where: { $0.id == id }) else { return }
        if touches.remove(at: index).isOff { agenda.add(.pressClickedNothing(id)) }
    }
}
