import Glibc
import GuardModel
import Support

/// Commands that cannot start, or will not do what they seem to.
struct CommandWarnings {
    private static let shells: Set<String> = ["sh", "dash", "bash"]
    private static let setuidPrograms: Set<String> = ["sudo", "su", "doas", "pkexec"]
    /// After these, the next word is a program again.
    private static let leadIns: Set<String> = ["if", "then", "else", "do", "!", "{", "exec", "env", "nohup", "setsid"]
    private static let operators: Set<String> = ["|", "||", "&&", ">", ">>", "<"]
    private static let dashes: String = "‐‑‒–—−"

    let loaded: LoadedConfiguration
    let machine: Warnings.Machine
    let problems: Problems
    /// Looking for a program costs system calls, and many buttons have the same one.
    var launchFaults: [[String?]: String?] = [:]

    static func find(in loaded: LoadedConfiguration, on machine: Warnings.Machine, problems: Problems) {
        var warnings = CommandWarnings(loaded: loaded, machine: machine, problems: problems)
        warnings.checkAll()
    }

    private mutating func checkAll() {
        for entry in loaded.configuration.devices ?? [] {
            for command in [entry.wake?.run, entry.stuck?.run] { check(command, at: loaded.devicePlaces[entry.name]) }
        }
        for (idle, place) in zip(loaded.configuration.idle, loaded.idlePlaces) { check(idle.run, at: place) }
        for button in loaded.configuration.buttons {
            for action in button.actions {
                let origins = loaded.buttonOrigins[button.name]?.actions[action.name]
                check(action.run, at: origins?["run"])
                check(action.recover, at: origins?["recover"])
                check(action.onReject, at: origins?["on_reject"])
            }
        }
    }

    private mutating func check(_ command: Command?, at place: Place?) {
        guard let command, let place, let program = command.arguments.first else { return }
        let arguments = Array(command.arguments.dropFirst())
        var doubts: [String?]
        if CommandWarnings.shells.contains(Files.name(of: program)), arguments.first == "-c", arguments.count > 1 {
            let script = arguments[1]
            let bare = CommandWarnings.unquoted(script)
            let commands = bare.split { ";&|(\n".contains($0) }.map {
                $0.split { $0 == " " || $0 == "\t" }.map(String.init)
            }
            let programs = commands.compactMap {
                $0.first { !$0.contains("=") && !CommandWarnings.leadIns.contains($0) }
            }
            let words = commands.flatMap { $0 }
            doubts = [
                launchFault(of: command),
                privilege(among: programs, of: command) ?? missingPath(in: script, as: command.user),
                setting(among: programs),
                typographicQuote(in: words) ?? typographicDash(in: words) ?? syntaxFault(in: script, for: program),
                ampersand(in: bare, isBash: program.hasSuffix("bash")),
            ]
        } else {
            let split = program.contains(" ") ? "; in a list, each argument is an item of its own" : ""
            doubts = [privilege(among: [program], of: command) ?? launchFault(of: command).map { $0 + split }]
            doubts.append(typographicDash(in: arguments))
            // ssh gives its arguments to a shell at the other end.
            if Files.name(of: program) != "ssh" { doubts.append(shellSyntax(in: arguments)) }
        }
        for case let doubt? in doubts { problems.warn(place, doubt) }
    }

    private mutating func launchFault(of command: Command) -> String? {
        let key = [command.arguments.first, command.directory, command.user, command.environment["PATH"]]
        if let known = launchFaults[key] { return known }
        var fault: String?
        if let directory = command.directory, Files.status(of: directory) == nil, command.user == nil || errno == ENOENT
        {
            fault = "the directory \(directory) does not exist"
        } else {
            fault = machine.launchFault(command)
        }
        launchFaults[key] = .some(fault)
        return fault
    }

    /// Only a path is looked for, since any other first word may be the shell's own.
    private mutating func missingPath(in script: String, as user: String?) -> String? {
        guard let word = script.split(whereSeparator: { $0.isWhitespace || $0 == ";" }).first, word.hasPrefix("/"),
            word.allSatisfy({ $0.isLetter || $0.isNumber || "/._-".contains($0) })
        else { return nil }
        var command = Command(arguments: [String(word)])
        command.user = user
        return launchFault(of: command)
    }

    private func privilege(among programs: [String], of command: Command) -> String? {
        guard command.user == nil else { return nil }
        if command.arguments.contains(where: { $0.firstRange(of: "debounced-action-") != nil }) {
            return "a command in the sandbox can no longer start a debounced-action unit; add user: root"
        }
        return programs.map(Files.name).first(where: CommandWarnings.setuidPrograms.contains).map {
            "the service's sandbox stops \($0); leave it out, and add user: root"
        }
    }

    private func setting(among programs: [String]) -> String? {
        programs.first { $0.hasSuffix(":") && Section.home(of: String($0.dropLast())) != nil }.map {
            "\($0.quoted) is a line of the command, and no setting; indent it less"
        }
    }

    private func typographicQuote(in words: [String]) -> String? {
        for word in words where !word.utf8.allSatisfy({ $0 < 0x80 }) {
            // Behind a letter, ’ is an apostrophe.
            let marks = zip(" " + word, word).filter { !($1 == "’" && $0.isLetter) }.map(\.1)
            if let mark = marks.first(where: TypingMistakes.typographicQuotes.contains) {
                return "\(mark) is a typographic quote, which the shell takes for a letter; use plain \" or '"
            }
            if word.contains("\u{a0}") { return "the command holds a non-breaking space, which does not part words" }
        }
        return nil
    }

    private func typographicDash(in words: [String]) -> String? {
        let option = words.first { word in
            let lead = word.prefix { $0 == "-" || CommandWarnings.dashes.contains($0) }
            let next = word.dropFirst(lead.count).first
            return lead.contains { $0 != "-" } && next?.isASCII == true && !word.contains(" ")
        }
        return option.map { "\($0.quoted) starts with a typographic dash, and so is no option; use plain - or --" }
    }

    /// An `_` stands for each quotation, escape, comment and here-document.
    private static func unquoted(_ script: String) -> String {
        guard script.contains(where: "'\"\\#<".contains) else { return script }
        return script.replacing(/'[^']*'|"(?:\\.|[^"\\])*"|\\.|\s#[^\n]*|<<[\s\S]*/, with: "_")
    }

    /// Plain words need no asking, which spares most commands a process.
    private func syntaxFault(in script: String, for shell: String) -> String? {
        guard script.contains(where: "'\"`(){};|&<>\n".contains) else { return nil }
        return machine.syntaxFault(shell, script).map {
            "the shell will refuse this command: \($0); if a # cut it short, put all of it in quotes"
        }
    }

    private func ampersand(in script: String, isBash: Bool) -> String? {
        let pieces = script.split(separator: "&", omittingEmptySubsequences: false)
        for (before, rest) in zip(pieces, pieces.dropFirst()) where !before.isEmpty {
            if rest.hasPrefix(">") && !isBash {
                return "to Debian's /bin/sh, &> puts the command in the background; write >FILE 2>&1"
            }
            if rest.prefix(while: { !$0.isWhitespace }).contains("=") {
                return
                    "& ends the command and puts it in the background; if it is part of an address, put that in quotes"
            }
        }
        return nil
    }

    private func shellSyntax(in arguments: [String]) -> String? {
        for (index, word) in arguments.enumerated() {
            // An operator before an option, or at the end, is more likely a separator: cut -d '|' -f 1.
            let hasOperand = arguments.dropFirst(index + 1).first?.hasPrefix("-") == false
            let isVariable = word.hasPrefix("$DEBOUNCED_") || word.hasPrefix("${DEBOUNCED_") || word.hasPrefix("$HOME")
            if (CommandWarnings.operators.contains(word) && hasOperand) || word == "&" || word == "2>&1" || isVariable
                || word.hasPrefix("~/")
            {
                return
                    "a list runs without a shell, so the program gets \(word.quoted) as it is; write the command as a string"
            }
        }
        return nil
    }
}
