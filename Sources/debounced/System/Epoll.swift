import CEvdev
import Dispatch
import Glibc

/// An `epoll` descriptor. What it reports is named by the token that was given with the descriptor.
final class Epoll {
    let descriptor: Descriptor
    private var ready: [epoll_event] = Array(repeating: epoll_event(), count: 64)

    init() throws(Failure) {
        descriptor = try Descriptor(to: "create an epoll descriptor") { epoll_create1(Int32(EPOLL_CLOEXEC)) }
    }

    func add(_ watched: Descriptor, token: UInt64, events: UInt32 = EPOLLIN.rawValue) throws(Failure) {
        var event = epoll_event(events: events, data: epoll_data_t(u64: token))
        try attempt(to: "watch a descriptor") { epoll_ctl(descriptor.raw, EPOLL_CTL_ADD, watched.raw, &event) }
    }

    func change(_ watched: Descriptor, token: UInt64, events: UInt32) {
        var event = epoll_event(events: events, data: epoll_data_t(u64: token))
        epoll_ctl(descriptor.raw, EPOLL_CTL_MOD, watched.raw, &event)
    }

    func remove(_ watched: Descriptor) { epoll_ctl(descriptor.raw, EPOLL_CTL_DEL, watched.raw, nil) }

    /// How many are ready. Waits for ever with a timeout of -1.
    func wait(milliseconds: Int32) -> Int {
        Int(max(epoll_wait(descriptor.raw, &ready, Int32(ready.count), milliseconds), 0))
    }

    subscript(index: Int) -> (token: UInt64, events: UInt32) { (ready[index].data.u64, ready[index].events) }
}

/// Calls handlers on a queue when their descriptors are ready.
///
/// A Dispatch source on a descriptor that hangs up can crash libdispatch, so the only source is on the `epoll`.
final class Watcher {
    let queue: DispatchQueue
    private let epoll: Epoll
    private let source: any DispatchSourceRead
    private var handlers: [UInt64: (UInt32) -> Void] = [:]
    private var tokens: [Int32: UInt64] = [:]
    private var lastToken: UInt64 = 0

    init(queue: DispatchQueue) throws(Failure) {
        self.queue = queue
        epoll = try Epoll()
        source = DispatchSource.makeReadSource(fileDescriptor: epoll.descriptor.raw, queue: queue)
        source.setEventHandler { [unowned self] in
            for index in 0..<epoll.wait(milliseconds: 0) { handlers[epoll[index].token]?(epoll[index].events) }
        }
        source.activate()
    }

    func add(_ watched: Descriptor, events: UInt32 = EPOLLIN.rawValue, _ handler: @escaping (UInt32) -> Void)
        throws(Failure)
    {
        lastToken += 1
        try epoll.add(watched, token: lastToken, events: events)
        tokens[watched.raw] = lastToken
        handlers[lastToken] = handler
    }

    func change(_ watched: Descriptor, events: UInt32) {
        if let token = tokens[watched.raw] { epoll.change(watched, token: token, events: events) }
    }

    func remove(_ watched: Descriptor) {
        guard let token = tokens.removeValue(forKey: watched.raw) else { return }
        epoll.remove(watched)
        handlers[token] = nil
    }
}
