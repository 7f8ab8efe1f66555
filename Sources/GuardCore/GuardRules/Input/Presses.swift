import GuardModel

/// The life of each press, under `chatter` and `min_press`.
///
///     input      ‾‾|____|‾|_______|‾‾‾‾‾‾‾‾‾‾
///     min_press    [--)
///     chatter           [-x       [----)
///     press           counts           ends
public final class Presses {
    /// A press that is down, or inside its `chatter` window.
    public struct Held {
        public fileprivate(set) var press: Press
        fileprivate let chatter: Interval
        fileprivate var position: Point
        /// `never` while it is down.
        fileprivate var upSince: Moment = .never
        /// When it will have lasted `min_press`. `never` once it counts, or if it never will.
        fileprivate var countsAt: Moment = .never
        fileprivate var minPressTimer: Timers.Handle = .none
        fileprivate var chatterTimer: Timers.Handle = .none
        /// The place of its chord among the button's inputs.
        public fileprivate(set) var chord: Int32?
        fileprivate var isPalm: Bool = false

        public var isDown: Bool { upSince == .never }
    }

    /// Oldest first. Presses may end while it is being walked.
    public struct Walk: Sequence, IteratorProtocol {
        fileprivate let presses: Presses
        fileprivate let device: DeviceID?
        fileprivate var last: PressID = 0

        public mutating func next() -> Held? {
            guard let index = presses.index(after: last, on: device) else { return nil }
            last = presses.held[index].press.id
            return presses.held[index]
        }
    }

    private let timers: Timers
    private let buttons: Buttons
    private let sleep: Sleep
    private let gestures: Gestures
    private let verdicts: Verdicts
    private let forwarder: Forwarder
    private var held: Buffer<Held> = Buffer()
    private var lastID: PressID = 0

    init(_ basics: Basics, sleep: Sleep, gestures: Gestures, verdicts: Verdicts, forwarder: Forwarder) {
        (timers, buttons) = (basics.timers, basics.buttons)
        (self.sleep, self.gestures, self.verdicts, self.forwarder) = (sleep, gestures, verdicts, forwarder)
    }

    public var isEmpty: Bool { held.isEmpty }
    public var all: Walk { Walk(presses: self, device: nil) }

    public func on(_ device: DeviceID) -> Walk { Walk(presses: self, device: device) }

    public func isUnderWay(_ id: PressID) -> Bool { index(of: id) != nil }
    public func isDown(_ id: PressID) -> Bool { index(of: id).map { held[$0].isDown } ?? false }

    public func keyWentDown(_ key: Key, _ route: Route, on source: Source) {
        let press = newPress(route, key: key, start: .origin, on: source)
        // A step has no length to measure.
        let chatter = key.isStep ? .zero : buttons[route.button].settings.chatter
        let minPress = key.isStep ? .zero : buttons[route.button].settings.minPress
        begin(Held(press: press, chatter: chatter, position: press.start, chord: route.chord), minPress: minPress)
    }

    /// `bridge` is the `chatter` of a contact that no button takes.
    public func contactLanded(at point: Point, isPalm: Bool, _ route: Route?, bridge: Interval, on source: Source)
        -> PressID
    {
        let press = newPress(route, key: nil, start: point, on: source)
        let chatter = route.map { buttons[$0.button].settings.chatter } ?? bridge
        begin(
            Held(press: press, chatter: chatter, position: point, isPalm: isPalm),
            minPress: route.map { buttons[$0.button].settings.minPress } ?? .zero)
        return press.id
    }

    /// A contact that came down unseen presses nothing, and neither do its dropouts.
    public func contactWasFound(at point: Point, isPalm: Bool, isWithheld: Bool, bridge: Interval, on source: Source)
        -> PressID
    {
        let press = newPress(nil, key: nil, start: point, on: source)
        held.append(Held(press: press, chatter: bridge, position: point, isPalm: isPalm))
        forwarder.pressCounted(press, withholding: isWithheld ? .always : .none)
        return press.id
    }

    /// The contact that one landing at `point` would continue.
    public func nearestLifted(to point: Point, on source: Source) -> PressID? {
        var nearest: PressID?
        var least = source.radius + 1
        for index in held.indices where held[index].press.device == source.id && !held[index].isDown {
            guard held[index].press.key == nil, !held[index].isPalm, case let distance = held[index].position.distance(to: point), distance < least
            else { continue }
            (nearest, least) = (held[index].press.id, distance)
        }
        return nearest
    }

    public func contactMoved(_ id: PressID, to point: Point, isPalm: Bool) {
        guard let index = index(of: id) else { return }
        held[index].position = point
        held[index].isPalm = isPalm
        // A finger that turns out to be a palm is no tap or hold either.
        guard !held[index].press.isDrag,
            isPalm || point.distance(to: held[index].press.start) > held[index].press.source.radius
        else {
            return
        }
        held[index].press.isDrag = true
        gestures.pressBecameDrag(held[index].press)
        forwarder.pressBecameDrag(id)
    }

    public func lift(_ id: PressID) {
        guard let index = index(of: id), held[index].isDown else { return }
        held[index].upSince = timers.now
        guard held[index].chatter > .zero else { return end(id, interrupted: false) }
        held[index].chatterTimer = timers.set(.chatterOver(id), at: timers.now + held[index].chatter)
        gestures.inputCameUp(id)
    }

    /// The input came back inside the `chatter` window.
    public func resume(_ id: PressID) {
        guard let index = index(of: id), !held[index].isDown else { return }
        rejectBounce(of: id)
        timers.cancel(held[index].chatterTimer)
        held[index].upSince = .never
        gestures.inputCameBack(id)
        countIfDue(id)
    }

    public func rejectBounce(of id: PressID) {
        guard let index = index(of: id) else { return }
        verdicts.reject(
            held[index].press, as: .chatter, gap: held[index].isDown ? nil : timers.now - held[index].upSince)
    }

    /// Ends a press that nobody released, and drops the gestures that wait on its timers.
    public func interrupt(_ id: PressID) {
        guard let index = index(of: id) else { return }
        let press = held[index].press
        end(id, interrupted: true)
        gestures.dropWaiting(around: press)
    }

    public func end(_ id: PressID, interrupted: Bool) {
        guard let index = index(of: id) else { return }
        let ended = held.remove(at: index)
        timers.cancel(ended.chatterTimer)
        timers.cancel(ended.minPressTimer)
        forwarder.pressEnded(ended.press, interrupted: interrupted)
        if ended.countsAt != .never && !interrupted { verdicts.reject(ended.press, as: .tooShort, gap: nil) }
        gestures.pressEnded(id, cameUp: interrupted ? nil : min(ended.upSince, timers.now))
    }

    /// What falls due while the input is up waits for it to come back.
    func countIfDue(_ id: PressID) {
        guard let index = index(of: id), held[index].isDown, held[index].countsAt <= timers.now else {
            return
        }
        held[index].countsAt = .never
        timers.cancel(held[index].minPressTimer)
        gestures.pressCounted(held[index].press)
    }

    private func newPress(_ route: Route?, key: Key?, start: Point, on source: Source) -> Press {
        lastID += 1
        return Press(
            id: lastID, began: timers.now, start: start, source: source, key: key, button: route?.button,
            isWildcard: route?.isWildcard ?? false)
    }

    @inline(__always)
    private func begin(_ new: Held, minPress: Interval) {
        held.append(new)
        if sleep.swallowsPress(on: new.press.device) { return verdicts.reject(new.press, as: .asleep, gap: nil) }
        guard new.press.button != nil else { return forwarder.pressCounted(new.press) }
        gestures.pressBegan(new.press)
        guard minPress > .zero else { return gestures.pressCounted(new.press) }
        held[held.count - 1].countsAt = timers.now + minPress
        held[held.count - 1].minPressTimer = timers.set(.minPressReached(new.press.id), at: timers.now + minPress)
    }

    private func index(of id: PressID) -> Int? { held.indices.first { held[$0].press.id == id } }

    private func index(after id: PressID, on device: DeviceID?) -> Int? {
        held.indices.first { held[$0].press.id > id && device ?? held[$0].press.device == held[$0].press.device }
    }
}
