import CEvdev
import Formats
import Glibc
import GuardModel
import Host
import Support

/// One connection's buffers. Only the service queue touches it.
final class Client: @unchecked Sendable {
    static let lineLimit: Int = 64 * 1024
    static let backlogLimit: Int = 1 << 20

    let id: ClientID
    let descriptor: Descriptor
    /// Root or the daemon's own user.
    let isPrivileged: Bool
    var subscription: Subscription?
    /// The input loop must hear of it when the client leaves.
    var isKnownToLoop: Bool = false
    var holdsLock: Bool = false
    /// Requests are answered one at a time, so that replies keep their order.
    var isAwaitingReply: Bool = false
    var isWatchedForRoom: Bool = false
    /// Nobody is left to write to. What it sent before is still served.
    var hasHungUp: Bool = false
    var isClosed: Bool = false
    private var input: LineSplitter = LineSplitter(limit: Client.lineLimit)
    private var backlog: ArraySlice<UInt8> = []
    /// The status of a large configuration is no sign of a stalled reader.
    private var allowance: Int = 0

    init(id: ClientID, descriptor: Descriptor) {
        self.id = id
        self.descriptor = descriptor
        var uid = uid_t.max
        isPrivileged = linux_peer_uid(descriptor.raw, &uid) == 0 && (uid == 0 || uid == geteuid())
    }

    var hasBacklog: Bool { !backlog.isEmpty }
    var isOverLimit: Bool { backlog.count > Client.backlogLimit + allowance }

    func nextInput() -> LineSplitter.Next {
        while true {
            let next = input.next()
            guard case .notYet = next, input.read(from: descriptor) != .wouldBlock else { return next }
        }
    }

    func queue(_ line: [UInt8], isReply: Bool = false) {
        guard !hasHungUp else { return }
        if backlog.isEmpty { backlog = line[...] } else { backlog += line }
        if isReply { allowance = max(allowance, line.count) }
    }

    func writeBacklog() {
        while hasBacklog && !hasHungUp {
            switch descriptor.write(backlog) {
            case .bytes(let count): backlog = backlog.dropFirst(count)
            case .wouldBlock: return
            case .ended: hasHungUp = true
            }
        }
        (backlog, allowance) = ([], 0)
    }
}
