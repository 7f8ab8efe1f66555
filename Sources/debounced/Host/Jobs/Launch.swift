import CEvdev
import Formats
import Glibc
import GuardModel
import Support

/// A command, resolved into what `posix_spawn` needs.
struct Launch {
    private static let isProtected: Bool =
        (try? Files.read("/proc/self/oom_score_adj", limit: 8))?.first == UInt8(ascii: "-")

    private var arguments: [String]
    private var program: String
    private var environment: [String: String]
    private let directory: String?

    init(_ command: Command, facts: [String: String] = [:]) throws(Failure) {
        arguments = command.arguments
        // Under dash, setsid leads no group and so does not fork, and the shell would wait for the job.
        if arguments.count == 3, arguments.starts(with: ["/bin/sh", "-c"]), arguments[2].hasPrefix("setsid ") {
            arguments[2] = "setsid -f" + arguments[2].dropFirst("setsid".count)
        }
        directory = command.directory
        environment = Facts.inherited
        program = try Launch.find(programOf: command)
        if let user = command.user { try switchUser(to: user) }
        environment.merge(command.environment) { _, own in own }
        environment.merge(facts) { _, fact in fact }
    }

    /// Searches the command's own `PATH`, which `posix_spawnp` would not.
    static func find(programOf command: Command) throws(Failure) -> String {
        let name = command.arguments.first ?? ""
        let search = command.environment["PATH"] ?? Facts.inherited["PATH"] ?? "/usr/local/bin:/usr/bin:/bin"
        let candidates = name.contains("/") ? [name] : search.split(separator: ":").map { "\($0)/\(name)" }
        var code = ENOENT
        for candidate in candidates {
            let path = candidate.hasPrefix("/") ? candidate : "\(command.directory ?? ".")/\(candidate)"
            guard let status = Files.status(of: path) else { continue }
            if status.st_mode & S_IFMT == S_IFREG && access(path, X_OK) == 0 { return candidate }
            code = EACCES
        }
        throw Failure(cannot: "run \(name)", code: code)
    }

    /// `posix_spawn` cannot change user, so util-linux's `setpriv` does it on the way.
    private mutating func switchUser(to user: String) throws(Failure) {
        guard let account = Account(name: user) ?? uid_t(user).flatMap(Account.init(uid:)) else {
            throw Failure("cannot run \(program) as \(user): there is no such user")
        }
        guard account.uid != geteuid() else { return }
        guard geteuid() == 0 else { throw Failure("cannot run \(program) as \(user): the daemon is not root") }
        environment["HOME"] = account.home
        for name in ["USER", "LOGNAME"] { environment[name] = account.name }
        let identity = ["--reuid=\(account.uid)", "--regid=\(account.gid)", "--init-groups"]
        arguments = ["setpriv"] + identity + ["--", program] + arguments.dropFirst()
        program = try Launch.find(programOf: Command(arguments: ["setpriv"]))
    }

    /// Starts it in a process group of its own, with no other descriptors and default signals.
    func spawn(input: Descriptor? = nil, output: Descriptor?) throws(Failure) -> pid_t {
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        for (source, target) in [(input, STDIN_FILENO), (output, STDOUT_FILENO), (output, STDERR_FILENO)] {
            if let source {
                posix_spawn_file_actions_adddup2(&actions, source.raw, target)
            } else {
                posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0)
            }
        }
        posix_spawn_file_actions_addclosefrom_np(&actions, 3)
        if let directory { posix_spawn_file_actions_addchdir_np(&actions, directory) }

        var attributes = posix_spawnattr_t()
        posix_spawnattr_init(&attributes)
        defer { posix_spawnattr_destroy(&attributes) }
        var signals = sigset_t()
        sigemptyset(&signals)
        posix_spawnattr_setsigmask(&attributes, &signals)
        // sigfillset leaves out glibc's own two signals, which posix_spawn would then leave ignored.
        memset(&signals, 0xff, MemoryLayout<sigset_t>.size)
        posix_spawnattr_setsigdefault(&attributes, &signals)
        posix_spawnattr_setflags(
            &attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP))

        let argv = arguments.map { strdup($0) } + [nil]
        let envp = environment.map { strdup("\($0.key)=\($0.value)") } + [nil]
        defer { for text in argv + envp { free(text) } }
        var pid: pid_t = 0
        let code = posix_spawn(&pid, program, &actions, &attributes, argv, envp)
        guard code == 0 else {
            throw Failure(cannot: "run \(program)\(directory.map { " in \($0)" } ?? "")", code: code)
        }
        Launch.endProtection(of: pid)
        return pid
    }

    /// The unit shields the daemon from the out-of-memory killer. A command must not inherit that.
    private static func endProtection(of pid: pid_t) {
        guard isProtected else { return }
        _ = try? Descriptor(opening: "/proc/\(pid)/oom_score_adj", flags: O_WRONLY).write([UInt8(ascii: "0")])
    }
}

extension Warnings.Machine {
    package static func thisMachine(survey: DeviceSurvey? = nil) -> Warnings.Machine {
        var machine = Warnings.Machine(launchFault: launchFault, syntaxFault: syntaxFault)
        machine.devices = survey?.descriptions
        machine.hasUnreadableDevices = survey?.failures.isEmpty == false
        return machine
    }

    private static func launchFault(of command: Command) -> String? {
        do { _ = try Launch(command) } catch { return error.message }
        return nil
    }

    /// With `-n`, a shell reads a script and runs nothing. Its words count, since the daemon may reap it first.
    private static func syntaxFault(of shell: String, in script: String) -> String? {
        var ends: [Int32] = [0, 0]
        guard pipe2(&ends, O_CLOEXEC) == 0 else { return nil }
        let complaints = Descriptor(owning: ends[0])
        var output: Descriptor? = Descriptor(owning: ends[1])
        guard let pid = try? Launch(Command(arguments: [shell, "-nc", script])).spawn(output: output.take()) else {
            return nil
        }
        var bytes: [UInt8] = []
        while case .bytes = complaints.read(into: &bytes) {}
        waitpid(pid, nil, 0)
        return String(decoding: bytes, as: UTF8.self).split(separator: "\n").first.map(String.init)
    }
}
