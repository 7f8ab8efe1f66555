import CEvdev
import Formats
import Glibc
import GuardModel
import Support

/// A command, resolved into what `posix_spawn` needs.
struct Launch {
    private static let isProtected: Bool =
        (try? Files.read("/proc/self/oom_score_adj", limit: 8))?.first == UInt8(ascii: "-")
    private static let isRoot: Bool = geteuid() == 0
    private static let usualPath: String = "/usr/local/bin:/usr/bin:/bin"

    private var arguments: [String]
    private var program: String
    private var environment: [String: String]
    private var directory: String?

    init(_ command: Command, facts: [String: String] = [:], socket: String? = nil) throws(Failure) {
        arguments = command.arguments
        // Under dash, setsid leads no group and so does not fork, and the shell would wait for the job.
        if arguments.count == 3, arguments.starts(with: ["/bin/sh", "-c"]), arguments[2].hasPrefix("setsid ") {
            arguments[2] = "setsid -f" + arguments[2].dropFirst("setsid".count)
        }
        directory = command.directory
        environment = Facts.inherited
        environment["DEBOUNCED_SOCKET"] = socket
        program = ""
        let account = try command.user.map { (user: String) throws(Failure) in try Launch.account(user) }.flatMap {
            $0.uid == geteuid() && !Launch.isRoot ? nil : $0
        }
        if let account {
            environment.merge(Session.variables(of: account, path: environment["PATH"] ?? Launch.usualPath)) { _, own in
                own
            }
            if directory == nil && Files.status(of: account.home) != nil { directory = account.home }
        }
        environment.merge(command.environment) { _, own in own }
        environment.merge(facts) { _, fact in fact }
        program = try Launch.find(arguments.first ?? "", on: environment["PATH"], in: directory)
        if let account, account.uid != geteuid() { try switchUser(to: account) }
    }

    /// Only root can start it, so any other daemon hands it to the runner.
    static func needsRunner(_ command: Command) -> Bool {
        !isRoot && command.user.flatMap { try? account($0) }.map { $0.uid != geteuid() } == true
    }

    private static func account(_ user: String) throws(Failure) -> Account {
        guard let account = Account(name: user) ?? uid_t(user).flatMap(Account.init(uid:)) else {
            throw Failure("cannot run a command as \(user): there is no such user")
        }
        return account
    }

    /// Searches the command's own `PATH`, which `posix_spawnp` would not.
    private static func find(_ name: String, on path: String?, in directory: String?) throws(Failure) -> String {
        let search = path ?? usualPath
        let candidates = name.contains("/") ? [name] : search.split(separator: ":").map { "\($0)/\(name)" }
        var code = ENOENT
        for candidate in candidates {
            let path = candidate.hasPrefix("/") ? candidate : "\(directory ?? ".")/\(candidate)"
            guard let status = Files.status(of: path) else { continue }
            if status.st_mode & S_IFMT == S_IFREG && access(path, X_OK) == 0 { return candidate }
            code = EACCES
        }
        throw Failure(cannot: "run \(name)", code: code)
    }

    /// `posix_spawn` cannot change user, so util-linux's `setpriv` does it on the way.
    private mutating func switchUser(to account: Account) throws(Failure) {
        let identity = ["--reuid=\(account.uid)", "--regid=\(account.gid)", "--init-groups"]
        arguments = ["setpriv"] + identity + ["--", program] + arguments.dropFirst()
        program = try Launch.find("setpriv", on: Launch.usualPath, in: nil)
    }

    /// Starts it in a process group of its own, with no other descriptors and default signals.
    func spawn(input: Descriptor? = nil, output: Descriptor?, errors: Descriptor?) throws(Failure) -> pid_t {
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        for (source, target) in [(input, STDIN_FILENO), (output, STDOUT_FILENO), (errors, STDERR_FILENO)] {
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
        // This user may not be able to look where that one can.
        guard !Launch.needsRunner(command) else { return nil }
        do { _ = try Launch(command) } catch { return error.message }
        return nil
    }

    /// With `-n`, a shell reads a script and runs nothing. Its words count, since the daemon may reap it first.
    private static func syntaxFault(of shell: String, in script: String) -> String? {
        var ends: [Int32] = [0, 0]
        guard pipe2(&ends, O_CLOEXEC) == 0 else { return nil }
        let complaints = Descriptor(owning: ends[0])
        var output: Descriptor? = Descriptor(owning: ends[1])
        guard
            let pid = try? Launch(Command(arguments: [shell, "-nc", script])).spawn(output: nil, errors: output.take())
        else {
            return nil
        }
        var bytes: [UInt8] = []
        while case .bytes = complaints.read(into: &bytes) {}
        waitpid(pid, nil, 0)
        return String(decoding: bytes, as: UTF8.self).split(separator: "\n").first.map(String.init)
    }
}
