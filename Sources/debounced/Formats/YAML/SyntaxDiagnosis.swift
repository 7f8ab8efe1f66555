import Support

/// Names the slip behind a fault of libyaml, whose own words say only where it got stuck.
struct SyntaxDiagnosis {
    let fault: YAMLParser.Fault
    let source: SourceText
    /// The last event before the fault.
    let previous: YAMLParser.Event?

    var problem: Problem {
        fence ?? tab ?? quotes ?? specialStart ?? colon ?? brackets ?? layout
            ?? Problem(fault.place, "this is not valid YAML: \(fault.problem)")
    }

    private var line: String { source.line(fault.place.line) }
    private var culprit: Character? { source.text(from: fault.place, limit: 1).first }
    private var start: Place { fault.start ?? fault.place }
    private var beginsLine: Bool { source.text(before: fault.place).trimmed.isEmpty }

    private func says(_ phrases: String...) -> Bool { phrases.contains { fault.problem.contains($0) } }

    private var fence: Problem? {
        guard line.trimmed.hasPrefix("```") else { return nil }
        return Problem(fault.place, "remove this code fence of Markdown's: \(fault.problem)")
    }

    /// Between brackets, as in JSON, tabs are legal.
    private var tab: Problem? {
        guard line.prefix(while: \.isWhitespace).contains("\t") && !fault.isBetweenBrackets else { return nil }
        return Problem(fault.place, "this line is indented with a tab; YAML needs spaces")
    }

    private var quotes: Problem? {
        let unclosed = "the quote that opens here is not closed on its line"
        if says("quoted scalar") {
            let isEscape = says("escape", "hexdecimal")
            // The backslash may be innocent, and lie within a quote that was left open above.
            guard isEscape && start.line == fault.place.line else { return Problem(start, unclosed) }
            return Problem(fault.place, #"between double quotes, \ starts an escape; write \\, or use single quotes"#)
        }
        guard let previous, case .scalar(_, isPlain: false) = previous.kind, let end = previous.end,
            ["\"", "'"].contains(source.text(from: previous.place, limit: 1)),
            let next = source.text(from: end).trimmed.first, !",:]}#".contains(next)
        else { return nil }
        if end.line > previous.place.line { return Problem(previous.place, unclosed) }
        if fault.isBetweenBrackets && source.text(from: end, limit: 1) == " " { return nil }
        let cause = "the value goes on behind its closing quote; put all of it in quotes"
        return Problem(end, cause + example(for: source.line(end.line)))
    }

    private var specialStart: Problem? {
        guard says("an alias", "an anchor", "a tag", "block scalar", "sequence entries", "cannot start") else {
            return nil
        }
        let rest = source.text(from: start)
        let value = fault.isBetweenBrackets ? nil : SyntaxDiagnosis.setting(in: line)?.value
        let isValue = value != nil || fault.isBetweenBrackets || line.trimmed.hasPrefix("- ")
        guard isValue, start.line == fault.place.line, let first = (value ?? rest).first, first != "\t" else {
            return nil
        }
        let whole = value ?? (fault.isBetweenBrackets ? rest.prefix { !",]}".contains($0) }.trimmed : rest.trimmed)
        return Problem(start, "text that starts with \(first) must be in quotes, as in \(SyntaxDiagnosis.quote(whole))")
    }

    private var colon: Problem? {
        if says("could not find expected ':'") { return missingColon(on: start.line) }
        if says("found unexpected ':'") {
            let from = source.text(from: start)
            let opensBracket = from.drop { $0 != ":" }.dropFirst().first.map { "[{".contains($0) } == true
            return Problem(
                start, opensBracket ? TypingMistakes.missingSpace(in: from) : "text with this colon must be in quotes")
        }
        guard says("mapping values are not allowed") else { return nil }
        if SyntaxDiagnosis.setting(in: source.text(before: fault.place)) != nil {
            let cause = "a value that holds \": \" or ends in a colon must be in quotes\(example(for: line))"
            return Problem(fault.place, cause + "; a second setting needs a line of its own")
        }
        guard let above = source.filledLine(above: fault.place.line) else { return nil }
        return SyntaxDiagnosis.setting(in: source.line(above)) == nil && !source.line(above).trimmed.hasPrefix("- ")
            ? missingColon(on: above) : tooDeep(under: above)
    }

    private var brackets: Problem? {
        guard says("while parsing a flow") else { return nil }
        let opener = source.text(from: start, limit: 1)
        let closer = opener == "[" ? "]" : "}"
        guard ["[", "{"].contains(opener) else {
            let cause = culprit == "," ? "this comma has no value before it" : "a bracket above is not closed"
            return Problem(fault.place, cause)
        }
        let isBelow = fault.place.line > start.line
        let hasLeft = isBelow && indent(of: fault.place.line) <= indent(of: start.line)
        guard let culprit, !hasLeft, !"]}".contains(culprit) else {
            return Problem(start, "the \(opener) that opens here is not closed by a \(closer)")
        }
        if culprit == ":" && isBelow && SyntaxDiagnosis.setting(in: source.text(before: fault.place)) == nil {
            return Problem(firstWord(of: fault.place.line), "a comma or a \(closer) is missing before this line")
        }
        if culprit == ":" {
            let cause = "a value that holds \": \" must be in quotes, or else a comma is missing before this setting"
            return Problem(fault.place, cause)
        }
        if "[{".contains(culprit) && !beginsLine {
            let cause = "between brackets, text that holds \(culprit) must be in quotes"
            return Problem(fault.place, cause + ", or else a colon or comma is missing before it")
        }
        return Problem(fault.place, "a comma is missing before this: did not find expected ',' or '\(closer)'")
    }

    private var layout: Problem? {
        guard says("while parsing a block", "<document start>"), let culprit else { return nil }
        if "]}".contains(culprit) { return Problem(fault.place, "this \(culprit) closes nothing") }
        if culprit == "," { return Problem(fault.place, "outside brackets, no comma stands between settings") }
        guard beginsLine else {
            let cause = "the value goes on behind its closing bracket; if it is text, put all of it in quotes"
            return Problem(fault.place, cause + example(for: line))
        }
        guard let above = source.filledLine(above: fault.place.line) else { return nil }
        if indent(of: fault.place.line) > indent(of: above) { return tooDeep(under: above) }
        let cause = "the indentation is wrong: this line must start in the same column as the others of its level"
        return Problem(fault.place, cause)
    }

    private func tooDeep(under above: Int) -> Problem {
        let place = firstWord(of: fault.place.line)
        if let (name, value) = SyntaxDiagnosis.setting(in: source.line(above)), value == "{}" || value == "[]" {
            return Problem(place, "the \(value) on line \(above) says that \(name.quoted) is empty; remove it")
        }
        return Problem(place, "the indentation is wrong: this line is deeper than line \(above), which has its value")
    }

    private func missingColon(on number: Int) -> Problem {
        Problem(firstWord(of: number), TypingMistakes.missingColon(in: source.line(number).trimmed))
    }

    private func indent(of number: Int) -> Int { source.line(number).prefix(while: \.isWhitespace).count }

    private func firstWord(of number: Int) -> Place {
        Place(file: fault.place.file, line: number, column: indent(of: number) + 1)
    }

    private func example(for line: String) -> String {
        guard !fault.isBetweenBrackets, let (name, value) = SyntaxDiagnosis.setting(in: line), line.count < 200
        else { return "" }
        return ", as in \(name): \(SyntaxDiagnosis.quote(value))"
    }

    /// A line that reads `name: value`, without its comment.
    private static func setting(in line: String) -> (name: String, value: String)? {
        guard let colon = line.firstRange(of: ": ") else { return nil }
        let rest = line[colon.upperBound...]
        return (
            line[..<colon.lowerBound].trimmed,
            rest[..<(rest.firstRange(of: " # ")?.lowerBound ?? rest.endIndex)].trimmed
        )
    }

    private static func quote(_ value: String) -> String {
        let value = String(value.prefix(200))
        guard value.contains(where: { $0 == "\"" || $0 == "\\" }) else { return "\"\(value)\"" }
        return "'" + value.map { $0 == "'" ? "''" : String($0) }.joined() + "'"
    }
}
