import Formats
import Glibc
import GuardInput
import GuardModel
import Host
import Support

/// The dialogue of `learn`, which finds out what the user has worked.
struct LearnDialogue {
    struct Learnt {
        let name: String
        /// Each button's settings, by what is added to its name.
        let buttons: KeyValuePairs<String, [String]>
        /// What the device's entry lacks.
        var correction: String?
        /// The buttons work without it, if less well.
        var isCorrectionOptional: Bool = false
        var isScanner: Bool = false
        /// What somebody who writes its command must know.
        var commandHint: String?
    }

    private static let thirdCornerPatience: Interval = .seconds(5)
    /// A finger that comes down again this near has bounced.
    private static let smallestSide: Double = 0.01

    let input: any EdgeSource
    let configuration: Configuration
    let deadline: Moment?

    func hold() throws(Failure) -> (learnt: Learnt, device: DeviceDescription) {
        input.descriptions.compactMap(LogindKeys.warning(beforePressing:)).forEach(Output.remark)
        Output.remark("Press a key. Or touch the button's top left corner, then its bottom right, then its top right.")
        Output.remark("Or touch one of the app's controls, turn a switch on, turn a wheel, or scan a code.")
        guard let first = nextPress(before: deadline, where: { _ in true }) else {
            throw Failure("nothing was pressed")
        }
        defer { discardTypedText() }
        let device = input.descriptions[first.device]
        let entry = configuration.entry(toRead: device)
        if let point = first.point {
            if let learnt = control(at: point) { return (learnt, device) }
            let calibration = entry?.calibration ?? device.calibration
            return (try region(from: point, on: first.device, calibration: calibration), device)
        }
        if let warning = first.key.flatMap(LogindKeys.warning(about:)) { Output.remark(warning) }
        return (settings(for: KeyLesson(from: first, input: input), on: entry), device)
    }

    /// Where no desktop shows its controls, a rectangle is learnt.
    private func control(at point: Point) -> Learnt? {
        guard input is DirectInput || environmentValue("DBUS_SESSION_BUS_ADDRESS") != nil,
            let widget = (try? ScreenSurvey(for: configuration, at: point))?.controls.first
        else { return nil }
        guard widget.label.isEmpty else {
            let name = widget.label.lowercased().split { !$0.isLetter && !$0.isNumber }.prefix(3).joined(separator: "-")
            return Learnt(
                name: name.isEmpty ? "control" : name,
                buttons: ["": ["control: " + Stanza.word(Stanza.literal(widget.label))]])
        }
        return widget.id.map {
            Learnt(name: "control", buttons: ["": ["control: {id: \(Stanza.quote(Stanza.literal($0)))}"]])
        }
    }

    private func settings(for lesson: KeyLesson, on entry: DeviceEntry?) -> Learnt {
        switch lesson {
        case .keys(let keys):
            let names = keys.map(\.name)
            return Learnt(
                name: buttonName(for: names.last ?? ""), buttons: ["": ["key: " + names.joined(separator: "+")]])
        case .latch(let key):
            if !key.isToggle {
                Output.remark(
                    "It stayed down for \(KeyLesson.latchPatience.text), so it is taken for a switch. "
                        + "For a push button, leave out the gesture.")
            }
            return Learnt(
                name: buttonName(for: key.name), buttons: ["": ["key: \(key.name)", "gesture: change"]],
                commandHint: "The command runs when the daemon opens the device and at each change, "
                    + "with on or off in $DEBOUNCED_STATE.")
        case .wheel(let axis, let isWorn):
            let plus = Key.step(axis, .plus).name
            let minus = Key.step(axis, .minus).name
            return Learnt(
                name: buttonName(for: String(plus.dropLast())),
                buttons: ["-minus": ["key: \(minus)"], "-plus": ["key: \(plus)"]],
                correction: isWorn && entry?.reversal ?? .zero == .zero ? "reversal: \(KeyLesson.reversal.text)" : nil,
                isCorrectionOptional: true,
                commandHint: "Each way is a button, and both run the command. Its name is in $DEBOUNCED_BUTTON.")
        case .scanner(let hasTerminator):
            Output.remark("That is a scanner. If it is not set up as a US keyboard, give it a layout too.")
            let setting = hasTerminator ? "scanner: true" : "scanner: {until: gap}"
            let isSet = entry?.scanner.map { hasTerminator || $0.terminators.isEmpty } ?? false
            return Learnt(
                name: "scan", buttons: ["": ["code: any"]], correction: isSet ? nil : setting, isScanner: true,
                commandHint: "The command gets the code in $DEBOUNCED_CODE.")
        }
    }

    private func buttonName(for keyName: String) -> String {
        let words = keyName.lowercased().split(separator: "_", maxSplits: 1).last ?? ""
        return words.map { $0 == "+" ? "-plus" : $0 == "-" ? "-minus" : String($0) }.joined()
    }

    /// The key or scanner has typed into the terminal too, and the shell would take that for a command.
    private func discardTypedText() {
        if input is DirectInput && tcgetpgrp(STDIN_FILENO) == getpgrp() { tcflush(STDIN_FILENO, TCIFLUSH) }
    }

    private func region(from topLeft: Point, on device: Int, calibration: Calibration?) throws(Failure) -> Learnt {
        func corner(before deadline: Moment?, awayFrom others: [Point]) -> Point? {
            nextPress(before: deadline) { edge in
                guard edge.device == device, let point = edge.point?.fractions else { return false }
                return others.allSatisfy {
                    max(abs($0.fractions.x - point.x), abs($0.fractions.y - point.y)) > LearnDialogue.smallestSide
                }
            }?.point
        }
        Output.remark("Now the bottom right corner.")
        guard let bottomRight = corner(before: deadline, awayFrom: [topLeft]) else {
            throw Failure("the second corner was not touched")
        }
        Output.remark("Now the top right corner, to check the axes. Or wait \(LearnDialogue.thirdCornerPatience.text).")
        let topRight = corner(before: input.now + LearnDialogue.thirdCornerPatience, awayFrom: [topLeft, bottomRight])
        let orientation = Orientation(topLeft: topLeft, bottomRight: bottomRight, topRight: topRight)
        let start = orientation.correct(topLeft)
        let end = orientation.correct(bottomRight)
        // In tenths of a percent, rounded outwards so that both touches are inside.
        let left = Int64(start.x * 1000 + 1e-6)
        let top = Int64(start.y * 1000 + 1e-6)
        let right = min(Int64(end.x * 1000 + 1e-6) + 1, 1000)
        let bottom = min(Int64(end.y * 1000 + 1e-6) + 1, 1000)
        guard min(end.x - start.x, end.y - start.y) >= LearnDialogue.smallestSide else {
            throw Failure("those touches are in one row or column; touch opposite corners")
        }
        let sides = zip(Section.region.settings, [left, top, right - left, bottom - top]).map {
            "\($0): \(decimal(Double($1) / 10, places: 1))%"
        }
        var learnt = Learnt(name: "area", buttons: ["": [Stanza.entry("region", sides)]])
        guard !orientation.isUpright else { return learnt }
        let setting = orientation.correcting(calibration ?? .identity).setting
        learnt.correction = setting
        let doubt =
            topRight == nil ? " Two corners cannot tell a rotation from a mirror; touch all three to be sure." : ""
        Output.remark(
            "The screen's axes are \(orientation.isSwapped ? "swapped" : "mirrored"), so it needs \(setting).\(doubt)")
        return learnt
    }

    private func nextPress(before deadline: Moment?, where isWanted: (RawPresses.Edge) -> Bool) -> RawPresses.Edge? {
        while let edge = input.next(before: deadline) {
            if edge.isDown && isWanted(edge) { return edge }
        }
        return nil
    }
}
