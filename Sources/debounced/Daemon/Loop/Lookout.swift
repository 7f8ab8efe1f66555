import CEvdev
import Dispatch
import Glibc
import Support

/// Lets the input loop sleep in `read` on a lone device, which spares each frame the `epoll_wait` before it.
///
/// A thread of its own watches the loop's other descriptors meanwhile. When one is ready, it makes the device
/// non-blocking and then signals the loop's thread. Whichever of the two the `read` meets, it returns.
final class Lookout: @unchecked Sendable {
    private struct State {
        var sleeper: (thread: pthread_t, device: Descriptor)?
        var hasNews: Bool = false
    }

    /// Nothing else uses it, and its default is to be ignored.
    private static let signal: Int32 = SIGURG

    private let epoll: Epoll
    private let state: Locked<State> = Locked(State())
    /// The loop's.
    private var watched: [Descriptor] = []

    init() throws(Failure) { epoll = try Epoll() }

    /// To be called on the loop's thread.
    func start() {
        linux_let_signal_restart_calls(Lookout.signal)
        DispatchQueue(label: "lookout").async { [self] in
            while true { if epoll.wait(milliseconds: -1) > 0 { rouse() } }
        }
    }

    var isWatching: Bool { !watched.isEmpty }

    /// Replaces what it watches. If it cannot watch them all, it watches none.
    func watch(_ descriptors: [Descriptor]) {
        watched.forEach(epoll.remove)
        watched = descriptors
        do {
            for descriptor in descriptors {
                try epoll.add(descriptor, token: 0, events: EPOLLIN.rawValue | EPOLLET.rawValue)
            }
        } catch {
            watch([])
        }
    }

    /// Makes the device's reads block until `stopSleeping`. False if the other descriptors need a look first.
    func maySleep(on device: Descriptor) -> Bool {
        state.with { state in
            defer { state.hasNews = false }
            guard !state.hasNews else { return false }
            device.setBlocking(true)
            state.sleeper = (pthread_self(), device)
            return true
        }
    }

    func stopSleeping() { state.with { $0.sleeper.take()?.device.setBlocking(false) } }

    private func rouse() {
        state.with { state in
            state.hasNews = true
            guard let (thread, device) = state.sleeper.take() else { return }
            device.setBlocking(false)
            pthread_kill(thread, Lookout.signal)
        }
    }
}
