import GuardModel
import Support

/// The plain kinds of value that settings have.
extension Node {
    func string() throws(Failure) -> String {
        guard let text else { throw Failure(isNull ? "needs a value" : "expected one value, not a list or mapping") }
        return text
    }

    func name() throws(Failure) -> String {
        guard let text, !text.isEmpty else { throw Failure("expected a name") }
        return text
    }

    /// A list of names, or one.
    func names() throws(Failure) -> Set<String> {
        guard items?.isEmpty != true else { throw Failure("the list is empty") }
        return Set(try (items ?? [self]).map { node throws(Failure) in try node.name() })
    }

    /// A fixed word, which matches in any letter case.
    var word: String? { text?.trimmed.lowercased() }

    func boolean() throws(Failure) -> Bool {
        let text = try string()
        if ["true", "yes", "on"].contains(word) { return true }
        if ["false", "no", "off"].contains(word) { return false }
        throw Failure("expected true or false, not \(text.quoted)")
    }

    /// It is for a setting that takes `true` in place of a mapping.
    func isOn(orElse mapping: String) throws(Failure) -> Bool {
        guard let isOn = try? boolean() else { throw Failure("expected true, or \(mapping)") }
        return isOn
    }

    /// A program that rewrites YAML may turn `off` into `false`.
    var isOff: Bool { ["off", "false", "no", "none"].contains(word) }

    func duration() throws(Failure) -> Interval { isOff ? .zero : try Interval(parsing: string()) }

    func positiveDuration() throws(Failure) -> Interval {
        let length = try duration()
        guard length > .zero else { throw Failure("must be more than 0") }
        return length
    }

    func count() throws(Failure) -> Int {
        guard let count = Int32(try string().trimmed), count > 0 else { throw Failure("expected a count from 1 up") }
        return Int(count)
    }

    static let needsSize: String = "in px needs the device's size, such as size: 1920x1080 in its entry; or use %"

    func radius() throws(Failure) -> Radius {
        if let cause = text.flatMap(commaInNumber) { throw Failure(cause) }
        switch text.flatMap(quantity) {
        case (let number, "%")? where number <= 100: return .fraction(number / 100)
        case (let number, "px")?: return .pixels(number)
        case (let number, "mm")?: return .millimetres(number)
        case (0, "")?: return .fraction(0)
        default: throw Failure("expected a share of the screen from 0% to 100%, as in 8%, or a length in px or mm")
        }
    }

    func choice<Choice: CaseIterable & RawRepresentable<String>>() throws(Failure) -> Choice {
        let text = try string()
        if let choice = word.flatMap(Choice.init) { return choice }
        let words = Choice.allCases.map(\.rawValue)
        throw Failure("\(text.quoted) is not \(alternatives(words))\(Spelling.hint(for: text, among: words))")
    }

    func limit() throws(Failure) -> ActionSettings.Limit? {
        let text = try string()
        if isOff { return nil }
        let digits = text.trimmed.prefix { $0.isNumber || $0 == "+" }
        var rest = text.trimmed.dropFirst(digits.count).trimmed.lowercased()
        if let filler = ["times", "x"].first(where: rest.hasPrefix) { rest = rest.dropFirst(filler.count).trimmed }
        let per = ["/", "per ", "every ", "in ", "a ", "an "].first(where: rest.hasPrefix)
        guard let count = Int32(digits), count > 0, per != nil || rest.isEmpty else {
            throw Failure("expected a count from 1 up (3), a count and a window (3/10m) or off, not \(text.quoted)")
        }
        var window: Interval?
        if let length = per.map({ rest.dropFirst($0.count).trimmed }) {
            window = try Interval(parsing: length.first?.isLetter == true ? "1" + length : length)
        }
        guard window != .zero else { throw Failure("a window of 0 limits nothing; write \(count) alone, or off") }
        return ActionSettings.Limit(count: Int(count), window: window)
    }

    func ack() throws(Failure) -> ActionSettings.Ack? {
        if word == "forever" { return .forever }
        guard isOff || word?.first?.isLetter == false else {
            throw Failure("expected a duration, such as 30s, or forever")
        }
        let limit = try duration()
        return limit == .zero ? nil : .within(limit)
    }

    /// A list is executed directly, and a string by the shell.
    func commandLine() throws(Failure) -> [String] {
        if let text, !text.trimmed.isEmpty { return ["/bin/sh", "-c", text] }
        let arguments = items?.compactMap(\.text) ?? []
        guard arguments.count == items?.count, arguments.first?.isEmpty == false else {
            throw Failure(
                "expected a shell command, or a list of a program and its arguments; quote one that holds \": \"")
        }
        return arguments
    }

    func length() throws(Failure) -> Region.Length {
        let text = try string()
        if let cause = commaInNumber(text) { throw Failure(cause) }
        switch quantity(text) {
        case (let number, "%")?: return .percent(number)
        case (let number, "px")?: return .pixels(number)
        case (0, "")?: return .percent(0)
        default: throw Failure("expected a number from 0 up with the unit % or px, not \(text.quoted)")
        }
    }

    func deviceID() throws -> (UInt16, UInt16) {
        let parts = try string().lowercased().split(separator: ":", omittingEmptySubsequences: false).map(
            \.trimmed)
        let numbers = parts.compactMap { UInt16($0.dropFirst($0.hasPrefix("0x") ? 2 : 0), radix: 16) }
        guard parts.count == 2, numbers.count == 2 else {
            throw Failure("expected vendor:product in hex, as in 0eef:0001")
        }
        return (numbers[0], numbers[1])
    }

    func rotation() throws(Failure) -> Calibration {
        guard let rotation = Int(try string().trimmed).flatMap({ Calibration.rotations[$0] }) else {
            throw Failure("expected 0, 90, 180 or 270")
        }
        return rotation
    }

    func calibration() throws(Failure) -> Calibration {
        let text = text ?? items?.map { $0.text ?? "?" }.joined(separator: " ")
        guard let calibration = text.flatMap(Calibration.init(parsing:)) else {
            throw Failure("expected six numbers, as in [1, 0, 0, 0, 1, 0]")
        }
        let matrix = calibration.numbers
        guard matrix[0] * matrix[4] != matrix[1] * matrix[3] else {
            throw Failure("this matrix would put every touch on one line")
        }
        return calibration
    }

    func screenSize() throws(Failure) -> ScreenSize {
        let parts = try string().lowercased().split(omittingEmptySubsequences: false) { $0 == "x" || $0 == "×" }
        let sides = parts.compactMap { Int32($0.trimmed) }.filter { $0 > 0 }
        guard parts.count == 2, sides.count == 2 else {
            throw Failure("expected pixels across and down, as in 1920x1080")
        }
        return ScreenSize(width: Int(sides[0]), height: Int(sides[1]))
    }
}
