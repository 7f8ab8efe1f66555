import Glibc
import Support

@main
enum Main {
    static func main() {
        occupyStandardDescriptors()
        let output = Output()
        do {
            try run(Array(CommandLine.arguments.dropFirst()), output: output)
            try output.flush()
        } catch {
            try? output.flush()
            for line in error.message.split(separator: "\n") { Output.remark(String(line).printable) }
            exit(error.status.rawValue)
        }
        exit(0)
    }

    private static func run(_ words: [String], output: Output) throws(Failure) {
        // Swift's runtime finds no arguments at all without it, as in the chroot of an image that is being built.
        guard !CommandLine.arguments.isEmpty else { throw Failure("cannot read the arguments; is /proc mounted?") }
        guard let name = words.first else {
            throw Failure("a command is needed; see debounced --help", status: .wrongCall)
        }
        if name == "--version" { return try output.line("debounced \(version)") }
        if name == "--tables" { return try output.bytes(Subcommand.tables.jsonLine) }
        if ["--help", "-h", "help"].contains(name) {
            return try output.lines(
                Subcommand.all.first { $0.name == words.dropFirst().first }?.help ?? Subcommand.overview)
        }
        guard let command = Subcommand.all.first(where: { $0.name == name }) else {
            let hint = Spelling.hint(for: name, among: Subcommand.all.map(\.name))
            throw Failure("there is no command \(name.quoted)\(hint)\nSee debounced --help.", status: .wrongCall)
        }
        if words.prefix(while: { $0 != "--" }).contains(where: ["--help", "-h"].contains) {
            return try output.lines(command.help)
        }
        try command.run(Arguments(Array(words.dropFirst()), for: command), output)
    }

    /// Were one of them closed, a device or socket would take its number and receive the log.
    private static func occupyStandardDescriptors() {
        for descriptor in [STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO] where fcntl(descriptor, F_GETFD) == -1 {
            _ = open("/dev/null", O_RDWR)
        }
    }
}
