import CEvdev
import Dispatch
import Formats
import Glibc
import GuardModel
import Host
import Support

/// The daemon's end of the connection to `debounced desktop`, on the service queue.
///
/// Anybody can connect, so that the desktop's user needs no group. The helper is told where each touch lands, so
/// every user but root, the daemon's own and `desktop_user` is turned away at once.
final class DesktopLink {
    private let listener: Listener?
    private let watcher: Watcher
    private let loop: LoopInbox
    private var configuration: Configuration
    private var helper: Client?
    private var sight: ControlsReport.Sight = .noHelper
    private var seen: Set<ControlPattern> = []
    private var pause: Alarm?

    init(beside socket: String, configuration: Configuration, watcher: Watcher, loop: LoopInbox) {
        self.configuration = configuration
        self.watcher = watcher
        self.loop = loop
        do {
            listener = try Listener(path: DesktopSocket.path(beside: socket), mode: 0o666)
        } catch {
            Log.warning("debounced desktop will not be able to connect: \(error.message)")
            listener = nil
        }
    }

    var report: ControlsReport? {
        let named = configuration.buttons.filter { !$0.controls.isEmpty }
        guard !named.isEmpty || configuration.desktopUser != nil || helper != nil else { return nil }
        return ControlsReport(sight: sight, unseen: named.filter { seen.isDisjoint(with: $0.controls) }.map(\.name))
    }

    func start() throws(Failure) {
        if let listener { try watcher.add(listener.descriptor) { [unowned self] _ in accept(from: listener) } }
    }

    func removeFile() { listener?.removeFile() }

    func follow(_ new: Configuration) {
        configuration = new
        seen.formIntersection(patterns)
        if let helper, !mayHelp(helper) { drop() }
        send(.patterns(patterns))
    }

    func pass(_ request: DesktopRequest) {
        switch request {
        case .look(let ticket, let point): send(.look(ticket: ticket, x: point.fractions.x, y: point.fractions.y))
        case .watch(let waits): send(.watch(waits))
        }
    }

    private var patterns: [ControlPattern] { configuration.buttons.flatMap(\.controls) }

    private func mayHelp(_ client: Client) -> Bool {
        client.isPrivileged || (client.uid != nil && client.uid == configuration.desktopUser.flatMap(Account.init)?.uid)
    }

    private func accept(from listener: Listener) {
        let raw = accept4(listener.descriptor.raw, nil, nil, Int32(SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue))
        guard raw >= 0 else { return rest(listener) }
        let client = Client(id: 0, descriptor: Descriptor(owning: raw), lineLimit: DesktopSocket.lineLimit)
        // One that has died may not have been noticed yet.
        receive()
        let refusal =
            !mayHelp(client)
            ? "only root, the daemon's user and desktop_user may be the helper; run sudo debounced desktop --install USER"
            : helper == nil ? nil : "another debounced desktop is connected already"
        if let refusal {
            _ = client.descriptor.write(MessageToHelper.refusal(refusal).jsonLine[...])
            return rest(listener)
        }
        let events = EPOLLIN.rawValue | EPOLLOUT.rawValue | EPOLLET.rawValue
        do { try watcher.add(client.descriptor, events: events) { [unowned self] _ in receive() } } catch {
            return Log.warning(error.message)
        }
        helper = client
        sight = .noApp
        send(.patterns(patterns))
        loop.send { $0.engine.requests.setDesktop(isPresent: true) }
        Log.info("the desktop's helper has connected")
    }

    /// So neither a shortage of descriptors nor a user who is turned away can keep the daemon busy.
    private func rest(_ listener: Listener) {
        watcher.change(listener.descriptor, events: 0)
        pause = Alarm(after: .milliseconds(20), on: watcher.queue) { [unowned self] in
            watcher.change(listener.descriptor, events: EPOLLIN.rawValue)
        }
    }

    private func receive() {
        helper?.writeBacklog()
        while let next = helper?.nextInput(), next != .notYet {
            guard case .line(let line) = next, let message = try? MessageFromHelper(json: line) else { return drop() }
            switch message {
            case .answer(let ticket, let control):
                loop.send { $0.engine.takeAnswer(control, for: ticket) }
                seen.formUnion(Set(control?.matches ?? []).intersection(patterns))
            case .sighting(let work, let sighting):
                loop.send { $0.engine.requests.controlWasSighted(sighting, for: work) }
            case .seen(let some): seen.formUnion(Set(some).intersection(patterns))
            case .sight(let new): sight = new
            }
        }
    }

    private func send(_ message: MessageToHelper) {
        helper?.add(message.jsonLine, isReply: true)
        helper?.writeBacklog()
        if helper?.hasStalled == true { drop() }
    }

    private func drop() {
        guard let gone = helper.take() else { return }
        watcher.remove(gone.descriptor)
        sight = .noHelper
        loop.send { $0.engine.requests.setDesktop(isPresent: false) }
        Log.info("the desktop's helper has gone")
    }
}
