import CEvdev
import Formats
import Glibc
import Support

/// The client's end of the socket, for the subcommands.
final class Connection {
    let descriptor: Descriptor
    private let path: String
    private var buffer: [UInt8] = []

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
    func ask(_ request: JSON) throws(Failure) -> JSON {
        // A daemon that turns the client away says why, which is worth more than the broken pipe.
        let line = request.line
        _ = send(descriptor.raw, line, line.count, Int32(MSG_NOSIGNAL))
        guard !buffer.isEmpty || descriptor.waitForInput(milliseconds: 30_000) else {
            throw Failure("the daemon on \(path) does not answer")
        }
        let reply = try next()
        guard reply["ok"]?.bool != true else { return reply }
        let isBadConfig = reply["error"]?.string == RequestError.Code.badConfig.rawValue
        throw Failure(reply["message"]?.string ?? "the daemon refused", status: isBadConfig ? .wrongCall : .failed)
    }

    /// Waits for the next reply or event.
    func next() throws(Failure) -> JSON {
        var searched = 0
        while true {
            if let newline = buffer.firstNewline(from: searched) {
                defer { buffer.removeFirst(newline + 1) }
                do { return try JSONParser.parse(buffer[..<newline]) } catch {
                    throw Failure("what answers on \(path) is not debounced: \(error.message)")
                }
            }
            searched = buffer.count
            if case .ended = descriptor.read(into: &buffer) { throw Failure("the daemon closed the connection") }
        }
    }
}
