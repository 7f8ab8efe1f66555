import CEvdev
import DebouncedClient
import Dispatch
import Glibc
import Support

extension Subcommand {
    static let connect: Subcommand = Subcommand(
        name: "connect", summary: "Join standard input and output to the socket, for bridges", options: [.socket],
        example: #"echo '{"op":"subscribe"}' | debounced connect"#
    ) { arguments, _ throws(Failure) in
        let socket = try Connection(path: arguments.socketPath).descriptor
        let hasInputEnded = Locked(false)
        signal(SIGPIPE, SIG_IGN)
        // Each direction blocks by itself, so that neither can hold up the other.
        DispatchQueue(label: "requests").async {
            try? copy(from: STDIN_FILENO, to: socket.raw)
            hasInputEnded.with { $0 = true }
            shutdown(socket.raw, Int32(SHUT_WR))
        }
        try copy(from: socket.raw, to: STDOUT_FILENO)
        guard hasInputEnded.with({ $0 }) else { throw Failure("the daemon closed the connection") }
    }

    private static func copy(from source: Int32, to target: Int32) throws(Failure) {
        let input = try Descriptor(to: "read the input") { dup(source) }
        while true {
            var chunk: [UInt8] = []
            switch input.read(into: &chunk) {
            case .bytes: try Descriptor.writeAll(chunk, to: target, named: "the output")
            case .wouldBlock: _ = input.waitForInput(milliseconds: -1)
            case .ended: return
            }
        }
    }
}
