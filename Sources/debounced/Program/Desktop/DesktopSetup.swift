import Formats
import Glibc
import GuardModel
import Host
import Support

/// Sets the helper up for a kiosk's user, and runs commands in that user's session.
struct DesktopSetup {
    /// It needs no login. `$0` is this program.
    private static let script: String = """
        set -e
        unit=$(ls /usr/local/lib/systemd/user/debounced-desktop.service /usr/lib/systemd/user/debounced-desktop.service 2>/dev/null | head -n 1)
        [ -n "$unit" ] || { echo "debounced-desktop.service is not installed" >&2; exit 1; }
        mkdir -p ~/.config/systemd/user/default.target.wants
        ln -sf "$unit" ~/.config/systemd/user/default.target.wants/
        if [ -S "$XDG_RUNTIME_DIR/bus" ]; then
          "$0" desktop --switch-on
          systemctl --user daemon-reload && systemctl --user restart debounced-desktop.service || true
        else
          unset XDG_RUNTIME_DIR
          dbus-run-session -- "$0" desktop --switch-on 2>/dev/null ||
            { echo "cannot switch accessibility on; install at-spi2-core and dbus-user-session" >&2; exit 1; }
        fi
        """

    let account: Account

    init(user: String) throws(Failure) {
        guard let account = Account(name: user) else {
            throw Failure("there is no user \(user.quoted)", status: .wrongCall)
        }
        self.account = account
    }

    /// Root has no desktop, so under `sudo` it is that of `desktop_user`, or of whoever typed that.
    init?(reading configuration: Configuration) {
        guard geteuid() == 0, environmentValue("DBUS_SESSION_BUS_ADDRESS") == nil,
            let account = (configuration.desktopUser ?? environmentValue("SUDO_USER")).flatMap(Account.init)
        else { return nil }
        self.account = account
    }

    private static var program: String {
        guard let path = realpath("/proc/self/exe", nil) else { return "debounced" }
        defer { free(path) }
        return String(cString: path)
    }

    func install(beside configPath: String) throws(Failure) {
        guard geteuid() == 0 else { throw Failure("--install changes the system; run it with sudo") }
        guard let folder = DropIns.folder(beside: configPath) else {
            throw Failure("--install writes to config.d, which is read only beside config.yaml", status: .wrongCall)
        }
        let path = folder + "/desktop-user.yaml"
        let present = try ConfigSource.file(configPath).load(takesSafestReading: true).configuration.desktopUser
        guard present == nil || present == account.name || Files.status(of: path) != nil else {
            throw Failure("the configuration has desktop_user: \(present ?? ""). Change that, and run this again")
        }
        _ = try run(["/bin/sh", "-c", DesktopSetup.script, DesktopSetup.program])
        guard present != account.name else { return }
        try Files.makeFolder(folder)
        unlink(path)
        let text = "desktop_user: \(Stanza.word(account.name))\n"
        try Files.publish(path, with: Array(text.utf8), readableBy: getgrnam("debounced")?.pointee.gr_gid)
    }

    /// It returns what `debounced` prints as that user.
    func runProgram(_ words: [String]) throws(Failure) -> [UInt8] { try run([DesktopSetup.program] + words) }

    private func run(_ words: [String]) throws(Failure) -> [UInt8] {
        let prefix = [
            "setpriv", "--reuid=\(account.uid)", "--regid=\(account.gid)", "--init-groups", "--reset-env", "setsid",
            "--wait", "env",
            "--chdir=/", "XDG_RUNTIME_DIR=/run/user/\(account.uid)",
        ]
        guard
            let stream = popen((prefix + words).map(Activation.shellWord).joined(separator: " ") + " </dev/null", "re")
        else {
            throw Failure(cannot: "run a command as \(account.name)")
        }
        var bytes: [UInt8] = []
        while case let byte = fgetc(stream), byte != EOF { bytes.append(UInt8(truncatingIfNeeded: byte)) }
        guard pclose(stream) == 0 else { throw Failure("that failed as the user \(account.name)") }
        return bytes
    }
}
