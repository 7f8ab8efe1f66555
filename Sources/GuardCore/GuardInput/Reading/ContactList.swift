/// The contacts that one multitouch A frame lists, paired with those of the frame before.
struct ContactList {
    struct Report {
        var axes: ContactAxes = ContactAxes()
        /// The slot whose contact this continues.
        var slot: Int?
        fileprivate var hasPosition: Bool = false
        fileprivate var isLifted: Bool = false
    }

    private(set) var reports: [Report] = []
    /// It is true also for a list that is empty.
    private(set) var isPresent: Bool = false
    private var open: Report = Report()

    mutating func set(_ code: UInt16, to value: Int32) {
        open.axes[code] = value
        if code == AxisCode.contactX || code == AxisCode.contactY { open.hasPosition = true }
        // Touchpads go on listing a lifted finger, with size 0.
        if code == AxisCode.contactSize { open.isLifted = value == 0 }
    }

    mutating func closeReport(limit: Int) {
        if open.hasPosition && !open.isLifted && reports.count < limit { reports.append(open) }
        open = Report()
        isPresent = true
    }

    mutating func clear() {
        reports.removeAll(keepingCapacity: true)
        open = Report()
        isPresent = false
    }

    func continues(slot: Int) -> Bool { reports.contains { $0.slot == slot } }

    /// Pairs the nearest first. Tracking ids, where the device has them, must agree.
    mutating func match(to slots: UnsafeBufferPointer<ContactTracker.Slot>) {
        while let pair = nearestPair(in: slots) { reports[pair.report].slot = pair.slot }
    }

    private func nearestPair(in slots: UnsafeBufferPointer<ContactTracker.Slot>) -> (report: Int, slot: Int)? {
        var nearest: (report: Int, slot: Int)?
        var least = Double.infinity
        for slot in slots.indices where slots[slot].serial != 0 && !continues(slot: slot) {
            let old = slots[slot].axes
            for report in reports.indices where reports[report].slot == nil {
                let new = reports[report].axes
                let across = Double(new[AxisCode.contactX]) - Double(old[AxisCode.contactX])
                let down = Double(new[AxisCode.contactY]) - Double(old[AxisCode.contactY])
                let distance = across * across + down * down
                if distance < least && new[AxisCode.trackingID] == old[AxisCode.trackingID] {
                    (nearest, least) = ((report, slot), distance)
                }
            }
        }
        return nearest
    }
}
