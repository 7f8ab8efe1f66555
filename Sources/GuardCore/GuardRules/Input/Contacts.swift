import GuardModel

/// Where each contact is, as far as the rules believe its samples, and whether it is a drag.
///
///     samples    a  a  X  a        a  a  B  B
///     doubted          [--)              [--)
///     believed   a  a     a        a  a     B      a stray sample is dropped, and a real jump comes one sample late
public final class Contacts {
    private struct Contact {
        let id: PressID
        var source: Source
        var start: Point
        var position: Point
        /// It came down unseen.
        var isFound: Bool = false
        var isPalm: Bool
        var isDrag: Bool = false
        var hasMoved: Bool = false
        var isStill: Bool = true
        /// It has been this far from its start, to within half a percent of the panel.
        var farthest: Int64 = 0
    }

    /// A sample that lies more than `radius` from the one before.
    private struct Doubt {
        let contact: PressID
        let point: Point
        /// Where the contact would go, had it started there. Only for its second sample.
        var restart: Landing?
        /// It stops when the contact comes up. The sample then matters only if the contact comes back near it.
        let timer: Timers.Handle
    }

    private static let patience: Interval = .milliseconds(40)
    /// A contact that has made no headway for this long is not scrolling.
    private static let scrollPause: Interval = .milliseconds(200)

    private let timers: Timers
    private let presses: Presses
    private let stuck: StuckWatch
    private let lifts: Lifts
    let slides: Slides
    private let forwarder: Forwarder
    private var contacts: Buffer<Contact> = Buffer()
    private var doubts: Buffer<Doubt> = Buffer(capacity: 1)

    init(_ shared: SharedOwners, presses: Presses, stuck: StuckWatch, lifts: Lifts, forwarder: Forwarder) {
        timers = shared.timers
        slides = Slides(shared)
        self.presses = presses
        self.stuck = stuck
        self.lifts = lifts
        self.forwarder = forwarder
    }

    // MARK: Landing

    /// The contact that one landing at `point` would continue.
    public func nearestLifted(to point: Point, on device: DeviceID) -> PressID? {
        var nearest: PressID?
        var least = Int64.max
        for index in contacts.indices
        where contacts[index].source.id == device && !contacts[index].isPalm && !presses.isDown(contacts[index].id) {
            let contact = contacts[index]
            let doubted = doubt(about: contact.id).flatMap {
                contact.source.reach.nearness(of: doubts[$0].point, to: point)
            }
            let reach = contact.isStill ? contact.source.reach.atRest : contact.source.reach
            let distance = min(reach.nearness(of: contact.position, to: point) ?? .max, doubted ?? .max)
            if distance < least {
                nearest = contact.id
                least = distance
            }
        }
        return nearest
    }

    /// A contact that stood still and has come up, and whose lift is still held back.
    public func liftedTap(on device: DeviceID) -> PressID? {
        contacts.first {
            $0.source.id == device && $0.isStill && !presses.isDown($0.id) && forwarder.isForwarded($0.id)
        }?.id
    }

    /// The contacts that count towards `fingers`, oldest first: those that are down, or else those whose lift is held
    /// back.
    public func fingers(on device: DeviceID, down: Bool) -> some Collection<PressID> {
        contacts.indices.lazy.map { self.contacts[$0] }.filter { [self] in
            $0.source.id == device && !$0.isPalm && !$0.isFound && presses.isDown($0.id) == down
                && !stuck.isStuck($0.id)
        }.map { $0.id }
    }

    public func landed(_ landing: Landing, isPalm: Bool, isExtra: Bool) -> PressID {
        let id = presses.contactLanded(landing, isExtra: isExtra)
        contacts.append(
            Contact(id: id, source: landing.source, start: landing.point, position: landing.point, isPalm: isPalm))
        if landing.source.watchesForStuck { stuck.contactLanded(id, landing) }
        slides.contactLanded(id, landing)
        return id
    }

    /// The helper's answer has come late. It counts only while the finger is down, since the page changes after that.
    public func recognised(_ id: PressID, as landing: Landing) {
        guard let index = index(of: id), presses.isDown(id), presses.isUnderWay(id), contacts[index].isStill,
            !contacts[index].source.isFiltered || forwarder.isForwarded(id)
        else { return }
        slides.contactLanded(id, landing)
        presses.contactWasRecognised(id, as: landing)
    }

    /// A contact that came down unseen presses nothing, and neither do its dropouts.
    public func found(_ landing: Landing, isPalm: Bool, isForwarded: Bool) -> PressID {
        let id = presses.contactWasFound(landing, isForwarded: isForwarded)
        contacts.append(
            Contact(
                id: id, source: landing.source, start: landing.point, position: landing.point, isFound: !isForwarded,
                isPalm: isPalm))
        if landing.source.watchesForStuck { stuck.contactLanded(id, landing) }
        return id
    }

    // MARK: Moving

    /// The next sample settles a doubt. To be called before `moved`, and before the contact is resumed.
    public func settleDoubt(about id: PressID, by next: Point) {
        guard let doubt = doubt(about: id), let index = index(of: id) else { return }
        let reach = contacts[index].source.reach
        let isStray =
            reach.distance(from: next, to: contacts[index].position)
            < reach.distance(from: next, to: doubts[doubt].point)
        if isStray { endDoubt(doubt) } else { believe(id) }
    }

    /// True if the clone is to show the sample. `landing` is asked where the contact would go, had it started there.
    public func moved(_ id: PressID, to point: Point, isPalm: Bool, landing: () -> Landing) -> Bool {
        guard let index = index(of: id) else { return false }
        defer { contacts[index].hasMoved = true }
        contacts[index].isPalm = isPalm
        guard contacts[index].isDrag || isPalm || contacts[index].source.reach.joins(contacts[index].position, point)
        else {
            let timer = timers.set(.doubtOver(id), at: timers.now + Contacts.patience)
            doubts.append(
                Doubt(contact: id, point: point, restart: contacts[index].hasMoved ? nil : landing(), timer: timer))
            presses.setDoubted(id, true)
            // Input that no button maps is left alone.
            return !contacts[index].source.isSteady && !presses.isMapped(id)
        }
        return move(index, to: point)
    }

    func believe(_ id: PressID) {
        guard let doubt = doubt(about: id), let index = index(of: id) else { return }
        if let landing = doubts[doubt].restart, presses.awaitsMinPress(id) {
            // The first sample was the stray one.
            contacts[index] = Contact(
                id: id, source: landing.source, start: landing.point, position: landing.point, isPalm: false,
                hasMoved: true)
            forwarder.contactWasBelieved(id, on: landing.source, asItsStart: true)
            presses.restart(id, as: landing)
            if landing.source.watchesForStuck { stuck.contactLanded(id, landing) }
        } else if move(index, to: doubts[doubt].point) {
            forwarder.contactWasBelieved(id, on: contacts[index].source, asItsStart: false)
        }
        endDoubt(doubt)
    }

    // MARK: Lifting

    /// To be called before the press is lifted, so that a `hold` or `min_press` that waited on a doubt still fires.
    public func willLift(_ id: PressID) {
        guard let doubt = doubt(about: id) else { return }
        timers.cancel(doubts[doubt].timer)
        presses.setDoubted(id, false)
    }

    public func lift(_ id: PressID) {
        // A stuck contact that flickers must not keep its button blocked.
        if !stuck.isStuck(id) { lifts.appMayClick(id) }
        stuck.contactCameUp(id)
        presses.lift(id)
    }

    public func resume(_ id: PressID) {
        stuck.contactCameBack(id)
        presses.resume(id)
    }

    func pressIsGone(_ id: PressID) {
        if let doubt = doubt(about: id) { timers.cancel(doubts.remove(at: doubt).timer) }
        if let index = index(of: id) { contacts.remove(at: index) }
        if stuck.isStuck(id) { lifts.appMayClick(id) }
        lifts.forget(id)
        slides.pressEnded(id)
    }

    /// The buttons that they would go to may be gone.
    func forgetRestarts() {
        for index in doubts.indices { doubts[index].restart = nil }
    }

    private func move(_ index: Int, to point: Point) -> Bool {
        contacts[index].position = point
        if !contacts[index].isDrag { noteHeadway(of: index) }
        // A finger that turns out to be a palm is no tap or hold either.
        if !contacts[index].isDrag,
            contacts[index].isPalm || !contacts[index].source.reach.joins(contacts[index].start, point)
        {
            becomeDrag(index)
        }
        return slides.moved(contacts[index].id, to: point)
            ?? (contacts[index].isDrag || !contacts[index].source.isSteady)
    }

    private func noteHeadway(of index: Int) {
        let reach = contacts[index].source.reach
        if !reach.atRest.joins(contacts[index].start, contacts[index].position) { contacts[index].isStill = false }
        let distance = reach.distance(from: contacts[index].start, to: contacts[index].position)
        guard distance >= max(contacts[index].farthest + reach.percent / 2, reach.percent) else { return }
        contacts[index].farthest = distance
        if distance > 5 * reach.percent && !contacts[index].source.isSteady { presses.didStroke(contacts[index].id) }
        presses.postponeCut(of: contacts[index].id, until: timers.now + Contacts.scrollPause)
    }

    @inline(never)
    private func becomeDrag(_ index: Int) {
        let id = contacts[index].id
        let device = contacts[index].source.id
        contacts[index].isDrag = true
        lifts.forget(id)
        stuck.contactBecameDrag(id)
        presses.becameDrag(id)
        guard forwarder.isForwarded(id), !contacts[index].isPalm else { return }
        // One finger of a pinch may stay where it is.
        for at in contacts.indices where contacts[at].source.id == device && presses.isDown(contacts[at].id) {
            let other = contacts[at]
            forwarder.pressBecameDrag(other.id)
        }
    }

    private func endDoubt(_ index: Int) {
        let ended = doubts.remove(at: index)
        timers.cancel(ended.timer)
        presses.setDoubted(ended.contact, false)
    }

    private func index(of id: PressID) -> Int? { contacts.indices.first { contacts[$0].id == id } }
    private func doubt(about id: PressID) -> Int? { doubts.indices.first { doubts[$0].contact == id } }
}
