import Glibc
import Support

/// A living process. Its number alone would not do, since that is used again.
package struct ProcessIdentity: Equatable, Sendable {
    let pid: pid_t
    /// It is in clock ticks since the boot.
    let born: UInt64

    var isAlive: Bool { ProcessIdentity(of: pid) == self }

    static func realUser(of pid: pid_t) -> uid_t? {
        let text = String(decoding: (try? Files.read("/proc/\(pid)/status", limit: 4096)) ?? [], as: UTF8.self)
        return text.split(separator: "\n").first { $0.hasPrefix("Uid:") }?.split(separator: "\t").dropFirst().first
            .flatMap { uid_t($0) }
    }

    /// Nil for a process that has gone, or that `/proc` hides. A zombie has gone; one whose first thread has exited
    /// looks like a zombie too, but has more than one thread.
    static func status(of pid: pid_t) -> (born: UInt64, isZombie: Bool)? {
        guard let line = try? Files.read("/proc/\(pid)/stat", limit: 1024),
            let endOfName = line.lastIndex(of: UInt8(ascii: ")"))
        else { return nil }
        let fields = line[endOfName...].split(separator: UInt8(ascii: " ")).map { String(decoding: $0, as: UTF8.self) }
        let state = 1
        let threads = 18
        let start = 20
        guard fields.count > start, let born = UInt64(fields[start]) else { return nil }
        return (born, fields[state] == "Z" && fields[threads] == "1")
    }
}

extension ProcessIdentity {
    package init?(of pid: pid_t) {
        guard let status = ProcessIdentity.status(of: pid), !status.isZombie else { return nil }
        self.init(pid: pid, born: status.born)
    }
}
