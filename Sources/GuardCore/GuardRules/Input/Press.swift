import GuardModel

/// Where an input goes.
package struct Route {
    package let button: ButtonID
    /// The button took the input through `any` or `anywhere`.
    package let isWildcard: Bool
    /// The place of the chord among the button's inputs, if it is one.
    package let chord: Int32?

    package init(to button: ButtonID, isWildcard: Bool = false, chord: Int32? = nil) {
        (self.button, self.isWildcard, self.chord) = (button, isWildcard, chord)
    }
}

/// What the rules need to know of a device.
package struct Source {
    package let id: DeviceID
    /// What counts as the same place, in the units of `Point`.
    let radius: Int64
    /// Whether it has a clone.
    let isFiltered: Bool

    package init(id: DeviceID, entry: DeviceEntry) {
        (self.id, radius, isFiltered) = (id, Point.units(entry.radius), entry.access == .filter)
    }
}

/// One input's time down, bounces included, as the stages after `Presses` know it.
package struct Press {
    package let id: PressID
    let source: Source
    /// Nil for a contact that no button took, which is followed only to bridge its dropouts.
    package let button: ButtonID?
    let isWildcard: Bool
    /// Of a chord, the one that came down last. Nil for a contact.
    package let key: Key?
    /// Where a contact landed.
    let start: Point?
    let began: Moment
    /// It has been more than `radius` from its start, or has become a palm.
    var isDrag: Bool = false

    var device: DeviceID { source.id }
}

/// A gesture on its way through an action's guards.
struct Gesture {
    /// Shared by the actions that one gesture fires.
    typealias ID = UInt64

    let id: ID
    let button: ButtonID
    let scope: TimerScope
    /// Nil for a gesture from software.
    var press: Press?
    /// How many gestures this one stands for.
    var count: Int = 1
    var gap: Interval?
    var isRepeat: Bool = false
    var isInterrupted: Bool = false
}

/// Picks gestures that wait. What is nil does not narrow it.
struct Selection {
    var button: ButtonID?
    var device: DeviceID?
    /// A press's own gestures, and those that share its timers.
    var around: (press: PressID, scope: TimerScope)?

    func picks(_ gesture: Gesture) -> Bool {
        (button == nil || button == gesture.button) && (device == nil || device == gesture.press?.device)
            && around.map { $0.press == gesture.press?.id || $0.scope == gesture.scope } ?? true
    }
}
