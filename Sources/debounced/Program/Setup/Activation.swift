import Daemon
import DebouncedClient
import Formats
import Glibc
import Support

/// Has the daemon load a saved button, and tells the user what to do next.
struct Activation {
    let file: ButtonFile
    let proposal: Proposal
    let socketPath: String

    private var isInstalledConfig: Bool { file.configPath == ConfigSource.standardPath }
    private var isService: Bool { isInstalledConfig && Files.status(of: "/run/systemd/system") != nil }

    func perform() throws(Failure) {
        guard try isDaemonRunning() else {
            return Output.remark("The daemon is not running. Start it with: \(startCommand)".printable)
        }
        let origins: OriginsReport?
        do { origins = try load() } catch {
            throw Failure("the daemon has not loaded it: \(error.message)\nMend that, then run sudo debounced reload")
        }
        guard let origins else {
            Output.remark("The daemon on \(socketPath) runs on other files, so it does not have this button.".printable)
            return Output.remark("Stop that daemon, and start one with: \(startCommand)".printable)
        }
        Output.remark(
            origins.hasDevice
                ? "The daemon has loaded it. Try it now!"
                : "The daemon has loaded it, but does not read its device now; see sudo debounced status.")
        Output.remark(
            "To see each press and its verdict: \(isInstalledConfig ? "sudo " : "")debounced watch\(socketOption)")
        if isService && proposal.hasCommand {
            Output.remark(
                "The command runs as the user \(proposal.user?.printable ?? "debounced"). To see its output: sudo journalctl -u debounced"
            )
        }
    }

    private var socketOption: String {
        socketPath == UnixSocket.standardPath ? "" : " --socket \(Activation.shellWord(socketPath))"
    }

    private var startCommand: String {
        if isService { return "sudo systemctl enable --now debounced" }
        let command =
            isInstalledConfig ? "sudo debounced run" : "debounced run --config \(Activation.shellWord(file.configPath))"
        return command + socketOption
    }

    static func shellWord(_ text: String) -> String {
        "'" + text.unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined() + "'"
    }

    private func isDaemonRunning() throws(Failure) -> Bool {
        let probe = try UnixSocket.make(blocking: true)
        do { try UnixSocket.connect(probe, to: socketPath) } catch {
            return error.code != ENOENT && error.code != ECONNREFUSED
        }
        return true
    }

    /// What the daemon says of the new button. It returns nil if it runs on other files.
    private func load() throws(Failure) -> OriginsReport? {
        let connection = try Connection(path: socketPath)
        func origins(ofFirst isWanted: (String) -> Bool) throws(Failure) -> OriginsReport? {
            guard let name = try connection.status().buttons.map(\.name).first(where: isWanted) else { return nil }
            return try connection.ask(.status(button: name)).read(as: StatusReply.self).origins
        }
        // A reload would apply whatever somebody has half edited in those other files.
        if let known = try origins(ofFirst: { _ in true }), isElsewhere(known.place) { return nil }
        _ = try connection.ask(.reload)
        guard let new = try origins(ofFirst: proposal.buttons.contains), !isElsewhere(new.place) else { return nil }
        return new
    }

    /// A relative place tells nothing, since it starts from the daemon's folder.
    private func isElsewhere(_ place: String) -> Bool {
        guard place.hasPrefix("/") else { return false }
        guard let theirs = Files.status(of: Files.folder(of: place)) else { return true }
        let ours = [Files.folder(of: file.configPath), file.folder].compactMap(Files.status)
        return !ours.contains { $0.st_dev == theirs.st_dev && $0.st_ino == theirs.st_ino }
    }
}
