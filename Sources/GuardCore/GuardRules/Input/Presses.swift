import GuardModel

/// The life of each press, under `chatter`, `min_press` and `max_press`.
///
///     input      ‾‾|____|‾|_______|‾‾‾‾‾‾‾‾‾‾       ‾‾|_______________|‾‾‾‾‾‾
///     min_press    [--)
///     max_press                                       [--------)
///     chatter           [-x       [----)                              [----)
///     press           counts           ends           counts   ends        gone
///
/// A press that ends while its input is down stays here, ignored, so that the input's bounces press nothing.
public final class Presses {
    /// An input that is down, or inside its `chatter` window.
    public struct Held {
        public fileprivate(set) var press: Press
        fileprivate var chatter: Interval
        /// `never` while it is down.
        fileprivate var upSince: Moment = .never
        /// When it will have lasted `min_press`. `never` once it counts, or if it never will.
        fileprivate var countsAt: Moment = .never
        /// The next of `min_press` and `max_press`.
        fileprivate var lengthTimer: Timers.Handle = .none
        fileprivate var chatterTimer: Timers.Handle = .none
        /// The place of its chord among the button's inputs.
        fileprivate var chord: Int32?
        fileprivate var timeDown: TimeDown = TimeDown(from: .longAgo)
        /// `max_press` waits until then, since the contact is scrolling slowly.
        fileprivate var movingUntil: Moment = .longAgo
        fileprivate var isDoubted: Bool = false
        fileprivate var phase: Phase = .underWay

        public var isDown: Bool { upSince == .never }
        public var isIgnored: Bool { if case .ignored = phase { true } else { false } }
        fileprivate var isRefused: Bool { if case .refused = phase { true } else { false } }
    }

    fileprivate enum Phase {
        case underWay
        /// It was rejected as it began.
        case refused(Reason)
        /// It is over, or came down unseen. Where `max_press` ended it, this was its route.
        case ignored(cutFrom: Route?)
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

    private let agenda: Agenda
    private let timers: Timers
    private let buttons: Buttons
    private let sleep: Sleep
    private let gestures: Gestures
    private let switches: Switches
    private let verdicts: Verdicts
    private let mashes: Mashes
    private let forwarder: Forwarder
    private var held: Buffer<Held> = Buffer()
    private var lastID: PressID = 0

    init(
        _ shared: SharedOwners, sleep: Sleep, gestures: Gestures, switches: Switches, verdicts: Verdicts,
        mashes: Mashes, forwarder: Forwarder
    ) {
        self.mashes = mashes
        agenda = shared.agenda
        timers = shared.timers
        buttons = shared.buttons
        self.switches = switches
        self.sleep = sleep
        self.gestures = gestures
        self.verdicts = verdicts
        self.forwarder = forwarder
    }

    // MARK: Questions

    public var isEmpty: Bool { held.isEmpty }
    /// That of the next press to begin.
    public var nextID: PressID { lastID + 1 }
    public var all: Walk { Walk(presses: self, device: nil) }

    public func on(_ device: DeviceID) -> Walk { Walk(presses: self, device: device) }
    public func isDown(_ id: PressID) -> Bool { index(of: id).map { held[$0].isDown } ?? false }

    public func involves(_ one: Held, _ key: Key) -> Bool {
        one.press.key == key || (one.chord != nil && chord(of: one).contains(key))
    }

    /// It returns empty for a single key.
    public func chord(of one: Held) -> [Key] {
        guard let button = one.press.button, let input = one.chord else { return [] }
        return buttons[button].settings.inputs[Int(input)].source.keys
    }

    func isUnderWay(_ id: PressID) -> Bool { index(of: id).map { !held[$0].isIgnored } ?? false }
    func isMapped(_ id: PressID) -> Bool { index(of: id).map { held[$0].press.button != nil } ?? false }
    func awaitsMinPress(_ id: PressID) -> Bool { index(of: id).map { held[$0].countsAt != .never } ?? false }

    // MARK: Beginning

    public func keyWentDown(_ key: Key, _ route: Route, on source: Source, refusal: Reason? = nil) {
        // A step has no length to measure.
        let chatter = key.isStep ? .zero : buttons[route.button].settings.chatter
        begin(
            Held(press: newPress(route, key: key, start: .origin, on: source), chatter: chatter, chord: route.chord),
            refusal: refusal)
    }

    /// No button maps it, and it is followed only to hide its bounces.
    public func mouseButtonWentDown(_ key: Key, on source: Source) {
        let press = newPress(nil, key: key, start: .origin, on: source)
        begin(Held(press: press, chatter: ButtonSettings.defaultChatter), refusal: nil)
    }

    /// Down and up at one instant.
    public func click(_ key: Key, _ route: Route, on source: Source, refusal: Reason?) {
        let press = newPress(route, key: key, start: .origin, on: source)
        begin(Held(press: press, chatter: .zero, chord: route.chord), refusal: refusal, hasLength: false)
        lift(press.id)
    }

    /// `key` is one that keeps the switch on, and went down unseen.
    public func switchWasSeen(_ button: ButtonID, heldBy key: Key?, on source: Source, _ look: Switches.Look) {
        let known = on(source.id).first { $0.press.key == key && key != nil && $0.isDown }
        guard known?.countsAt ?? .never == .never else { return }
        let id = key.map { known?.press.id ?? ignore($0, chatter: buttons[button].settings.chatter, on: source) }
        let press = Press(id ?? 0, Route(to: button), key: key, start: .origin, on: source, at: timers.now)
        switches.look(at: press, isDown: key != nil, look)
    }

    /// The key was down when its device was opened.
    public func keyWasFound(_ key: Key, _ route: Route?, on source: Source) {
        _ = ignore(key, chatter: route.map { buttons[$0.button].settings.chatter } ?? .zero, on: source)
    }

    @inline(__always)
    func contactLanded(_ landing: Landing, isExtra: Bool) -> PressID {
        lastID += 1
        let press = press(lastID, at: landing, began: landing.time)
        begin(Held(press: press, chatter: chatter(of: landing)), refusal: isExtra ? .extraFinger : nil)
        return press.id
    }

    func contactWasFound(_ landing: Landing, isForwarded: Bool) -> PressID {
        let press = newPress(nil, key: nil, start: landing.point, on: landing.source)
        held.append(
            Held(press: press, chatter: landing.bridge, phase: isForwarded ? .underWay : .ignored(cutFrom: nil)))
        if isForwarded { forwarder.pressCounted(press) }
        return press.id
    }

    /// A contact that does not count yet starts elsewhere, and keeps its time.
    func restart(_ id: PressID, as landing: Landing) {
        guard let index = index(of: id) else { return }
        gestures.pressEnded(id, cameUp: nil)
        timers.cancel(held[index].lengthTimer)
        mashes.forget(id)
        held[index].press = press(id, at: landing, began: held[index].press.began)
        held[index].chatter = chatter(of: landing)
        held[index].countsAt = .never
        guard let button = landing.route?.button else { return forwarder.pressCounted(held[index].press) }
        gestures.pressBegan(held[index].press)
        if !held[index].isDown { gestures.inputCameUp(id) }
        awaitLength(buttons[button].settings.minPress, of: index)
    }

    /// The helper has answered too late to withhold the contact. Its button still hears of it, and so gets busy.
    func contactWasRecognised(_ id: PressID, as landing: Landing) {
        var press = Press(id, landing.route, start: landing.point, on: landing.source.unfiltered, at: landing.time)
        press.control = landing.control.map(ControlMark.init)
        gestures.pressCounted(press)
    }

    // MARK: While it lasts

    func becameDrag(_ id: PressID) {
        guard let index = index(of: id), !held[index].isIgnored else { return }
        held[index].press.isDrag = true
        mashes.forget(id)
        gestures.pressBecameDrag(held[index].press)
        forwarder.pressBecameDrag(id)
    }

    /// The contact is no drag, and has still moved too far for a tap of a mash.
    func didStroke(_ id: PressID) { if let index = index(of: id) { held[index].press.isStroke = true } }

    func postponeCut(of id: PressID, until end: Moment) {
        guard let index = index(of: id), cutMoment(of: index) < end else { return }
        held[index].movingUntil = end
        if held[index].countsAt == .never && !held[index].isRefused { awaitCut(of: index) }
    }

    /// While a contact's position is in doubt, its `min_press` and holds wait.
    func setDoubted(_ id: PressID, _ isDoubted: Bool) {
        guard let index = index(of: id), held[index].isDoubted != isDoubted else { return }
        held[index].isDoubted = isDoubted
        gestures.setDoubted(id, isDoubted)
        checkLength(of: id)
    }

    public func lift(_ id: PressID) {
        guard let index = index(of: id), held[index].isDown else { return }
        held[index].upSince = timers.now
        noteRelease(of: index)
        guard held[index].chatter > .zero else { return end(id, interrupted: false) }
        held[index].chatterTimer = timers.set(.chatterOver(id), at: timers.now + held[index].chatter)
        gestures.inputCameUp(id)
    }

    /// Another key has come down, so what follows beyond the usual window is typing and no bounce.
    public func shortenWindow(of id: PressID) {
        guard let index = index(of: id), !held[index].isDown, held[index].chatter > ButtonSettings.defaultChatter else {
            return
        }
        let end = held[index].upSince + ButtonSettings.defaultChatter
        guard end > timers.now else { return self.end(id, interrupted: false) }
        held[index].chatterTimer = timers.move(held[index].chatterTimer, to: end, as: .chatterOver(id))
    }

    /// The input came back inside the `chatter` window.
    public func resume(_ id: PressID) {
        guard let index = index(of: id), !held[index].isDown else { return }
        rejectBounce(of: id)
        timers.cancel(held[index].chatterTimer)
        held[index].upSince = .never
        gestures.inputCameBack(id)
        if held[index].countsAt != .never, let button = held[index].press.button {
            held[index].timeDown.cameBack(at: timers.now)
            awaitLength(buttons[button].settings.minPress, of: index)
        }
        checkLength(of: id)
    }

    public func rejectBounce(of id: PressID) {
        guard let index = index(of: id) else { return }
        verdicts.reject(
            held[index].press, as: .chatter, gap: held[index].isDown ? nil : timers.now - held[index].upSince)
    }

    /// Acts on `min_press` or `max_press`. What falls due while the input is up waits for it to come back.
    func checkLength(of id: PressID) {
        guard let index = index(of: id), held[index].isDown, !held[index].isRefused else { return }
        if held[index].countsAt != .never {
            guard held[index].countsAt <= timers.now, !held[index].isDoubted else { return }
            held[index].countsAt = .never
            timers.cancel(held[index].lengthTimer)
            count(index)
        } else if cutMoment(of: index) <= timers.now {
            agenda.add(.cut(id))
        }
    }

    // MARK: Ending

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
        if !ended.isIgnored { close(ended, interrupted: interrupted, isInputDown: interrupted) }
        if switches.exist { switches.pressEnded(id, interrupted: interrupted) }
        if ended.isIgnored || ended.press.key == nil { agenda.add(.pressIsGone(id)) }
    }

    /// `max_press` ends it as if it had been released.
    func cut(_ id: PressID) {
        guard let index = index(of: id), !held[index].isIgnored else { return }
        let press = held[index].press
        noteRelease(of: index)
        close(held[index], interrupted: false, isInputDown: true)
        startIgnoring(index, cutFrom: press.button.map { Route(to: $0, isWildcard: press.isWildcard) })
    }

    /// The contact is stuck.
    func abandon(_ id: PressID) {
        guard let index = index(of: id), !held[index].isIgnored else { return }
        close(held[index], interrupted: true, isInputDown: true)
        gestures.dropWaiting(around: held[index].press)
        startIgnoring(index, cutFrom: nil)
    }

    /// The key is stuck. Returns what stands for it until it is gone.
    func abandon(_ key: Key, chatter: Interval, on source: Source) -> PressID {
        for other in on(source.id) where involves(other, key) && !other.isIgnored { interrupt(other.press.id) }
        let id = on(source.id).first { $0.press.key == key }?.press.id ?? ignore(key, chatter: chatter, on: source)
        forwarder.keyWasAbandoned(key, as: id, on: source)
        return id
    }

    /// The press has reached its first hold.
    func silenceKeys(ofChord id: PressID) {
        if let index = index(of: id), held[index].chord != nil { silenceKeys(of: held[index]) }
    }

    @inline(__always)
    private func begin(_ new: Held, refusal: Reason?, hasLength: Bool = true) {
        held.append(new)
        let index = held.count - 1
        let isAsleep = sleep.swallowsPress(on: new.press.device)
        if let reason = isAsleep ? .asleep : refusal {
            held[index].phase = .refused(reason)
            return verdicts.reject(new.press, as: reason, gap: nil)
        }
        guard let button = new.press.button else { return forwarder.pressCounted(new.press) }
        gestures.pressBegan(new.press)
        let minPress = buttons[button].settings.minPress
        if minPress > .zero && hasLength && new.press.key?.isStep != true {
            held[index].timeDown = TimeDown(from: new.press.began)
            awaitLength(minPress, of: index)
        } else {
            count(index)
        }
    }

    @inline(never)
    private func awaitLength(_ minPress: Interval, of index: Int) {
        held[index].countsAt = held[index].timeDown.reaches(minPress, began: held[index].press.began)
        setLengthTimer(of: index, to: held[index].countsAt)
    }

    private func awaitCut(of index: Int) {
        if case let cut = cutMoment(of: index), cut != .never { setLengthTimer(of: index, to: cut) }
    }

    private func setLengthTimer(of index: Int, to moment: Moment) {
        held[index].lengthTimer = timers.move(
            held[index].lengthTimer, to: max(moment, timers.now), as: .lengthReached(held[index].press.id))
    }

    /// A spike, an extra finger or a rebound is no release, or it would block the real press after it.
    private func noteRelease(of index: Int) {
        let press = held[index].press
        if held[index].countsAt != .never { return held[index].timeDown.cameUp(at: timers.now) }
        if case .refused(let reason) = held[index].phase, reason != .asleep { return }
        guard case .ignored(let route?) = held[index].phase else { return mashes.inputCameUp(press) }
        var whole = Press(press.id, route, key: press.key, start: press.start, on: press.source, at: press.began)
        whole.control = press.control
        mashes.inputCameUp(whole)
    }

    @inline(__always)
    private func count(_ index: Int) {
        gestures.pressCounted(held[index].press)
        if held[index].chord != nil, let button = held[index].press.button, !buttons[button].onlyHolds {
            silenceKeys(of: held[index])
        }
        if switches.exist { switches.pressCounted(held[index].press) }
        awaitCut(of: index)
    }

    @inline(never)
    private func silenceKeys(of chord: Held) {
        for other in on(chord.press.device) where other.press.id != chord.press.id && other.isDown {
            if let key = other.press.key, involves(chord, key) { gestures.pressJoinedChord(other.press.id) }
        }
    }

    private func cutMoment(of index: Int) -> Moment {
        guard let button = held[index].press.button, buttons[button].settings.maxPress > .zero,
            !held[index].press.isDrag
        else { return .never }
        return max(held[index].press.began + buttons[button].settings.maxPress, held[index].movingUntil)
    }

    private func close(_ ended: Held, interrupted: Bool, isInputDown: Bool) {
        timers.cancel(ended.lengthTimer)
        forwarder.pressEnded(ended.press, evenIfDown: isInputDown)
        if ended.countsAt != .never && !interrupted { verdicts.reject(ended.press, as: .tooShort, gap: nil) }
        gestures.pressEnded(ended.press.id, cameUp: interrupted ? nil : min(ended.upSince, timers.now))
    }

    private func startIgnoring(_ index: Int, cutFrom route: Route?) {
        let press = held[index].press
        held[index].press = Press(press.id, nil, key: press.key, start: press.start, on: press.source, at: press.began)
        held[index].press.control = press.control
        held[index].phase = .ignored(cutFrom: route)
        held[index].countsAt = .never
    }

    private func ignore(_ key: Key, chatter: Interval, on source: Source) -> PressID {
        let press = newPress(nil, key: key, start: .origin, on: source)
        held.append(Held(press: press, chatter: chatter, phase: .ignored(cutFrom: nil)))
        return lastID
    }

    private func newPress(_ route: Route?, key: Key?, start: Point, on source: Source) -> Press {
        lastID += 1
        var press = Press(lastID, route, key: key, start: start, on: source, at: timers.now)
        mashes.mark(&press)
        return press
    }

    @inline(__always)
    private func press(_ id: PressID, at landing: Landing, began: Moment) -> Press {
        var press = Press(id, landing.route, start: landing.point, on: landing.source, at: began)
        press.control = landing.control.map(ControlMark.init)
        mashes.mark(&press)
        return press
    }

    private func chatter(of landing: Landing) -> Interval {
        landing.route.map { buttons[$0.button].settings.chatter } ?? landing.bridge
    }

    private func index(of id: PressID) -> Int? { held.indices.first { held[$0].press.id == id } }

    private func index(after id: PressID, on device: DeviceID?) -> Int? {
        held.indices.first { held[$0].press.id > id && device ?? held[$0].press.device == held[$0].press.device }
    }
}
