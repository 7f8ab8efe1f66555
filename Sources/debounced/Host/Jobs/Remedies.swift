import GuardModel
import Support

/// Guesses from a command's last line of errors what would mend it. The lines are those of the C locale.
enum Remedies {
    private static let longestLine: Int = 300
    private static let needsRoot: [String] = [
        "authentication required", "access denied", "must be root", "must be superuser", "sudo:", "are you root",
    ]
    private static let needsDesktop: [String] = [
        "display", "connection refused", "pa_context", "connection failure", "d-bus", "dbus", "xdg_runtime_dir",
        "connect to bus", "could not connect", "host is down", "xdo instance",
    ]
    private static let needsRights: [String] = ["permission denied", "not permitted", "read-only file system"]

    /// Whoever may see events may not see the code, and a script may echo that.
    static func complaint(_ line: String, exit: Int?, of job: Job) -> Complaint {
        let hidden = job.code.flatMap { $0.isEmpty ? nil : line.replacing($0, with: "...") } ?? line
        return Complaint(
            error: String(String.UnicodeScalarView(hidden.unicodeScalars.prefix(longestLine))),
            remedy: remedy(for: line.lowercased(), exit: exit, user: job.command.user))
    }

    private static func remedy(for line: String, exit: Int?, user: String?) -> String? {
        func says(_ words: [String]) -> Bool { words.contains { line.firstRange(of: $0) != nil } }
        let sandbox = "It ran in the sandbox, as the user debounced."
        if says(needsRoot) { return user == "root" ? nil : "It needs root: write user: root." }
        if says(needsDesktop) && !says(["curl", "wget", "port", "ssh"]) {
            return user.map { "It needs a desktop or its sound: is \($0) logged in to one?" }
                ?? "\(sandbox) For a desktop's display, sound or bus, add user: with that desktop's user."
        }
        if says(needsRights) {
            if exit == 126 && user != nil { return "The program cannot be run; try chmod +x on it." }
            return user.map { "Check the file's mode, or add \($0) to its group, such as dialout, lp or gpio." }
                ?? "\(sandbox) To reach a home folder or a device, add user: with your own name."
        }
        guard exit == 127 || says(["no such file"]) else { return nil }
        return user == nil
            ? "\(sandbox) Give the whole path, or add user: with your own name." : "Install it, or give the whole path."
    }
}
