import CEvdev
import Dispatch
import Formats
import Glibc
import GuardModel
import Host
import Support

/// Accepts clients, takes their requests and sends them events, on the service queue.
final class Server: @unchecked Sendable {
    /// Must be called once for each request, on the service queue.
    typealias Answer = @Sendable (Result<JSON, RequestError>) -> Void

    static let clientLimit: Int = 256
    // Edge-triggered, because a half-closed peer stays readable for ever.
    private static let clientEvents: UInt32 = EPOLLIN.rawValue | EPOLLRDHUP.rawValue | EPOLLET.rawValue

    var onRequest: (Request, Client, @escaping Answer) -> Void = { _, _, _ in }
    var onLeave: (Client) -> Void = { _ in }
    private let listener: Listener
    private let watcher: Watcher
    private var clients: [ClientID: Client] = [:]
    private var lastID: ClientID = 0
    private var acceptPause: Alarm?
    private var isShortOfDescriptors: Bool = false
    private var isStopping: Bool = false

    init(listener: Listener, watcher: Watcher) { (self.listener, self.watcher) = (listener, watcher) }

    func start() throws(Failure) {
        try watcher.add(listener.descriptor) { [unowned self] _ in acceptClients() }
    }

    /// Takes no more clients or requests. Events still go out.
    func stop() {
        isStopping = true
        watcher.remove(listener.descriptor)
    }

    /// Queues the event for its subscribers. `flush` sends it.
    func publish(_ event: Event, wallOffset: Interval) {
        var line: [UInt8]?
        for client in clients.values where client.subscription?.wants(event) == true {
            let bytes = line ?? event.line(wallOffset: wallOffset)
            line = bytes
            client.queue(bytes)
        }
    }

    func flush() {
        for client in clients.values where client.hasBacklog { flush(client) }
    }

    private func acceptClients() {
        for _ in 0..<32 {
            let raw = accept4(listener.descriptor.raw, nil, nil, Int32(SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue))
            guard raw >= 0 else { return errno == EAGAIN || errno == ECONNABORTED ? () : pauseAccepting(errno) }
            isShortOfDescriptors = false
            admit(Descriptor(owning: raw))
        }
    }

    /// The waiting connection stays readable, so trying again at once would spin.
    private func pauseAccepting(_ code: Int32) {
        if !isShortOfDescriptors { Log.warning(Failure(cannot: "accept a client", code: code).message) }
        isShortOfDescriptors = true
        watcher.change(listener.descriptor, events: 0)
        acceptPause = Alarm(after: .milliseconds(200), on: watcher.queue) { [unowned self] in
            watcher.change(listener.descriptor, events: EPOLLIN.rawValue)
        }
    }

    private func admit(_ descriptor: Descriptor) {
        guard clients.count < Server.clientLimit else {
            let error = RequestError(.tooLarge, "the daemon has reached its limit of \(Server.clientLimit) clients")
            _ = descriptor.write(error.json.line[...])
            return
        }
        lastID += 1
        let client = Client(id: lastID, descriptor: descriptor)
        do {
            try watcher.add(descriptor, events: Server.clientEvents) { [unowned self] events in
                if events & (EPOLLHUP.rawValue | EPOLLERR.rawValue) != 0 { client.hasHungUp = true }
                flush(client)
                serve(client)
            }
        } catch {
            return Log.warning(error.message)
        }
        clients[client.id] = client
        // One that has come and gone already must not count towards the limit.
        serve(client)
    }

    /// Takes one request. The rest wait their turn on the queue, so that no client can hog it.
    private func serve(_ client: Client) {
        guard !client.isClosed, !client.isAwaitingReply, !isStopping else { return }
        switch client.nextInput() {
        case .notYet:
            return
        case .ended:
            // A client that has only closed its own side still gets its events and keeps its locks.
            let hasReasonToStay = client.subscription != nil || client.holdsLock || client.hasBacklog
            if client.hasHungUp || !hasReasonToStay { close(client) }
        case .tooLong:
            reply(.failure(RequestError(.tooLarge, "the line is longer than the limit of 64 KiB")), id: nil, to: client)
            close(client)
        case .line(let line):
            client.isAwaitingReply = true
            guard line.contains(where: { !$0.isSpace && $0 != 0x0d }) else { return serveLater(client) }
            let (id, request) = Request.parse(line)
            switch request {
            case .success(let request):
                onRequest(request, client) { self.reply($0, id: id, to: client) }
            case .failure(let error):
                reply(.failure(error), id: id, to: client)
                if error.code == .tooLarge { close(client) }
            }
        }
    }

    private func reply(_ result: Result<JSON, RequestError>, id: JSON?, to client: Client) {
        let body: JSON
        switch result {
        case .success(let fields): body = JSON(["ok": true]) + fields
        case .failure(let error): body = error.json
        }
        client.queue((body + JSON(["id": id])).line, isReply: true)
        flush(client)
        serveLater(client)
    }

    private func serveLater(_ client: Client) {
        watcher.queue.async {
            client.isAwaitingReply = false
            self.serve(client)
        }
    }

    private func flush(_ client: Client) {
        guard !client.isClosed else { return }
        client.writeBacklog()
        if client.isOverLimit {
            Log.warning("dropped a client that had stopped reading: its backlog passed the limit of 1 MiB")
            close(client)
            // By then its backlog has been freed.
            watcher.queue.async { Memory.giveBack() }
        } else if client.hasBacklog != client.isWatchedForRoom {
            client.isWatchedForRoom = client.hasBacklog
            watcher.change(client.descriptor, events: Server.clientEvents | (client.hasBacklog ? EPOLLOUT.rawValue : 0))
        }
    }

    private func close(_ client: Client) {
        guard !client.isClosed else { return }
        (client.isClosed, client.hasHungUp) = (true, true)
        watcher.remove(client.descriptor)
        clients[client.id] = nil
        onLeave(client)
    }
}
