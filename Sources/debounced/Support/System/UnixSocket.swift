import CEvdev
import Glibc

package enum UnixSocket {
    package static let standardPath: String = "/run/debounced/socket"

    package static var usualPath: String {
        environmentValue("DEBOUNCED_SOCKET").flatMap { $0.isEmpty ? nil : $0 } ?? standardPath
    }

    package static func make(blocking: Bool) throws(Failure) -> Descriptor {
        let flags = SOCK_CLOEXEC.rawValue | (blocking ? 0 : SOCK_NONBLOCK.rawValue)
        return try Descriptor(to: "create a socket") { socket(AF_UNIX, Int32(SOCK_STREAM.rawValue | flags), 0) }
    }

    package static func connect(_ socket: Descriptor, to path: String) throws(Failure) {
        try call(Glibc.connect, "connect to", socket, path)
    }

    package static func bind(_ socket: Descriptor, to path: String) throws(Failure) {
        try call(Glibc.bind, "listen on", socket, path)
    }

    private static func call(
        _ function: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32, _ operation: String, _ socket: Descriptor,
        _ path: String
    ) throws(Failure) {
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        let room = MemoryLayout.size(ofValue: address.sun_path)
        guard (1..<room).contains(path.utf8.count) else {
            throw Failure("cannot \(operation) \(path): a socket's path has 1 to \(room - 1) bytes", status: .wrongCall)
        }
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
        let length = socklen_t(MemoryLayout<sa_family_t>.size + path.utf8.count)
        try attempt(to: "\(operation) \(path)") {
            withUnsafePointer(to: address) {
                $0.withMemoryRebound(to: sockaddr.self, capacity: 1) { function(socket.raw, $0, length) }
            }
        }
    }
}
