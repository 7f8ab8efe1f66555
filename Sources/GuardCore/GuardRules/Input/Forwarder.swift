import GuardModel

/// What a filtered device's clone is to do about one press.
public struct CloneOrder {
    public enum Kind {
        case forward
        /// Forward a press that is over already.
        case forwardWhole
        case release
        /// Release it although its input may be down.
        case interrupt
        /// It is over, and may yet be forwarded.
        case endUnseen
        /// It is over, and will never be forwarded.
        case drop
        /// Show the contact's latest sample after all.
        case believe
        /// That sample is where the contact starts.
        case restart
    }

    public let kind: Kind
    public let press: PressID
    /// It is nil for a contact.
    public let key: Key?
    fileprivate let device: DeviceID
}

/// Which presses reach a filtered device's clone, and when.
public final class Forwarder {
    /// What keeps a press from the clone, from the weakest up.
    enum Withholding: UInt8, Comparable {
        case none, untilDrag, always

        /// So that lists still scroll, a tap that came too soon on `anywhere` or on a control is let through if it
        /// becomes a drag. That is too much of a risk where a click starts work.
        init(for reason: Reason, of press: Press, hasWork: Bool) {
            self =
                (press.isWildcard || (press.control != nil && !hasWork)) && (reason == .cooldown || reason == .quiet)
                ? .untilDrag : .always
        }

        static func < (left: Withholding, right: Withholding) -> Bool { left.rawValue < right.rawValue }
    }

    /// A press that counts. It stays here until it is over and has all its verdicts.
    private struct Candidate {
        let press: PressID
        let device: DeviceID
        let key: Key?
        let button: ButtonID?
        /// The `press` actions that have not judged it yet.
        var awaitedVerdicts: Int
        var withholding: Withholding
        var isDrag: Bool
        var wasRejected: Bool = false
        var isForwarded: Bool = false
        var hasEnded: Bool = false
    }

    private let agenda: Agenda
    private let buttons: Buttons
    private var candidates: Buffer<Candidate> = Buffer()
    private var cloneOrders: Buffer<CloneOrder> = Buffer()

    init(_ shared: SharedOwners) {
        agenda = shared.agenda
        buttons = shared.buttons
    }

    public var hasCloneOrders: Bool { !cloneOrders.isEmpty }

    /// The oldest that is about the device's keys, or else about its contacts.
    public func takeCloneOrder(for device: DeviceID, ofKeys: Bool) -> CloneOrder? {
        cloneOrders.indices.first { cloneOrders[$0].device == device && (cloneOrders[$0].key != nil) == ofKeys }
            .map { cloneOrders.remove(at: $0) }
    }

    public func isForwarded(_ id: PressID) -> Bool { index(of: id).map { candidates[$0].isForwarded } ?? false }

    /// Whether the desktop gets a press that has this verdict. It is nil where another action may yet withhold it.
    func delivers(_ press: Press, isAccepted: Bool) -> Bool? {
        guard press.source.access == .filter else { return press.source.access != .exclusive }
        if isForwarded(press.id) || press.key?.isAlwaysForwarded == true { return true }
        guard let button = press.button, isAccepted, !buttons[button].settings.consumes else { return false }
        return buttons[button].pressActions.count == 1 ? true : nil
    }

    @inline(__always)
    func pressCounted(_ press: Press, awaitedVerdicts: Int = 0, withholding: Withholding = .none) {
        guard press.source.isFiltered else { return }
        let isConsumed = press.button.map { buttons[$0].settings.consumes } ?? false
        candidates.append(
            Candidate(
                press: press.id, device: press.device, key: press.key, button: press.button,
                awaitedVerdicts: awaitedVerdicts,
                withholding: isConsumed ? .always : withholding, isDrag: press.isDrag))
        if awaitedVerdicts == 0 { forwardIfAllowed(candidates.count - 1) }
    }

    /// Takes the verdict of one `press` action. `reason` is nil for an acceptance.
    @inline(__always)
    func pressWasJudged(_ press: Press, reason: Reason?, hasWork: Bool) {
        guard press.source.isFiltered, let index = index(of: press.id) else { return }
        candidates[index].awaitedVerdicts -= 1
        if let reason {
            candidates[index].wasRejected = true
            candidates[index].withholding = max(
                candidates[index].withholding, Withholding(for: reason, of: press, hasWork: hasWork))
        }
        forwardIfAllowed(index)
        forgetIfOver(index)
    }

    func pressBecameDrag(_ id: PressID) {
        guard let index = index(of: id) else { return }
        candidates[index].isDrag = true
        forwardIfAllowed(index)
    }

    func pressEnded(_ press: Press, evenIfDown: Bool) {
        guard press.source.isFiltered else { return }
        guard let index = index(of: press.id) else {
            return cloneOrders.append(CloneOrder(kind: .drop, press: press.id, key: press.key, device: press.device))
        }
        candidates[index].hasEnded = true
        pass(index, !candidates[index].isForwarded ? .endUnseen : evenIfDown ? .interrupt : .release)
        forgetIfOver(index)
    }

    func contactWasBelieved(_ id: PressID, on source: Source, asItsStart: Bool) {
        if source.isFiltered {
            cloneOrders.append(
                CloneOrder(kind: asItsStart ? .restart : .believe, press: id, key: nil, device: source.id))
        }
    }

    func keyWasAbandoned(_ key: Key, as id: PressID, on source: Source) {
        if source.isFiltered {
            cloneOrders.append(CloneOrder(kind: .interrupt, press: id, key: key, device: source.id))
        }
    }

    func isConsistent(isUnderWay: (PressID) -> Bool, isAwaited: (PressID) -> Bool) -> Bool {
        candidates.allSatisfy {
            $0.hasEnded != isUnderWay($0.press) && $0.awaitedVerdicts >= 0
                && ($0.awaitedVerdicts == 0 || isAwaited($0.press))
        }
    }

    private func forwardIfAllowed(_ index: Int) {
        let withholding = candidates[index].withholding
        guard candidates[index].awaitedVerdicts == 0, !candidates[index].isForwarded,
            withholding == .none || (withholding == .untilDrag && candidates[index].isDrag)
        else { return }
        candidates[index].isForwarded = true
        pass(index, candidates[index].hasEnded ? .forwardWhole : .forward)
        if candidates[index].wasRejected, let button = candidates[index].button {
            agenda.add(.announceForwarded(button, candidates[index].device))
        }
    }

    @inline(__always)
    private func forgetIfOver(_ index: Int) {
        guard candidates[index].hasEnded, candidates[index].awaitedVerdicts == 0 else { return }
        if !candidates[index].isForwarded { pass(index, .drop) }
        candidates.remove(at: index)
    }

    private func pass(_ index: Int, _ kind: CloneOrder.Kind) {
        cloneOrders.append(
            CloneOrder(
                kind: kind, press: candidates[index].press, key: candidates[index].key, device: candidates[index].device
            ))
    }

    private func index(of id: PressID) -> Int? { candidates.indices.first { candidates[$0].press == id } }
}
