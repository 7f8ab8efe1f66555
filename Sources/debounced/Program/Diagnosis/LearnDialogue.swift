import Formats
import GuardModel
import Host
import Support

/// The dialogue of `learn`, and the stanza that comes of it.
struct LearnDialogue {
    private struct Learnt {
        let name: String
        let input: String
        /// What the device's entry lacks.
        var correction: String?
    }

    private static let thirdCornerPatience: Interval = .seconds(5)
    private static let chordPatience: Interval = .milliseconds(1500)
    /// A finger that comes down again this near has bounced.
    private static let smallestSide: Double = 0.01

    let input: DirectInput
    let configuration: Configuration
    let deadline: Moment?

    func stanza(named name: String?) throws(Failure) -> [String] {
        Output.remark("Press a key. Or touch the button's top left corner, then its bottom right, then its top right.")
        guard let first = nextPress(before: deadline, where: { _ in true }) else {
            throw Failure("nothing was pressed")
        }
        let device = input.descriptions[first.device]
        let entry = configuration.devices == nil ? nil : configuration.entry(toRead: device)
        let learnt =
            if let point = first.point {
                try region(from: point, on: first.device, calibration: entry?.calibration ?? device.calibration)
            } else {
                keys(from: first)
            }
        var lines: [String] = []
        var deviceName = entry?.name ?? ""
        if entry != nil {
            lines.append("# The entry \(Stanza.quote(deviceName)) matches this device already.")
            if let correction = learnt.correction { lines.append("# Set \(correction) there.") }
        } else {
            deviceName = unused(
                device.kindName, among: configuration.devices?.map(\.name))
            let settings = Stanza.conditions(singlingOut: device, among: input.descriptions)
            lines += ["devices:", "  " + Stanza.entry(deviceName, settings + [learnt.correction].compactMap { $0 })]
        }
        let buttonName = name ?? unused(learnt.name, among: configuration.buttons.map(\.name))
        return lines + [
            "buttons:", "  \(Stanza.word(buttonName)):", "    device: \(Stanza.word(deviceName))",
            "    " + learnt.input,
        ]
    }

    /// Keys that are down together make a chord.
    private func keys(from first: RawPresses.Edge) -> Learnt {
        var keys = [first.key].compactMap { $0 }
        let end = Clock.now + LearnDialogue.chordPatience
        while keys.first?.isToggle == false, let edge = input.next(before: end), edge.isDown {
            if let key = edge.key, edge.device == first.device, !keys.contains(key) { keys.append(key) }
        }
        let names = keys.map(\.name)
        let words = (names.last ?? "").lowercased().split(separator: "_", maxSplits: 1).last ?? ""
        let name = words.map { $0 == "+" ? "-plus" : $0 == "-" ? "-minus" : String($0) }.joined()
        return Learnt(name: name, input: "key: " + names.joined(separator: "+"))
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
        let topRight = corner(before: Clock.now + LearnDialogue.thirdCornerPatience, awayFrom: [topLeft, bottomRight])
        let orientation = Orientation(topLeft: topLeft, bottomRight: bottomRight, topRight: topRight)
        let (start, end) = (orientation.correct(topLeft), orientation.correct(bottomRight))
        // In tenths of a percent, rounded outwards so that both touches are inside.
        let (left, top) = (Int64(start.x * 1000 + 1e-6), Int64(start.y * 1000 + 1e-6))
        let (right, bottom) = (min(Int64(end.x * 1000 + 1e-6) + 1, 1000), min(Int64(end.y * 1000 + 1e-6) + 1, 1000))
        guard min(end.x - start.x, end.y - start.y) >= LearnDialogue.smallestSide else {
            throw Failure("those touches are in one row or column; touch opposite corners")
        }
        let sides = zip(Vocabulary.region, [left, top, right - left, bottom - top]).map {
            "\($0): \(decimal($1, places: 1))%"
        }
        var learnt = Learnt(name: "area", input: Stanza.entry("region", sides))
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

    private func unused(_ name: String, among taken: [String]?) -> String {
        (1...).lazy.map { $0 == 1 ? name : "\(name)-\($0)" }.first { taken?.contains($0) != true } ?? name
    }
}
