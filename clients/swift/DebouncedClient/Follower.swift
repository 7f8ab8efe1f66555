import Formats
import GuardModel
import Support

/// A subscription that outlasts the daemon, and gives each event once.
package final class Follower {
    package struct Item {
        package let event: EventMessage
        /// It is the run that published it, or for `finished` the acceptance's.
        package let instance: String
        package let isUnfinished: Bool
        /// The daemon may be newer, and send fields that `event` lacks.
        package let bytes: [UInt8]

        package var line: [UInt8] {
            var fields = (try? [String: JSON](json: bytes)) ?? [:]
            fields["instance"] = .string(instance)
            if isUnfinished { fields["unfinished"] = .bool(true) }
            return fields.jsonLine
        }

        fileprivate var isAcceptance: Bool { event.kind == Event.Kind.accepted.rawValue }
        fileprivate var work: Work { Work(instance: instance, seq: isAcceptance ? event.seq : event.of) }

        fileprivate init?(_ bytes: [UInt8], from run: String, isUnfinished: Bool = false) {
            guard let event = try? EventMessage(json: bytes) else { return nil }
            self.event = event
            self.bytes = bytes
            self.isUnfinished = isUnfinished
            instance = event.instance ?? run
        }
    }

    fileprivate struct Work: Hashable {
        let instance: String
        let seq: UInt64?
    }

    /// An acceptance with no work never finishes, so the oldest must go.
    private static let mostOpen: Int = 4096

    private var subscription: Subscription
    /// The acceptances that have been given and have not finished, oldest first.
    private var open: [Work] = []

    package init(buttons: Set<String>?, acknowledges: Bool) {
        subscription = Subscription(to: buttons)
        subscription.acknowledges = acknowledges
    }

    /// Goes on from where the last connection ended, until this one does.
    package func follow(
        _ connection: Connection, onConnect: (SubscribeReply) throws(Failure) -> Void = { _ in },
        give: (Item) throws(Failure) -> Void
    ) throws(Failure) {
        let (reply, backlog) = try catchUp(connection)
        let instance = reply.instance
        try onConnect(reply)
        for item in backlog where isNew(item) { try give(item) }
        while true {
            guard let item = Item(try connection.next().bytes, from: instance) else { continue }
            subscription.since = item.event.seq ?? subscription.since
            if isNew(item) { try give(item) }
        }
    }

    /// If the connection drops halfway, nothing has been taken in.
    private func catchUp(_ connection: Connection) throws(Failure) -> (reply: SubscribeReply, backlog: [Item]) {
        var line = try connection.ask(.subscribe(subscription))
        var reply = try line.read(as: SubscribeReply.self)
        if subscription.since != nil && reply.missed == nil {
            // The history does not know the last run, but the daemon still has the events of its own.
            var fromStart = subscription
            fromStart.instance = reply.instance
            fromStart.since = 0
            line = try connection.ask(.subscribe(fromStart))
            reply = try line.read(as: SubscribeReply.self)
        }
        // What is resent comes before the next reply.
        var events: [Item] = []
        let instance = reply.instance
        _ = try connection.ask(.status(button: nil)) { Item($0.bytes, from: instance).map { events.append($0) } }
        if let missed = reply.missed, missed > 0 {
            Output.remark("warning: \(counted(Int(clamping: missed), "event")) could not be resent")
        }
        let lastLive = events.last { $0.event.resent == nil }?.event.seq
        subscription.instance = instance
        subscription.since = lastLive ?? reply.seq
        let unfinished = (reply.unfinished ?? []).compactMap { Item($0.jsonLine, from: instance, isUnfinished: true) }
        // An earlier run's acceptance is either among the unfinished, or nobody waits for it any more.
        return (
            reply,
            unfinished + events.filter { !subscription.acknowledges || !$0.isAcceptance || $0.instance == instance }
        )
    }

    /// Work that has finished is new if it comes back, as it does when its `done` could not be stored.
    private func isNew(_ item: Item) -> Bool {
        let work = item.work
        if item.event.kind == Event.Kind.finished.rawValue { open.removeAll { $0 == work } }
        guard item.isAcceptance else { return true }
        guard !open.contains(work) else { return false }
        open.append(work)
        if open.count > Follower.mostOpen { open.removeFirst() }
        return true
    }
}
