import GuardInput
import GuardModel
import GuardRules

/// Turns one device's contacts into presses, and tells its clone which of them to show, and where.
final class ContactReader {
    /// The press that a slot's contact belongs to.
    private struct Use {
        var axes: ContactAxes
        let serial: UInt64
        let press: PressID
        var style: ContactStyle
    }

    /// How many are down on the source.
    private(set) var count: Int = 0
    private(set) var landings: UInt64 = 0
    let question: HelperQuestion
    private let rules: Rules
    private let contacts: Contacts
    private let source: Source
    private let routes: Routes
    private let tracker: ContactTracker
    private let clone: ClonedContacts?
    private let fingerLimit: Int
    private let size: ScreenSize?
    /// They are listed by slot.
    private var uses: Buffer<Use?>
    /// This is the time of the frame that the tracker has read last.
    private var frameTime: Moment = .zero
    /// The position rules have judged this contact, since the helper was slow.
    private var unanswered: (ticket: UInt64, press: PressID, point: Point, time: Moment)?

    init(rules: Rules, source: Source, entry: DeviceEntry, routes: Routes, surface: Surface, clone: ClonedContacts?) {
        self.rules = rules
        contacts = rules.contacts
        question = HelperQuestion(rules: rules)
        self.source = source
        self.routes = routes
        self.clone = clone
        fingerLimit = entry.fingers ?? .max
        size = entry.size
        tracker = ContactTracker(surface: surface)
        uses = Buffer(repeatElement(nil, count: surface.slotCount))
    }

    /// Moves and lifts come first, then new contacts. With `catchesUp`, the clone gets the unmapped contacts that came
    /// down unseen.
    func read(_ frame: Frame, at time: Moment, catchesUp: Bool) {
        frameTime = time
        tracker.read(frame)
        if count > 0 {
            for slot in 0..<tracker.slotsUsed where uses[slot] != nil {
                follow(slot, isKernelMade: frame.kind == .kernelMade)
            }
        }
        readLandings(from: 0, catchesUp: catchesUp)
    }

    /// Goes on with the frame, once its question has an answer or has been given up on.
    @inline(never)
    func resume() {
        guard case .answered(let slot, let control, let missedTicket) = question.state else { return }
        question.close()
        rules.finishSteps()
        let sample = tracker.sample(of: slot)
        let press = land(sample, in: slot, on: control)
        unanswered = missedTicket.map { ($0, press, tracker.surface.point(of: sample.axes), frameTime) }
        keep(press, sample, in: slot)
        readLandings(from: slot + 1, catchesUp: false)
    }

    /// On a slow machine, `until_gone` still begins if the finger is down when the answer comes.
    func takeLateAnswer(_ control: Control, for ticket: UInt64) {
        guard let missed = unanswered, missed.ticket == ticket else { return }
        unanswered = nil
        let landing = landing(at: missed.point, isPalm: false, time: missed.time, control: control)
        guard let button = landing.route?.button, rules.buttons[button].waitsUntilGone else { return }
        rules.decide { _ in contacts.recognised(missed.press, as: landing) }
    }

    @inline(__always)
    private func readLandings(from first: Int, catchesUp: Bool) {
        for slot in first..<tracker.slotsUsed where tracker.wasTouched(slot) && uses[slot] == nil {
            rules.finishSteps()
            let sample = tracker.sample(of: slot)
            if tracker.foundContactsDown {
                keep(adopt(sample, in: slot, catchesUp: catchesUp), sample, in: slot)
            } else if let press = continueDropout(sample) {
                keep(press, sample, in: slot)
            } else {
                if rules.screen.hasHelper && asksHelper(about: sample, in: slot) { return }
                keep(land(sample, in: slot, on: nil), sample, in: slot)
            }
        }
    }

    @inline(__always)
    private func keep(_ press: PressID, _ sample: ContactSample, in slot: Int) {
        guard case let serial = tracker.serial(in: slot), serial != 0 else { return lift(press) }
        uses[slot] = Use(axes: sample.axes, serial: serial, press: press, style: sample.style)
        count += 1
    }

    @inline(never)
    private func asksHelper(about sample: ContactSample, in slot: Int) -> Bool {
        routes.refresh()
        return routes.wantsControls && !sample.axes.isPalm
            && question.ask(about: tracker.surface.point(of: sample.axes), in: slot, landedAt: frameTime)
    }

    func forwardCloneOrders() {
        while let order = rules.forwarder.takeCloneOrder(for: source.id, ofKeys: false) {
            switch order.kind {
            case .forward, .forwardWhole: clone?.admit(order.press)
            case .release, .interrupt, .endUnseen: clone?.ended(order.press)
            case .drop: clone?.forget(order.press)
            case .believe: clone?.believeLatest(of: order.press, asItsStart: false)
            case .restart: clone?.believeLatest(of: order.press, asItsStart: true)
            }
        }
    }

    @inline(never)
    private func follow(_ slot: Int, isKernelMade: Bool) {
        guard let use = uses[slot] else { return }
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
            uses[slot]?.axes = sample.axes
            // A frame about another finger is no sample of this one.
            if sample.axes == use.axes { clone?.sampled(use.press, sample) } else { move(use.press, to: sample) }
        }
        guard hasLifted else { return }
        if isKernelMade { rules.decide { $0.interrupt(use.press) } } else { lift(use.press) }
    }

    @inline(__always)
    private func continueDropout(_ sample: ContactSample) -> PressID? {
        guard !sample.axes.isPalm,
            let press = contacts.nearestLifted(to: tracker.surface.point(of: sample.axes), on: source.id)
        else { return nil }
        move(press, to: sample, isBack: true)
        return press
    }

    private func land(_ sample: ContactSample, in slot: Int, on control: Control?) -> PressID {
        let point = tracker.surface.point(of: sample.axes)
        let isPalm = sample.axes.isPalm
        landings &+= 1
        // Otherwise the app would see two fingers, and take two taps for a pinch.
        while !isPalm, let tap = contacts.liftedTap(on: source.id) {
            rules.decide { $0.end(tap, interrupted: false) }
            rules.finishSteps()
        }
        let landing = landing(at: point, isPalm: isPalm, time: frameTime, control: control)
        rules.fireTimersOfThisMoment()
        let isExtra = fingerLimit != .max && !makeRoomForFinger()
        var press: PressID = 0
        rules.decide { _ in press = contacts.landed(landing, isPalm: isPalm, isExtra: isExtra) }
        clone?.landed(press, as: sample, in: slot)
        return press
    }

    /// False if `fingers` are down already. A lift that is held back gives way, or the app would see one too many.
    @inline(never)
    private func makeRoomForFinger() -> Bool {
        let room = fingerLimit - contacts.fingers(on: source.id, down: true).count
        guard room > 0 else { return false }
        while clone != nil, case let lifted = contacts.fingers(on: source.id, down: false), lifted.count >= room,
            let oldest = lifted.first
        {
            rules.decide { $0.end(oldest, interrupted: false) }
            rules.finishSteps()
        }
        return true
    }

    @inline(never)
    private func adopt(_ sample: ContactSample, in slot: Int, catchesUp: Bool) -> PressID {
        let landing = landing(at: tracker.surface.point(of: sample.axes), isPalm: false)
        let isForwarded = catchesUp && landing.route == nil && makeRoomForFinger()
        var press: PressID = 0
        rules.decide { _ in press = contacts.found(landing, isPalm: sample.axes.isPalm, isForwarded: isForwarded) }
        if isForwarded { clone?.landed(press, as: sample, in: slot) }
        return press
    }

    @inline(never)
    private func move(_ press: PressID, to sample: ContactSample, isBack: Bool = false) {
        let point = tracker.surface.point(of: sample.axes)
        rules.decide { _ in contacts.settleDoubt(about: press, by: point) }
        if isBack { rules.decide { _ in contacts.resume(press) } }
        // A sample that has just been believed is still the clone's latest.
        forwardCloneOrders()
        clone?.sampled(press, sample)
        var isShown = false
        rules.decide { _ in
            isShown = contacts.moved(press, to: point, isPalm: sample.axes.isPalm) { landing(at: point, isPalm: false) }
        }
        if isShown { clone?.showLatest(of: press) }
    }

    @inline(never)
    private func lift(_ press: PressID) {
        clone?.cameUp(press)
        rules.decide { _ in contacts.willLift(press) }
        rules.decide { _ in contacts.lift(press) }
    }

    @inline(__always)
    private func landing(at point: Point, isPalm: Bool, time: Moment = .longAgo, control: Control? = nil) -> Landing {
        routes.refresh()
        let route = isPalm ? nil : route(at: point, on: control)
        var own = source
        if let button = route?.button, let radius = rules.buttons[button].settings.radius {
            own.reach = tracker.surface.reach(of: radius, pixels: size)
        }
        let bridge = routes.takesContacts ? ButtonSettings.defaultChatter : .zero
        return Landing(at: point, route, on: own, bridge: bridge, time: time, control: control)
    }

    @inline(__always)
    private func route(at point: Point, on control: Control?) -> Route? {
        if let control { return routes.route(on: control) ?? routes.route(at: point) }
        if let busy = rules.screen.busyButton(at: point), routes.takesControls(of: busy) { return Route(to: busy) }
        return routes.route(at: point)
    }
}
