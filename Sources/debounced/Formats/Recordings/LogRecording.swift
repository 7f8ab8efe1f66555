import GuardInput
import Support

/// Reads one device of a log as people paste it: takes an event wherever it stands in a line, and counts the lines
/// that are neither an event nor a part of the header.
final class LogRecording<Syntax: LogSyntax>: Recording {
    /// Some lines of a file, counted.
    private struct Tally {
        private var count: Int = 0
        private var first: Int = 0

        mutating func add(line: Int) {
            if count == 0 { first = line }
            count += 1
        }

        func remark(on path: String, _ words: (String) -> String) -> [String] {
            count == 0
                ? [] : ["\(path):\(first): \(words(counted(count, "line")))\(count > 1 ? "; this is the first" : "")"]
        }
    }

    private(set) var description: DeviceDescription?
    private(set) var startValues: [UInt16: Int32] = [:]
    private(set) var deviceCount: Int = 1
    private let lines: LineReader
    private let index: Int
    private let hasHashMargin: Bool
    private var syntax: Syntax = Syntax()
    private var header: LogHeader = LogHeader()
    /// The header that the last event came under.
    private var openHeader: Int?
    private var first: StampedEvent?
    /// What follows an event in its line.
    private var rest: LineScanner = LineScanner([])
    private var passedOver: Tally = Tally()
    private var broken: Tally = Tally()
    /// At the first whole line that must hold an event and does not. Only a paste may have such lines.
    private var damage: Failure?
    private var isPaste: Bool = false

    /// With `hasHashMargin`, each line has been pasted behind `#`, which then starts no comment.
    init(_ lines: LineReader, device index: Int, hasHashMargin: Bool) throws(Failure) {
        self.lines = lines
        self.index = index
        self.hasHashMargin = hasHashMargin
        first = try next()
        if openHeader == nil { deviceCount = header.deviceCount }
        if description == nil && first == nil && isOwn(header.index) && !header.isEmpty { description = header.device }
        guard index == 0 || description != nil else {
            throw failure("device \(index + 1) is missing; is this a whole recording from libinput record?")
        }
    }

    /// The first device's reader goes through the whole file, and speaks for all.
    var remarks: [String] {
        guard index == 0 else { return [] }
        return passedOver.remark(on: lines.path) { "passed over \($0) with no event" }
            + broken.remark(on: lines.path) { "passed over \($0) with a broken event, so a press may be missing" }
    }

    func failure(_ cause: String) -> Failure { lines.failure(cause) }

    func next() throws(Failure) -> StampedEvent? {
        if let event = first.take() { return event }
        while let event = try nextOfAnyDevice() {
            if openHeader != header.index { try openNextHeader() }
            if isOwn(header.index) { return event }
        }
        return nil
    }

    private func isOwn(_ headerIndex: Int) -> Bool { headerIndex % max(header.deviceCount, 1) == index }

    /// At the first event under a header. A second log of the same device goes on from the first.
    private func openNextHeader() throws(Failure) {
        defer { header.close() }
        if isOwn(header.index) {
            let device = header.device
            if openHeader == nil || (index > 0 && description == nil) {
                description = header.isEmpty ? nil : device
                startValues = header.startValues
            } else if device.name != description?.name || !device.axes.allSatisfy({ description?.axes[$0] == $1 }) {
                throw failure("these events are of a second device, \(device.name.quoted); give each log its own file")
            }
        }
        openHeader = header.index
        deviceCount = header.deviceCount
    }

    private func nextOfAnyDevice() throws(Failure) -> StampedEvent? {
        if let event = try takeEvent(from: rest) { return event }
        while let line = try lines.nextPlain() {
            var scanner = LineScanner(line)
            if hasHashMargin { scanner.skipHashMargin() }
            var ahead = scanner
            let hasEvent = Syntax.findEvent(in: &ahead)
            let wouldBeDamage = !lines.isCutOff && Syntax.mustHoldEvent(line)
            if hasEvent && scanner.isComment {
                passedOver.add(line: lines.number)
            } else if hasEvent {
                // A paste may have lost its line ends.
                if openHeader == nil { _ = describe(from: LineScanner(scanner.bytes(before: ahead))) }
                if let event = try takeEvent(from: scanner) { return event }
            } else if !describe(from: scanner) {
                passedOver.add(line: lines.number)
                if !wouldBeDamage { isPaste = true }
            }
            if wouldBeDamage && damage == nil {
                damage = failure("this event is cut off or garbled; mend the line, or delete it")
            }
        }
        if let damage, !isPaste { throw damage }
        return nil
    }

    private func takeEvent(from line: LineScanner) throws(Failure) -> StampedEvent? {
        var start = line
        while Syntax.findEvent(in: &start) {
            rest = start
            let event = Syntax.event(&rest)
            if event == nil || rest.bytes.isEmpty,
                let joined = try unwrap(start, margin: line.bytes(before: start), isWhole: event != nil)
            {
                return joined
            }
            if let event { return event }
            broken.add(line: lines.number)
        }
        rest = LineScanner([])
        return nil
    }

    /// Joins an event with the next line, if it goes on there. One that seems whole can only have lost digits.
    private func unwrap(_ start: LineScanner, margin: ArraySlice<UInt8>, isWhole: Bool) throws(Failure)
        -> StampedEvent?
    {
        guard let line = try lines.nextPlain() else { return nil }
        var tail = LineScanner(line)
        if !Syntax.findEvent(in: &tail) {
            tail = LineScanner(line)
            tail.skip(marginLike: margin)
            // A terminal breaks a line anywhere, and a mail program in place of a space.
            let glues: [[UInt8]] = !isWhole ? [[], [0x20]] : tail.isLoneNumber ? [[]] : []
            // A mail's source marks its own breaks with `=`.
            let head = start.bytes.last == UInt8(ascii: "=") ? start.bytes.dropLast() : start.bytes
            for glue in glues {
                var joined = LineScanner(head + glue + tail.bytes)
                guard let event = Syntax.event(&joined) else { continue }
                rest = joined
                return event
            }
        }
        lines.putBack([line])
        return nil
    }

    /// Tries each word up to a comment. It returns false if the line has words, and none is the tool's own.
    private func describe(from line: LineScanner) -> Bool {
        var scanner = line
        var isKnown = line.bytes.allSatisfy(\.isSpace)
        while scanner.skipToWord() {
            if scanner.take("#") { return true }
            var ahead = scanner
            if syntax.describe(&header, from: &ahead) {
                scanner = ahead
                isKnown = true
                // One of several devices may have no events.
                if let ended = header.previous.take(), header.deviceCount > 1, header.index - 1 == index {
                    description = description ?? ended
                }
            } else {
                scanner.skipWord()
            }
        }
        return isKnown
    }
}
