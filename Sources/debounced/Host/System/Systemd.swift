import CSystemd
import Glibc
import GuardModel
import Support

/// What the service manager is told, and what it passes in. All of it does nothing without one.
package enum Systemd {
    /// Tells the names of stored descriptors from those of sockets.
    private static let storedPrefix: String = "stored/"

    /// libsystemd opens a socket for each message. This one makes room for it when no descriptors are left.
    private static let spare: Locked<Descriptor?> = Locked(nil)

    /// The listening socket, under socket activation. To be asked for once.
    package static var passedSocket: Descriptor? {
        passed.first { !$0.name.hasPrefix(storedPrefix) }.flatMap { take($0.number) }
    }

    static var isListening: Bool { environmentValue("NOTIFY_SOCKET") != nil }

    /// What earlier runs left in the store, by name. Each is to be asked for once.
    static func stored(where isWanted: (String) -> Bool) -> [(name: String, descriptor: Descriptor)] {
        passed.filter { $0.name.hasPrefix(storedPrefix) }.compactMap { whole, number in
            let name = String(whole.dropFirst(storedPrefix.count))
            return isWanted(name) ? take(number).map { (name, $0) } : nil
        }
    }

    /// The sockets come first, but without the socket unit there are none.
    private static var passed: [(name: String, number: Int32)] {
        var names: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?
        let count = max(sd_listen_fds_with_names(0, &names), 0)
        defer { free(names) }
        return (0..<count).compactMap { index in
            defer { free(names?[Int(index)]) }
            return names?[Int(index)].map { (String(cString: $0), SD_LISTEN_FDS_START + index) }
        }
    }

    private static func take(_ number: Int32) -> Descriptor? {
        fcntl(number, F_SETFL, O_NONBLOCK) == 0 ? Descriptor(owning: number) : nil
    }

    /// `systemctl` needs no D-Bus daemon, which a small kiosk may lack.
    package static func mainProcess(of unit: String) -> pid_t? {
        guard let stream = popen("systemctl show --value --property=MainPID \(unit)", "re") else { return nil }
        defer { pclose(stream) }
        var line = [CChar](repeating: 0, count: 32)
        return fgets(&line, 32, stream).flatMap { _ in pid_t(exactly: atol(line)) }
    }

    /// A third of the watchdog's patience, so that one late answer is not fatal.
    package static var watchdogPeriod: Interval? {
        var limit: UInt64 = 0
        guard sd_watchdog_enabled(0, &limit) > 0 else { return nil }
        return min(max(Interval(microseconds: Int64(limit / 3)), .milliseconds(1)), Limits.longestInterval)
    }

    package static func notify(_ state: String) {
        spare.with { spare in
            spare = nil
            if sd_notify(0, state) != 0 { spare = try? Descriptor(opening: "/dev/null") }
        }
    }

    /// Has systemd hold a copy for the next run, until the service is stopped. If the unit leaves no room for it,
    /// systemd logs that and closes the copy.
    static func store(_ descriptor: Descriptor, as name: String) throws(Failure) {
        let result = sd_pid_notify_with_fds(0, 0, "FDSTORE=1\nFDNAME=\(storedPrefix)\(name)", [descriptor.raw], 1)
        if result < 0 { throw Failure(cannot: "reach systemd", code: -result) }
    }

    static func removeFromStore(_ name: String) { notify("FDSTOREREMOVE=1\nFDNAME=\(storedPrefix)\(name)") }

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
