import CEvdev
import Formats
import Glibc
import GuardModel
import Host
import Support

/// One connection. Only the service queue touches it.
final class Client {
    private static let backlogLimit: Int = 1 << 20

    let id: ClientID
    let descriptor: Descriptor
    let uid: uid_t?
    let pid: pid_t?
    /// Root or the daemon's own user.
    let isPrivileged: Bool
    var subscription: Subscription?
    /// The input loop must hear of it when the client leaves.
    var isKnownToLoop: Bool = false
    /// A lock or a placement, which lasts as long as the connection.
    var holdsSomething: Bool = false
    /// Requests are answered one at a time, so that replies keep their order.
    var isAwaitingReply: Bool = false
    var isWatchedForRoom: Bool = false
    var isClosed: Bool = false
    /// Nobody is left to write to.
    private(set) var hasHungUp: Bool = false
    /// When it last took something, or had nothing to take.
    private(set) var lastProgress: Moment = .longAgo
    private var backlog: ArraySlice<UInt8> = []
    /// The status of a large configuration is no sign of a stalled reader.
    private var allowance: Int = 0
    private var input: LineSplitter

    init(id: ClientID, descriptor: Descriptor, lineLimit: Int = 64 * 1024) {
        input = LineSplitter(limit: lineLimit)
        self.id = id
        self.descriptor = descriptor
        var uid = uid_t.max
        var pid: pid_t = 0
        let isKnown = linux_peer(descriptor.raw, &uid, &pid) == 0
        self.uid = isKnown ? uid : nil
        self.pid = isKnown ? pid : nil
        isPrivileged = self.uid == 0 || self.uid == geteuid()
    }

    var hasBacklog: Bool { !backlog.isEmpty }
    var backlogSize: Int { backlog.count }
    var hasStalled: Bool { backlog.count > Client.backlogLimit + allowance }

    func hangUp() {
        hasHungUp = true
        backlog = []
    }

    func add(_ line: [UInt8], isReply: Bool = false) {
        guard !hasHungUp else { return }
        if !hasBacklog { lastProgress = Clock.now }
        backlog += line
        if isReply { allowance = max(allowance, line.count) }
    }

    /// Writes as much as the socket takes, and never waits.
    func writeBacklog() {
        while hasBacklog {
            switch descriptor.write(backlog) {
            case .bytes(let count):
                backlog = backlog.dropFirst(count)
                lastProgress = Clock.now
            case .wouldBlock: return
            case .ended: hangUp()
            }
        }
        backlog = []
        allowance = 0
    }

    func nextInput() -> LineSplitter.Next {
        while true {
            let next = input.next()
            guard case .notYet = next, input.read(from: descriptor) != .wouldBlock else { return next }
        }
    }
}
