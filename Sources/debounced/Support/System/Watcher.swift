import CEvdev
import Dispatch

/// Calls handlers on a queue when their descriptors are ready.
///
/// A Dispatch source on a descriptor that hangs up can crash libdispatch, so the only source is on the `epoll`.
package final class Watcher {
    package let queue: DispatchQueue
    private let epoll: Epoll
    private let source: any DispatchSourceRead
    private var handlers: [UInt64: (UInt32) -> Void] = [:]
    private var tokens: [Int32: UInt64] = [:]
    private var lastToken: UInt64 = 0

    package init(queue: DispatchQueue) throws(Failure) {
        self.queue = queue
        epoll = try Epoll()
        source = DispatchSource.makeReadSource(fileDescriptor: epoll.descriptor.raw, queue: queue)
        source.setEventHandler { [unowned self] in
            for index in 0..<epoll.wait(milliseconds: 0) { handlers[epoll[index].token]?(epoll[index].events) }
        }
        source.activate()
    }

    package func add(_ watched: Descriptor, events: UInt32 = EPOLLIN.rawValue, _ handler: @escaping (UInt32) -> Void)
        throws(Failure)
    {
        lastToken += 1
        try epoll.add(watched, token: lastToken, events: events)
        tokens[watched.raw] = lastToken
        handlers[lastToken] = handler
    }

    package func change(_ watched: Descriptor, events: UInt32) {
        if let token = tokens[watched.raw] { epoll.change(watched, token: token, events: events) }
    }

    package func remove(_ watched: Descriptor) {
        guard let token = tokens.removeValue(forKey: watched.raw) else { return }
        epoll.remove(watched)
        handlers[token] = nil
    }
}
