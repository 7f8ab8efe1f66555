import GuardInput
import GuardModel
import GuardRules

/// Turns one device's contacts into presses, and tells its clone which of them to show.
final class ContactReader {
    /// The press that a slot's contact belongs to.
    private struct Use {
        let serial: UInt64
        let press: PressID
        var style: ContactStyle
    }

    /// How many are down on the source.
    private(set) var count: Int = 0
    private let rules: Rules
    private let source: Source
    private let routes: Routes
    private let tracker: ContactTracker
    private let clone: ClonedContacts?
    /// By slot.
    private var uses: Buffer<Use?>

    init(rules: Rules, source: Source, routes: Routes, surface: Surface, clone: ClonedContacts?) {
        (self.rules, self.source, self.routes, self.clone) = (rules, source, routes, clone)
        tracker = ContactTracker(surface: surface)
        uses = Buffer(repeatElement(nil, count: surface.slotCount))
    }

    /// Moves and lifts come first, then new contacts. With `catchesUp`, the clone gets the unmapped contacts that came
    /// down unseen.
    func read(_ frame: Frame, catchesUp: Bool) {
        tracker.read(frame)
        if count > 0 {
            for slot in 0..<tracker.slotsUsed {
                if let use = uses[slot] { follow(use, in: slot, isKernelMade: frame.kind == .kernelMade) }
            }
        }
        for slot in 0..<tracker.slotsUsed where tracker.wasTouched(slot) && uses[slot] == nil {
            rules.finishSteps()
            routes.refresh()
            let sample = tracker.sample(of: slot)
            let press =
                tracker.foundContactsDown ? adopt(sample, in: slot, catchesUp: catchesUp) : land(sample, in: slot)
            guard case let serial = tracker.serial(in: slot), serial != 0 else {
                lift(press)
                continue
            }
            uses[slot] = Use(serial: serial, press: press, style: sample.style)
            count += 1
        }
    }

    func forwardPassages() {
        while let passage = rules.forwarder.takePassage(for: source.id, ofKeys: false) {
            switch passage.kind {
            case .forward, .forwardWhole: clone?.admit(passage.press)
            case .release, .interrupt, .endUnseen: clone?.ended(passage.press)
            case .drop: clone?.forget(passage.press)
            }
        }
    }

    @inline(never)
    private func follow(_ use: Use, in slot: Int, isKernelMade: Bool) {
        let serial = tracker.serial(in: slot)
        let hasLifted = serial != use.serial
        if hasLifted {
            uses[slot] = nil
            count -= 1
        }
        guard rules.presses.isDown(use.press) else { return }
        // A mouse is released where it is. A panel's position means nothing without a finger.
        if !hasLifted || (serial == 0 && use.style.usesLeftButton && tracker.surface.reporting == .single) {
            let sample = tracker.sample(of: slot)
            uses[slot]?.style.add(sample.style)
            move(use.press, to: sample)
        }
        guard hasLifted else { return }
        if isKernelMade { rules.decide { $0.interrupt(use.press) } } else { lift(use.press) }
    }

    private func land(_ sample: ContactSample, in slot: Int) -> PressID {
        let (point, isPalm) = (tracker.surface.point(of: sample.axes), sample.axes.isPalm)
        if !isPalm, let press = rules.presses.nearestLifted(to: point, on: source) {
            rules.decide { $0.resume(press) }
            move(press, to: sample)
            return press
        }
        let (route, bridge) = (isPalm ? nil : routes.route(at: point), bridge)
        rules.fireTimersOfThisMoment()
        var press: PressID = 0
        rules.decide { press = $0.contactLanded(at: point, isPalm: isPalm, route, bridge: bridge, on: source) }
        clone?.landed(press, as: sample, in: slot)
        return press
    }

    @inline(never)
    private func adopt(_ sample: ContactSample, in slot: Int, catchesUp: Bool) -> PressID {
        let point = tracker.surface.point(of: sample.axes)
        let isWithheld = !catchesUp || routes.route(at: point) != nil
        var press: PressID = 0
        rules.decide {
            press = $0.contactWasFound(
                at: point, isPalm: sample.axes.isPalm, isWithheld: isWithheld, bridge: bridge, on: source)
        }
        clone?.landed(press, as: sample, in: slot)
        return press
    }

    private func move(_ press: PressID, to sample: ContactSample) {
        clone?.moved(press, to: sample)
        rules.decide { $0.contactMoved(press, to: tracker.surface.point(of: sample.axes), isPalm: sample.axes.isPalm) }
    }

    private func lift(_ press: PressID) {
        clone?.cameUp(press)
        rules.decide { $0.lift(press) }
    }

    /// How long the dropout of a contact that no button took may last.
    private var bridge: Interval { routes.takesContacts ? ButtonSettings.defaultChatter : .zero }
}
