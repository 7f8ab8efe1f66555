/// All of a button's lanes.
struct Lanes {
    /// Beyond this the oldest spots are forgotten, so that a tiny `radius` cannot make each tap slower.
    private static let spotLimit: Int = 1024

    let shared: Lane
    private var byKey: [Key: Lane] = [:]
    private var spots: [Lane] = []

    init(actionCount: Int) { shared = Lane(actionCount: actionCount) }

    var all: [Lane] { [shared] + byKey.sorted { $0.key < $1.key }.map(\.value) + spots }

    /// A contact that is near no spot gets a fresh lane, which lasts only if it is kept.
    mutating func lane(for press: Press, at now: Moment) -> Lane {
        guard press.isWildcard else { return shared }
        if let key = press.key {
            let lane = byKey[key] ?? Lane(actionCount: shared.paces.count)
            byKey[key] = lane
            return lane
        }
        spots.removeAll { !$0.hasRunningTimers(at: now) }
        var nearest: Lane?
        var least = press.device.radius + 1
        for lane in spots where lane.spot?.device === press.device {
            guard let start = press.contact?.start, let distance = lane.spot?.contact.start.distance(to: start),
                distance < least
            else { continue }
            (nearest, least) = (lane, distance)
        }
        return nearest ?? Lane(actionCount: shared.paces.count)
    }

    /// Makes the contact's starting point the lane's spot, unless it is a drag.
    mutating func keep(_ lane: Lane, for press: Press?) {
        guard let press, press.isWildcard, let contact = press.contact else { return }
        if !spots.contains(where: { $0 === lane }) { spots.append(lane) }
        if spots.count > Lanes.spotLimit, let idle = spots.firstIndex(where: { !$0.isWaiting }) {
            spots.remove(at: idle)
        }
        guard !contact.isDrag, lane.spot?.contact !== contact else { return }
        lane.spot = Lane.Spot(device: press.device, contact: contact, isFirst: lane.spot == nil)
    }

    func forgetSpot(of contact: Contact) {
        for lane in spots where lane.spot?.contact === contact && lane.spot?.isFirst == true { lane.spot = nil }
    }
}
