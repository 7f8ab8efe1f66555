import CEvdev
import Dispatch
import Formats
import Glibc
import GuardModel
import Host
import Support

/// Accepts clients, takes their requests and sends them events, on the service queue.
final class Server {
    /// Must be called once for each request, on the service queue.
    typealias Answer = (Reply) -> Void

    private static let clientLimit: Int = 256
    /// Places beyond the limit for root and the daemon's user, so that they can always get a request through.
    private static let sparePlaces: Int = 8
    private static let sharedBacklogLimit: Int = 8 << 20
    private static let noRoom: RequestError = RequestError(
        .tooLarge, "the daemon has reached its limit of \(clientLimit) clients")
    // Edge-triggered, because a half-closed peer stays readable for ever.
    private static let clientEvents: UInt32 = EPOLLIN.rawValue | EPOLLRDHUP.rawValue | EPOLLET.rawValue

    var onRequest: (Request, Client, @escaping Answer) -> Void = { _, _, _ in }
    var onLeave: (Client) -> Void = { _ in }
    private let listener: Listener
    private let watcher: Watcher
    private var clients: [ClientID: Client] = [:]
    /// The clients in spare places, each with the alarm that ends its stay if it is idle.
    private var visitors: [ClientID: Alarm] = [:]
    private var nextRefusalWarning: Moment = .zero
    private var lastID: ClientID = 0
    private var acceptPause: Alarm?
    private var isShortOfDescriptors: Bool = false
    private var isStopping: Bool = false

    init(listener: Listener, watcher: Watcher) {
        self.listener = listener
        self.watcher = watcher
    }

    func start() throws(Failure) {
        try watcher.add(listener.descriptor) { [unowned self] _ in acceptClients() }
    }

    /// Takes no more clients or requests. Events still go out.
    func stop() {
        isStopping = true
        watcher.remove(listener.descriptor)
    }

    func resume() {
        isStopping = false
        do { try start() } catch { Log.warning(error.message) }
        clients.values.forEach(serve)
    }

    /// Queues the event for its subscribers. `flush` sends it.
    func publish(_ event: Event, wallOffset: Interval) {
        var line: [UInt8]?
        for client in clients.values where client.subscription?.wants(event) == true {
            let bytes = line ?? DatedEvent(event, wallOffset: wallOffset).message.jsonLine
            line = bytes
            client.add(bytes)
        }
    }

    func flush() {
        for client in clients.values where client.hasBacklog { flush(client) }
        boundBacklogs()
    }

    /// Whoever has read nothing for the longest goes first.
    private func boundBacklogs() {
        var total = clients.values.reduce(0) { $0 + $1.backlogSize }
        guard total > Server.sharedBacklogLimit else { return }
        for client in clients.values.filter(\.hasBacklog).sorted(by: { $0.lastProgress < $1.lastProgress }).dropLast()
        where total > Server.sharedBacklogLimit {
            total -= client.backlogSize
            drop(client, because: "all backlogs together passed the limit of 8 MiB")
        }
    }

    private func drop(_ client: Client, because cause: String) {
        Log.warning("dropped a client that had stopped reading: " + cause)
        close(client)
        // By then its backlog has been freed.
        watcher.queue.async { Heap.giveBack() }
    }

    func dismissSubscribers(where isChosen: (Subscription) -> Bool) {
        for client in clients.values where client.subscription.map(isChosen) == true { close(client) }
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

    private var hasRoom: Bool { clients.count - visitors.count < Server.clientLimit }

    private func admit(_ descriptor: Descriptor) {
        lastID += 1
        let client = Client(id: lastID, descriptor: descriptor)
        let isVisitor = !hasRoom
        guard !isVisitor || (client.isPrivileged && visitors.count < Server.sparePlaces) else {
            _ = descriptor.write(Reply.failure(Server.noRoom).line(id: nil)[...])
            return warnOfRefusal()
        }
        do {
            try watcher.add(descriptor, events: Server.clientEvents) { [unowned self] events in
                if events & (EPOLLHUP.rawValue | EPOLLERR.rawValue) != 0 { client.hangUp() }
                flush(client)
                serve(client)
            }
        } catch {
            return Log.warning(error.message)
        }
        clients[client.id] = client
        if isVisitor { extendVisit(of: client) }
        // One that has come and gone already must not count towards the limit.
        serve(client)
    }

    private func extendVisit(of client: Client) {
        visitors[client.id] = Alarm(after: .seconds(1), on: watcher.queue) { [unowned self] in
            guard !seat(client) else { return }
            if client.isAwaitingReply || client.hasBacklog {
                extendVisit(of: client)
            } else {
                turnAway(client, id: nil)
            }
        }
    }

    /// Whether the client has an ordinary place. A visitor gets one that has come free.
    private func seat(_ client: Client) -> Bool {
        if hasRoom { visitors[client.id] = nil }
        return visitors[client.id] == nil
    }

    private func turnAway(_ client: Client, id: JSON?) {
        reply(.failure(Server.noRoom), id: id, to: client)
        close(client)
        warnOfRefusal()
    }

    private func warnOfRefusal() {
        guard Clock.now >= nextRefusalWarning else { return }
        nextRefusalWarning = Clock.now + .seconds(60)
        Log.warning("refused a client: \(Server.noRoom.message)")
    }

    /// Takes one request. The rest wait their turn on the queue, so that no client can hog it.
    private func serve(_ client: Client) {
        guard !client.isClosed, !client.isAwaitingReply, !isStopping else { return }
        switch client.nextInput() {
        case .notYet:
            return
        case .ended:
            // A client that has only closed its own side still gets its events and keeps its locks.
            let hasReasonToStay = client.subscription != nil || client.holdsSomething || client.hasBacklog
            if client.hasHungUp || !hasReasonToStay { close(client) }
        case .tooLong:
            reply(.failure(RequestError(.tooLarge, "the line is longer than the limit of 64 KiB")), id: nil, to: client)
            close(client)
        case .line(let line):
            client.isAwaitingReply = true
            guard line.contains(where: { !$0.isSpace && $0 != 0x0d }) else { return serveLater(client) }
            let (id, request) = Request.parse(line)
            switch request {
            case .success(let request) where request.keepsConnection && !seat(client):
                turnAway(client, id: id)
            case .success(let request):
                onRequest(request, client) { self.reply($0, id: id, to: client) }
            case .failure(let error):
                reply(.failure(error), id: id, to: client)
                if error.code == .tooLarge { close(client) }
            }
        }
    }

    private func reply(_ reply: Reply, id: JSON?, to client: Client) {
        client.add(reply.line(id: id), isReply: true)
        if visitors[client.id] != nil { extendVisit(of: client) }
        flush(client)
        if client.hasBacklog { boundBacklogs() }
        serveLater(client)
    }

    private func serveLater(_ client: Client) {
        watcher.queue.later {
            client.isAwaitingReply = false
            self.serve(client)
        }
    }

    private func flush(_ client: Client) {
        guard !client.isClosed else { return }
        client.writeBacklog()
        if client.hasStalled {
            drop(client, because: "its backlog passed the limit of 1 MiB")
        } else if client.hasBacklog != client.isWatchedForRoom {
            client.isWatchedForRoom.toggle()
            watcher.change(
                client.descriptor, events: Server.clientEvents | (client.isWatchedForRoom ? EPOLLOUT.rawValue : 0))
        }
    }

    private func close(_ client: Client) {
        guard !client.isClosed else { return }
        client.isClosed = true
        client.hangUp()
        watcher.remove(client.descriptor)
        clients[client.id] = nil
        visitors[client.id] = nil
        onLeave(client)
    }
}
