@_exported import Formats
import Glibc
@_exported import GuardModel
import Support

/// A client of debounced's socket that outlasts restarts of either side. Its calls block, and it is for one thread.
public final class Client {
    /// The daemon has refused a request, or cannot be reached.
    public struct Trouble: Error {
        /// It is the reply's `error`, such as `not-found`, and nil where there was no reply.
        public let code: String?
        public let message: String
    }

    private let path: String
    /// A lock or a placement lasts as long as this does.
    private var connection: Connection?

    /// The socket is `$DEBOUNCED_SOCKET` or the usual one, unless it is named.
    public init(socket: String? = nil) { path = socket ?? UnixSocket.usualPath }

    /// Gives each event once, and returns only by throwing what waiting cannot mend. `onConnect` gets the state of the
    /// buttons first, and again after each reconnection. With `acknowledges`, each acceptance needs a `done`, and open
    /// ones come first, marked `unfinished`.
    public func follow(
        buttons: Set<String>? = nil, acknowledges: Bool = false, onConnect: (SubscribeReply) -> Void = { _ in },
        onEvent: (EventMessage) -> Void
    ) throws(Trouble) {
        let follower = Follower(buttons: buttons, acknowledges: acknowledges)
        do {
            try Connection.persist(path: path) { connection throws(Failure) in
                try follower.follow(connection, onConnect: onConnect) {
                    onEvent((try? EventMessage(json: $0.line)) ?? $0.event)
                }
            }
        } catch {
            throw Trouble(code: nil, message: error.message)
        }
    }

    /// It is never sent twice, since a late `trigger` would do harm. The result has the verdict on a `trigger`.
    @discardableResult
    public func send(_ request: Request) throws(Trouble) -> EventMessage { try ask(request) }

    public func status() throws(Trouble) -> StatusReply { try ask(.status(button: nil)) }

    /// Ends an acceptance's work, and waits for the daemon if need be. It returns false if that was over already.
    @discardableResult
    public func done(_ accepted: EventMessage, succeeded: Bool = true) throws(Trouble) -> Bool {
        while true {
            do {
                try send(.done(of: accepted.seq ?? 0, succeeded: succeeded, instance: accepted.instance))
                return true
            } catch {
                if error.code == "not-found" { return false }
                guard error.code == nil, access(path, W_OK) == 0 || errno == ENOENT else { throw error }
                usleep(250_000)
            }
        }
    }

    private func ask<Answer: Decodable>(_ request: Request) throws(Trouble) -> Answer {
        let reply: Connection.Line
        do throws(Failure) {
            // Nothing comes unasked, so input says that the daemon has closed it.
            let open =
                if let connection, !connection.hasInput, !connection.isLost { connection } else {
                    try Connection(path: path)
                }
            connection = open
            reply = try open.reply(to: request)
            if reply.head.ok == true { return try reply.read(as: Answer.self) }
        } catch {
            throw Trouble(code: nil, message: error.message)
        }
        throw Trouble(code: reply.head.error, message: reply.head.message ?? "")
    }
}
