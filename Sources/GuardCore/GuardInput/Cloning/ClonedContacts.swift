import GuardModel

/// Names a contact for as long as it lasts, dropouts included.
public typealias ContactID = UInt64

/// The contacts that a clone shows, or may yet. It has slots of its own, because a held-back lift keeps one that the
/// source has freed.
public final class ClonedContacts {
    /// A contact as the clone's readers know it.
    struct Shown {
        var axes: ContactAxes
        var style: ContactStyle
    }

    private struct Contact {
        let id: ContactID
        /// The source's slot that it began in.
        let sourceSlot: Int
        var firstAxes: ContactAxes
        /// As the clone is to show it.
        var axes: ContactAxes
        var latest: ContactAxes
        /// To be shown before `axes`.
        var believed: ContactAxes?
        var style: ContactStyle
        /// Up, and inside the `chatter` window.
        var isLifted: Bool = false
        var hasEnded: Bool = false
    }

    private struct Occupant {
        let slot: Int
        let contact: ContactID
        /// Rises with each contact that is shown.
        let order: UInt64
    }

    /// What the last step took off the clone.
    private(set) var justLifted: ContactAxes?
    private let stream: CloneStream
    private let reporting: Surface.Reporting
    private let codes: Buffer<UInt16>
    private let hasTrackingIDs: Bool
    private var contacts: Buffer<Contact> = Buffer()
    /// Admitted, and not shown yet.
    private var waiting: Buffer<ContactID> = Buffer()
    /// It is in the order of their slots.
    private var occupants: Buffer<Occupant> = Buffer()
    /// By slot, as last sent.
    private var sent: Buffer<ContactAxes>
    private var shownSoFar: UInt64 = 0
    private var hasListChanged: Bool = false

    init(_ description: DeviceDescription, surface: Surface, stream: CloneStream) {
        self.stream = stream
        reporting = surface.reporting
        sent = Buffer(repeatElement(ContactAxes(), count: min(surface.slotCount, Clone.slotLimit)))
        codes = Buffer(AxisCode.perContact.filter { description.axes[$0] != nil && $0 != AxisCode.trackingID })
        hasTrackingIDs = description.axes[AxisCode.trackingID] != nil
    }

    public func landed(_ id: ContactID, as sample: ContactSample, in slot: Int) {
        contacts.append(
            Contact(
                id: id, sourceSlot: slot, firstAxes: sample.axes, axes: sample.axes, latest: sample.axes,
                style: sample.style))
    }

    /// The clone does not show the sample until it is told to.
    public func sampled(_ id: ContactID, _ sample: ContactSample) {
        guard let index = index(of: id) else { return }
        contacts[index].latest = sample.axes
        contacts[index].isLifted = false
        contacts[index].style.add(sample.style)
    }

    public func showLatest(of id: ContactID) {
        if let index = index(of: id), !contacts[index].hasEnded { contacts[index].axes = contacts[index].latest }
    }

    /// The latest sample was in doubt. It gets a frame of its own, even if the next has come by then.
    public func believeLatest(of id: ContactID, asItsStart: Bool) {
        guard let index = index(of: id), !contacts[index].hasEnded else { return }
        contacts[index].axes = contacts[index].latest
        if asItsStart {
            contacts[index].firstAxes = contacts[index].latest
        } else {
            contacts[index].believed = contacts[index].latest
        }
    }

    public func cameUp(_ id: ContactID) {
        if let index = index(of: id) { contacts[index].isLifted = !contacts[index].hasEnded }
    }

    public func ended(_ id: ContactID) {
        if let index = index(of: id) {
            contacts[index].hasEnded = true
            contacts[index].isLifted = false
        }
    }

    public func admit(_ id: ContactID) { waiting.append(id) }

    /// For one that was never admitted.
    public func forget(_ id: ContactID) {
        if let index = index(of: id) { contacts.remove(at: index) }
    }

    var count: Int { occupants.count }

    /// The one that single-touch readers follow.
    var oldest: Shown? {
        guard let oldest = occupants.withElements({ $0.min { $0.order < $1.order } }),
            let index = index(of: oldest.contact)
        else { return nil }
        return Shown(axes: sent[oldest.slot], style: contacts[index].style)
    }

    var usesLeftButton: Bool {
        occupants.contains { index(of: $0.contact).map { contacts[$0].style.usesLeftButton } ?? false }
    }

    /// Makes the changes that fit in one frame. It returns true if more are ready.
    func step() -> Bool {
        justLifted = nil
        var place = 0
        var hasMore = false
        while place < occupants.count, let index = index(of: occupants[place].contact) {
            if contacts[index].hasEnded {
                lift(occupant: place)
                continue
            }
            if let believed = contacts[index].believed.take(), believed != sent[occupants[place].slot] {
                move(occupants[place], to: believed, isNew: false)
                hasMore = hasMore || believed != contacts[index].axes
            } else if contacts[index].axes != sent[occupants[place].slot] {
                move(occupants[place], to: contacts[index].axes, isNew: false)
            }
            place += 1
        }
        while !waiting.isEmpty, let index = index(of: waiting[0]) {
            // In one frame, a lift and a new contact could pass for a move.
            guard justLifted == nil else { return true }
            guard let slot = freeSlot(preferring: contacts[index].sourceSlot) else {
                // A held-back lift gives way. A finger that is down does not.
                guard let lifted = occupants.firstIndex(where: isLifted) else { break }
                if !hasMore { lift(occupant: lifted) }
                return true
            }
            move(seat(waiting.remove(at: 0), in: slot), to: contacts[index].firstAxes, isNew: true)
            hasMore = hasMore || contacts[index].hasEnded || contacts[index].axes != contacts[index].firstAxes
        }
        return hasMore
    }

    /// Under multitouch A, a frame that left a contact out would lift it.
    func list() {
        if reporting == .listed, hasListChanged || (stream.hasOpenFrame && count > 0) { sendList() }
    }

    @inline(never)
    private func sendList() {
        hasListChanged = false
        let separator = InputEvent(EventType.sync, SyncCode.contactReport, 0)
        for at in occupants.indices {
            let occupant = occupants[at]
            if hasTrackingIDs { stream.send(trackingID(of: occupant)) }
            for at in codes.indices where sent[occupant.slot].wasReported(codes[at]) {
                let code = codes[at]
                stream.send(InputEvent(EventType.absolute, code, sent[occupant.slot][code]))
            }
            stream.send(separator)
        }
        if count == 0 { stream.send(separator) }
    }

    private func index(of id: ContactID) -> Int? { contacts.indices.first { contacts[$0].id == id } }

    private func isLifted(_ occupant: Occupant) -> Bool {
        index(of: occupant.contact).map { contacts[$0].isLifted } ?? false
    }

    private func freeSlot(preferring own: Int) -> Int? {
        func isFree(_ slot: Int) -> Bool { !occupants.contains { $0.slot == slot } }
        return own < sent.count && isFree(own) ? own : sent.indices.first(where: isFree)
    }

    private func seat(_ contact: ContactID, in slot: Int) -> Occupant {
        shownSoFar += 1
        let occupant = Occupant(slot: slot, contact: contact, order: shownSoFar)
        var place = occupants.count
        occupants.append(occupant)
        while place > 0 && occupants[place - 1].slot > slot {
            occupants[place] = occupants[place - 1]
            place -= 1
        }
        occupants[place] = occupant
        return occupant
    }

    @inline(never)
    private func lift(occupant place: Int) {
        let occupant = occupants.remove(at: place)
        if let index = index(of: occupant.contact) { justLifted = contacts.remove(at: index).axes }
        hasListChanged = true
        guard reporting == .slotted else { return }
        stream.setAxis(AxisCode.slot, to: Int32(occupant.slot))
        stream.send(InputEvent(EventType.absolute, AxisCode.trackingID, -1))
    }

    /// A new contact gets every axis, since the clone's slot never saw what the source's holds.
    private func move(_ occupant: Occupant, to axes: ContactAxes, isNew: Bool) {
        hasListChanged = true
        if reporting == .slotted {
            stream.setAxis(AxisCode.slot, to: Int32(occupant.slot))
            if isNew { stream.send(trackingID(of: occupant)) }
            for at in codes.indices
            where axes[codes[at]] != sent[occupant.slot][codes[at]] || (isNew && axes.wasReported(codes[at])) {
                let code = codes[at]
                stream.send(InputEvent(EventType.absolute, code, axes[code]))
            }
        }
        sent[occupant.slot] = axes
    }

    private func trackingID(of occupant: Occupant) -> InputEvent {
        InputEvent(EventType.absolute, AxisCode.trackingID, Int32(occupant.order & 0xffff))
    }
}
