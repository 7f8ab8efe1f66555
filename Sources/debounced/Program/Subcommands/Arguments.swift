import Daemon
import Formats
import GuardModel
import Support

/// A subcommand's options and operands, checked against what it takes.
struct Arguments {
    private(set) var operands: [String] = []
    private var values: [String: [String]] = [:]
    private let command: Subcommand

    init(_ words: [String], for command: Subcommand) throws(Failure) {
        self.command = command
        var rest = words[...]
        while let word = rest.popFirst() {
            if word == "--" {
                operands += rest
                break
            }
            if word.hasPrefix("-") && word != "-" { try takeOption(word, rest: &rest) } else { operands.append(word) }
        }
        if operands.count < command.operandCount.lowerBound {
            throw wrongCall("\(command.name) needs \(command.operands)")
        }
        if let excess = operands.dropFirst(command.operandCount.upperBound).first {
            let hint = has("run") ? "; put a COMMAND of several words in quotes" : ""
            throw wrongCall("\(command.name) does not expect \(excess.quoted)\(hint)")
        }
    }

    private mutating func takeOption(_ word: String, rest: inout ArraySlice<String>) throws(Failure) {
        let parts = word.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
        guard let option = command.options.first(where: { "--" + $0.name == parts.first }) else {
            let hint = Spelling.hint(for: parts.first ?? word, among: command.options.map { "--" + $0.name })
            throw wrongCall("\(command.name) has no option \(word.quoted)\(hint)")
        }
        guard option.repeats || !has(option.name) else { throw wrongCall("--\(option.name) is given twice") }
        guard let kind = option.value else {
            guard parts.count == 1 else { throw wrongCall("--\(option.name) takes no value") }
            values[option.name] = []
            return
        }
        guard let value = parts.count == 2 ? parts[1] : rest.popFirst(), !value.isEmpty else {
            throw wrongCall("--\(option.name) needs a \(kind)")
        }
        values[option.name, default: []].append(value)
    }

    subscript(name: String) -> String? { values[name]?.first }

    func has(_ name: String) -> Bool { values[name] != nil }

    func all(_ name: String) -> [String] { values[name] ?? [] }

    func duration(_ name: String) throws(Failure) -> Interval? {
        guard let text = self[name] else { return nil }
        do { return try Interval(parsing: text) } catch { throw wrongCall("--\(name): \(error.message)") }
    }

    var config: ConfigSource { self["config"].map(ConfigSource.file) ?? .standard }

    var socketPath: String {
        self["socket"] ?? UnixSocket.usualPath
    }

    var stateFolder: String { self["state-dir"] ?? "/var/lib/debounced" }

    /// The period of the history that the options name.
    func history() throws(Failure) -> PastEvents {
        let period: Period
        do {
            period = try Period(
                at: self["at"], since: self["since"], until: self["until"], now: Clock.now + Clock.wallOffset,
                zone: LocalTime.systemZone)
        } catch {
            throw wrongCall(error.message)
        }
        if let note = period.note { Output.remark(note) }
        return try PastEvents(folder: stateFolder, period: period)
    }

    /// For a command that reads the history in place of recordings, if it is told to.
    func wantsHistory() throws(Failure) -> Bool {
        if !has("history"), let name = ["since", "until", "state-dir"].first(where: has) {
            throw wrongCall("--\(name) needs --history")
        }
        if has("history") && !operands.isEmpty { throw wrongCall("--history cannot stand beside a recording") }
        return has("history")
    }

    func refuse(_ name: String, beside other: String) throws(Failure) {
        if has(name) && has(other) { throw wrongCall("--\(name) cannot stand beside --\(other)") }
    }

    func wrongCall(_ cause: String) -> Failure {
        Failure("\(cause)\nUsage: \(command.usage)\nSee debounced \(command.name) --help.", status: .wrongCall)
    }
}
