import CEvdev
import Glibc
import GuardModel
import Support

/// What the service manager is told, and what it passes in. All of it does nothing without one.
package final class Systemd: Sendable {
    private let notifications: Descriptor?

    /// Connects at once, so that the watchdog can be fed when no descriptors are left.
    package init() {
        notifications = environmentValue("NOTIFY_SOCKET").flatMap { name in
            do throws(Failure) {
                let socket = try UnixSocket.make(type: SOCK_DGRAM, blocking: false)
                try UnixSocket.connect(socket, to: name.hasPrefix("@") ? "\0" + name.dropFirst() : name)
                return socket
            } catch {
                Log.warning(error.message)
                return nil
            }
        }
    }

    /// The listening socket, under socket activation. To be asked for once.
    package static var passedSocket: Descriptor? {
        let first: Int32 = 3
        guard environmentValue("LISTEN_PID").flatMap({ pid_t($0) }) == getpid(),
            environmentValue("LISTEN_FDS").flatMap({ Int($0) }) ?? 0 > 0, fcntl(first, F_SETFD, FD_CLOEXEC) == 0,
            fcntl(first, F_SETFL, O_NONBLOCK) == 0
        else { return nil }
        return Descriptor(owning: first)
    }

    /// A third of the watchdog's patience, so that one late answer is not fatal.
    package var watchdogPeriod: Interval? {
        guard let limit = environmentValue("WATCHDOG_USEC").flatMap({ Int64($0) }), limit > 0,
            environmentValue("WATCHDOG_PID").map({ pid_t($0) == getpid() }) ?? true
        else { return nil }
        return min(max(Interval(microseconds: limit / 3), .milliseconds(1)), Limits.longestInterval)
    }

    package func notify(_ state: String) { _ = notifications?.write(Array(state.utf8)[...]) }

    /// Whether systemd set this variable for the daemon, in which case it would mislead a command.
    static func owns(variable name: String) -> Bool {
        let names: Set<String> = [
            "NOTIFY_SOCKET", "INVOCATION_ID", "JOURNAL_STREAM", "MAINPID", "MANAGERPID", "FDSTORE", "PIDFILE",
            "RUNTIME_DIRECTORY", "STATE_DIRECTORY", "CACHE_DIRECTORY", "LOGS_DIRECTORY", "CONFIGURATION_DIRECTORY",
            "CREDENTIALS_DIRECTORY",
        ]
        return names.contains(name)
            || ["WATCHDOG_", "LISTEN_", "SYSTEMD_", "MEMORY_PRESSURE_"].contains(where: name.hasPrefix)
    }
}
