import CEvdev
import Formats
import Glibc
import Support

/// The client's end of the socket, for the subcommands.
final class Connection {
    /// A reply or an event.
    struct Line {
        /// As the daemon wrote it, with its newline.
        let bytes: [UInt8]
        fileprivate let json: JSON

        func read<Value: JSONReadable>(as type: Value.Type) throws(Failure) -> Value {
            do { return try Value(json: json) } catch {
                throw Failure("cannot read the daemon's answer; is it another version of debounced?")
            }
        }
    }

    let descriptor: Descriptor
    private let path: String
    private var lines: LineSplitter = LineSplitter()

    init(path: String) throws(Failure) {
        self.path = path
        descriptor = try UnixSocket.make(blocking: true)
        do {
            try UnixSocket.connect(descriptor, to: path)
        } catch  where error.code == EACCES {
            throw Failure("\(error.message); use sudo, or join the debounced group")
        } catch  where error.code != nil {
            throw Failure("\(error.message); is the daemon running?")
        }
    }

    /// Throws what the daemon refuses.
    func ask(_ request: Request) throws(Failure) -> Line {
        // A daemon that turns the client away says why, which is worth more than the broken pipe.
        let line = request.line
        _ = send(descriptor.raw, line, line.count, Int32(MSG_NOSIGNAL))
        guard !lines.isEmpty || descriptor.waitForInput(milliseconds: 30_000) else {
            throw Failure("the daemon on \(path) does not answer")
        }
        let reply = try next()
        guard let refusal = RequestError(reply: reply.json) else { return reply }
        throw Failure(refusal.message, status: refusal.code == .badConfig ? .wrongCall : .failed)
    }

    /// Waits for the next reply or event.
    func next() throws(Failure) -> Line {
        while true {
            if case .line(let line) = lines.next() {
                do { return Line(bytes: Array(line) + [UInt8(ascii: "\n")], json: try JSONParser.parse(line)) } catch {
                    throw Failure("what answers on \(path) is not debounced: \(error.message)")
                }
            }
            if case .ended = lines.read(from: descriptor) { throw Failure("the daemon closed the connection") }
        }
    }

    func status() throws(Failure) -> StatusReply { try ask(.status(button: nil)).read(as: StatusReply.self) }
}
