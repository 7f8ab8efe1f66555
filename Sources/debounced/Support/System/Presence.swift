import Glibc

/// Shows that a daemon serves a socket. Connecting would show it too, but has systemd start one that is stopped.
///
/// It is a lock on the socket's folder, at the byte that has the number of the socket's inode. So it needs no file,
/// and goes with the daemon however that ends.
package final class Presence {
    /// `F_OFD_GETLK` and `F_OFD_SETLK`. Such a lock lasts while the daemon opens and closes the folder for other ends.
    private static let testLock: Int32 = 36
    private static let setLock: Int32 = 37

    private let folder: Descriptor

    package init?(behind socket: String) {
        guard let held = Presence.lock(Presence.setLock, as: F_RDLCK, behind: socket) else { return nil }
        folder = held.folder
    }

    package static func isShown(behind socket: String) -> Bool {
        lock(testLock, as: F_WRLCK, behind: socket)?.type == F_RDLCK
    }

    private static func lock(_ command: Int32, as type: Int32, behind socket: String) -> (
        folder: Descriptor, type: Int32
    )? {
        guard let inode = Files.status(of: socket)?.st_ino,
            let folder = try? Descriptor(opening: Files.folder(of: socket))
        else { return nil }
        var range = flock()
        range.l_type = Int16(type)
        range.l_start = off_t(inode & 0x7fff_ffff)
        range.l_len = 1
        return fcntl(folder.raw, command, &range) == 0 ? (folder, Int32(range.l_type)) : nil
    }
}
