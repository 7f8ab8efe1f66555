import Glibc
import Support

/// The variables that a user's own terminal would have.
enum Session {
    private static let ofDesktop: [String] = [
        "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE",
        "XDG_CURRENT_DESKTOP", "PULSE_SERVER", "SWAYSOCK",
    ]

    static func variables(of account: Account, path: String) -> [String: String] {
        var variables = ["HOME": account.home, "USER": account.name, "LOGNAME": account.name]
        variables["PATH"] = account.uid == 0 ? path : "\(account.home)/.local/bin:\(account.home)/bin:\(path)"
        let runtime = "/run/user/\(account.uid)"
        if Files.status(of: runtime) != nil { variables["XDG_RUNTIME_DIR"] = runtime }
        if Files.status(of: runtime + "/bus") != nil {
            variables["DBUS_SESSION_BUS_ADDRESS"] = "unix:path=\(runtime)/bus"
        }
        return variables.merging(desktop(of: account.uid)) { _, own in own }
    }

    /// No service knows the display of every kind of session, so it is taken from the user's newest program on one.
    private static func desktop(of uid: uid_t) -> [String: String] {
        let own = ((try? Files.names(in: "/proc")) ?? []).compactMap { pid_t($0) }.filter {
            Files.status(of: "/proc/\($0)")?.st_uid == uid
        }
        for pid in own.sorted(by: >) {
            // Without this, a setuid program could lend another user's variables.
            guard ProcessIdentity.realUser(of: pid) == uid,
                let bytes = try? Files.read("/proc/\(pid)/environ", limit: 1 << 16)
            else { continue }
            let variables = Facts.parse(bytes.split(separator: 0).map { String(decoding: $0, as: UTF8.self) })
            let isLocal = variables["DISPLAY"]?.hasPrefix(":") == true || variables["WAYLAND_DISPLAY"] != nil
            if isLocal && variables["DEBOUNCED_SEQ"] == nil { return variables.filter { ofDesktop.contains($0.key) } }
        }
        return [:]
    }
}
