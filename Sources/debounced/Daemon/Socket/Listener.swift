import CEvdev
import Glibc
import Support

/// The listening socket and its file.
package final class Listener {
    private static let group: String = "debounced"

    package let descriptor: Descriptor
    package let path: String
    /// The file that this daemon made, which no other's may be mistaken for.
    private let inode: ino_t?

    /// The file stays systemd's.
    init(passed descriptor: Descriptor, path: String) {
        self.descriptor = descriptor
        self.path = path
        inode = nil
    }

    init(path: String, mode: mode_t = 0o660) throws(Failure) {
        self.path = path
        do {
            try Files.makeFolder(Files.folder(of: path))
        } catch {
            throw Failure("\(error.message); --socket names another place")
        }
        // Two daemons that start together must not both find the socket stale.
        let folder = try? Descriptor(opening: Files.folder(of: path))
        for _ in 0..<100 where folder.map({ flock($0.raw, LOCK_EX | LOCK_NB) != 0 }) == true { usleep(10_000) }
        defer { withExtendedLifetime(folder) {} }

        try Listener.removeStaleSocket(at: path)
        let socket = try UnixSocket.make(blocking: false)
        try UnixSocket.bind(socket, to: path)
        if let group = getgrnam(Listener.group) { _ = chown(path, uid_t.max, group.pointee.gr_gid) }
        try attempt(to: "set the mode of \(path)") { chmod(path, mode) }
        try attempt(to: "listen on \(path)") { listen(socket.raw, SOMAXCONN) }
        descriptor = socket
        inode = Files.status(of: path)?.st_ino
    }

    func removeFile() {
        if let inode, Files.status(of: path)?.st_ino == inode { unlink(path) }
    }

    private static func removeStaleSocket(at path: String) throws(Failure) {
        guard let status = Files.status(of: path) else { return }
        guard status.st_mode & S_IFMT == S_IFSOCK else {
            throw Failure("cannot listen on \(path): it exists and is not a socket")
        }
        do {
            try UnixSocket.connect(UnixSocket.make(blocking: false), to: path)
        } catch  where error.code == ECONNREFUSED {
            try attempt(to: "remove the stale socket \(path)") { unlink(path) }
            return
        } catch  where error.code != EAGAIN {
            throw error
        } catch {
            // A full backlog is a daemon too.
        }
        throw Failure("another debounced is already running on \(path)")
    }
}
