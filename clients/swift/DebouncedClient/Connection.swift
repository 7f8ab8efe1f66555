import CEvdev
import Formats
import Glibc
import Support

/// The client's end of the socket, for the subcommands and for `Client`.
package final class Connection {
    /// A reply or an event.
    package struct Line {
        /// As the daemon wrote it, with its newline.
        package let bytes: [UInt8]
        package let head: ReplyHead

        package func read<Value: Decodable>(as type: Value.Type) throws(Failure) -> Value {
            do { return try Value(json: bytes) } catch {
                throw Failure("cannot read the daemon's answer; is it another version of debounced?")
            }
        }
    }

    private static let retryMicroseconds: UInt32 = 250_000

    package let descriptor: Descriptor
    private let path: String
    private var lines: LineSplitter = LineSplitter()
    /// The daemon has hung up, or is silent.
    private(set) var isLost: Bool = false
    private var patienceMilliseconds: Int32 = 30_000

    package convenience init(path: String) throws(Failure) {
        let descriptor = try UnixSocket.make(blocking: true)
        do { try UnixSocket.connect(descriptor, to: path) } catch { throw Connection.explained(error) }
        self.init(descriptor, path: path)
    }

    private init(_ descriptor: Descriptor, path: String) {
        self.descriptor = descriptor
        self.path = path
    }

    /// For a command that can do without the answer. It neither starts a daemon nor waits long for one.
    package static func ifServed(path: String) -> Connection? {
        guard Presence.isShown(behind: path), let descriptor = try? UnixSocket.make(blocking: false),
            (try? UnixSocket.connect(descriptor, to: path)) != nil
        else { return nil }
        descriptor.setBlocking(true)
        let connection = Connection(descriptor, path: path)
        connection.patienceMilliseconds = 1500
        return connection
    }

    /// It is for a request that takes its time.
    package var patient: Connection { Connection(descriptor, path: path) }

    /// Waits for the daemon, and starts `talk` again on a new connection whenever the daemon goes away in the middle.
    /// Without `startsDaemon`, it leaves a daemon that was stopped alone.
    package static func persist(path: String, startsDaemon: Bool = true, _ talk: (Connection) throws(Failure) -> Void)
        throws(Failure)
    {
        var hasRemarked = false
        while true {
            while hasRemarked && !startsDaemon && !Presence.isShown(behind: path) { usleep(retryMicroseconds) }
            let connection = Connection(try UnixSocket.make(blocking: true), path: path)
            do throws(Failure) {
                try UnixSocket.connect(connection.descriptor, to: path)
                hasRemarked = false
                return try talk(connection)
            } catch {
                guard connection.isLost || error.code == ENOENT || error.code == ECONNREFUSED else {
                    throw error.code == EACCES ? explained(error) : error
                }
                if !hasRemarked { Output.remark("\(error.message); waiting for the daemon".printable) }
                hasRemarked = true
            }
            usleep(retryMicroseconds)
        }
    }

    private static func explained(_ failure: Failure) -> Failure {
        guard let code = failure.code else { return failure }
        let advice = code == EACCES ? "use sudo, or join the debounced group" : "is the daemon running?"
        return Failure("\(failure.message); \(advice)")
    }

    /// Throws what the daemon refuses. Events that come before the reply go to `onEvent`.
    package func ask(_ request: Request, onEvent: (Line) -> Void = { _ in }) throws(Failure) -> Line {
        let reply = try reply(to: request, onEvent: onEvent)
        try reply.requireSuccess()
        return reply
    }

    package func reply(to request: Request, onEvent: (Line) -> Void = { _ in }) throws(Failure) -> Line {
        // A daemon that turns the client away says why, which is worth more than the broken pipe.
        let line = request.jsonLine
        _ = send(descriptor.raw, line, line.count, Int32(MSG_NOSIGNAL))
        guard !lines.isEmpty || descriptor.waitForInput(milliseconds: patienceMilliseconds) else {
            isLost = true
            throw Failure("the daemon on \(path) does not answer")
        }
        var reply = try next()
        while reply.head.event != nil {
            onEvent(reply)
            reply = try next()
        }
        return reply
    }

    package var hasInput: Bool { !lines.isEmpty || descriptor.waitForInput(milliseconds: 0) }

    /// Waits for the next reply or event.
    package func next() throws(Failure) -> Line {
        while true {
            if case .line(let line) = lines.next() {
                do { return Line(bytes: Array(line) + [UInt8(ascii: "\n")], head: try ReplyHead(json: line)) } catch {
                    throw Failure("what answers on \(path) is not debounced: it sends no JSON object")
                }
            }
            if case .ended = lines.read(from: descriptor) {
                isLost = true
                throw Failure("the daemon closed the connection")
            }
        }
    }

    package func status() throws(Failure) -> StatusReply { try ask(.status(button: nil)).read(as: StatusReply.self) }

    /// Asks for a status, and says on standard error if the files differ from what the daemon has loaded.
    package func statusWithNotice(of button: String? = nil) throws(Failure) -> Line {
        do {
            let reply = try ask(.status(button: button))
            let files = try? reply.read(as: StatusReply.self).files
            for warning in files?.warnings ?? [] { Output.remark(warning.printable) }
            remark(on: files)
            return reply
        } catch {
            // The button may be in a file that has not been loaded.
            if button != nil && !isLost { _ = try? statusWithNotice() }
            throw error
        }
    }

    package func remark(on files: FilesReport?, haveErrors: Bool = false) {
        let command = "sudo debounced reload" + (path == UnixSocket.standardPath ? "" : " --socket \(path)")
        for line in files?.notice(loadedBy: command, haveErrors: haveErrors) ?? [] { Output.remark(line.printable) }
    }
}

extension Connection.Line {
    package func requireSuccess() throws(Failure) {
        guard head.ok != true else { return }
        let isWrongCall = head.error == RequestError.Code.badConfig.rawValue
        throw Failure(head.message ?? "the daemon refused", status: isWrongCall ? .wrongCall : .failed)
    }
}
