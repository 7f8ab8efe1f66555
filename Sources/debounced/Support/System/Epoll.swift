import CEvdev
import Glibc

/// An `epoll` descriptor. What it reports is named by the token that was given with the descriptor.
package final class Epoll {
    package let descriptor: Descriptor
    private var ready: [epoll_event] = Array(repeating: epoll_event(), count: 64)

    package init() throws(Failure) {
        descriptor = try Descriptor(to: "create an epoll descriptor") { epoll_create1(Int32(EPOLL_CLOEXEC)) }
    }

    package func add(_ watched: Descriptor, token: UInt64, events: UInt32 = EPOLLIN.rawValue) throws(Failure) {
        var event = epoll_event(events: events, data: epoll_data_t(u64: token))
        try attempt(to: "watch a descriptor") { epoll_ctl(descriptor.raw, EPOLL_CTL_ADD, watched.raw, &event) }
    }

    func change(_ watched: Descriptor, token: UInt64, events: UInt32) {
        var event = epoll_event(events: events, data: epoll_data_t(u64: token))
        epoll_ctl(descriptor.raw, EPOLL_CTL_MOD, watched.raw, &event)
    }

    package func remove(_ watched: Descriptor) { epoll_ctl(descriptor.raw, EPOLL_CTL_DEL, watched.raw, nil) }

    /// How many are ready. Waits for ever with a timeout of -1.
    package func wait(milliseconds: Int32) -> Int {
        Int(max(epoll_wait(descriptor.raw, &ready, Int32(ready.count), milliseconds), 0))
    }

    package subscript(index: Int) -> (token: UInt64, events: UInt32) { (ready[index].data.u64, ready[index].events) }
}
