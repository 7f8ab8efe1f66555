import GuardInput
import GuardModel
import Support

/// The gaps of every input, and the report of `tune`.
struct Tuning {
    private struct Input: Hashable {
        let device: Int
        /// It is nil for touches.
        let key: Key?
    }

    /// How much of one device's typing was too quick for a hand.
    private struct Typing {
        var burst: Burst = Burst()
        /// Presses in scans, less the others.
        var balance: Int = 0

        var balanceWithBurst: Int { balance + (burst.isScan ? burst.presses : -burst.presses) }

        mutating func add(_ edge: RawPresses.Edge) {
            if edge.isDown && burst.isOver(at: edge.time) {
                balance = balanceWithBurst
                burst = Burst()
            }
            burst.add(edge)
        }
    }

    static let judgedTitle: String = "Time since the press before (for a bounce, the time up)"
    private static let barWidth: Int = 40

    private let deviceNames: [String]
    private var gaps: [Input: Gaps] = [:]
    private let configuredScanners: [Bool]
    private var typing: [Int: Typing] = [:]

    init(devices: [DeviceDescription], configuration: Configuration) {
        deviceNames = devices.map(\.name)
        configuredScanners = devices.map { configuration.entry(matching: $0)?.scanner != nil }
    }

    /// Of those that have typed.
    var scannerNames: [String] { typing.keys.sorted().filter(isScanner).map { deviceNames[$0] } }

    private func isScanner(_ device: Int) -> Bool {
        configuredScanners[device] || typing[device]?.balanceWithBurst ?? 0 > 0
    }

    private func isScanned(_ input: Input) -> Bool {
        guard case .key(let code) = input.key else { return false }
        return code < KeyCode.firstButton && isScanner(input.device)
    }

    /// A wheel's steps have no bounce to find.
    mutating func add(_ edge: RawPresses.Edge) {
        guard edge.key?.isStep != true else { return }
        typing[edge.device, default: Typing()].add(edge)
        gaps[Input(device: edge.device, key: edge.key), default: Gaps()].add(isDown: edge.isDown, at: edge.time)
    }

    /// The most pressed first.
    private var inputs: [(device: String, input: String, gaps: Gaps)] {
        gaps.filter { !isScanned($0.key) }.map { input, gaps in
            var gaps = gaps
            gaps.settleDoubt()
            return (device: deviceNames[input.device], input: input.key?.name ?? "touch", gaps: gaps)
        }.sorted { (-$0.gaps.presses, $0.device, $0.input) < (-$1.gaps.presses, $1.device, $1.input) }
    }

    var json: [Joined] { inputs.map { Tuning.json(of: $2, named: ["device": $0, "input": $1]) } }

    var lines: [String] {
        Tuning.lines(of: inputs.map { ("\($1) on \($0.quoted)", $2) }, titled: "Time up before each press")
    }

    static func json(of gaps: Gaps, named names: JSONObject) -> Joined {
        let figures: JSONObject = [
            "presses": gaps.presses, "bounces": gaps.bounces.count, "gaps": bins(of: gaps), "chatter_ms": gaps.chatter,
            "cooldown_ms": gaps.cooldown, "pulse_gaps": gaps.pulseGaps?.count,
        ]
        return Joined(names, figures)
    }

    static func bins(of gaps: Gaps) -> [JSONObject] {
        zip([Interval.zero] + Gaps.binEnds, gaps.bins).map { ["from_ms": $0, "count": $1] }
    }

    static func lines(of inputs: [(name: String, gaps: Gaps)], titled title: String) -> [String] {
        guard !inputs.isEmpty else { return ["Too little data: nothing was pressed."] }
        let sections = inputs.map { name, gaps in
            ["\(name.printable): \(gaps.presses) \(gaps.presses == 1 ? "press" : "presses")"]
                + histogram(gaps, titled: title) + advice(gaps)
        }
        return Array(sections.joined(separator: [""]))
    }

    static func histogram(_ gaps: Gaps, titled title: String) -> [String] {
        guard let first = gaps.bins.firstIndex(where: { $0 > 0 }), let last = gaps.bins.lastIndex(where: { $0 > 0 }),
            let most = gaps.bins.max()
        else { return [] }
        let starts = [.zero] + Gaps.binEnds
        let rows = (first...last).map { bin in
            let range =
                starts[bin].text.rightAligned(to: 7)
                + (bin < Gaps.binEnds.count ? " to \(Gaps.binEnds[bin].text)" : " and up")
            let bar = String(repeating: "#", count: (gaps.bins[bin] * barWidth + most - 1) / most)
            return [range, String(gaps.bins[bin]).rightAligned(to: String(most).count), bar]
        }
        return ["  \(title):"] + table(rows).map { "  " + $0 }
    }

    static func advice(_ gaps: Gaps) -> [String] {
        suggestions(gaps).map { table($0.map { ["  " + $0, "# " + $1] }) } ?? ["  " + shortage(gaps)]
    }

    static func shortage(_ gaps: Gaps) -> String {
        "Too little data for a suggestion: \(counted(gaps.count, "gap")), and it takes \(Gaps.fewestGaps)."
    }

    /// It returns nil with too little data.
    static func suggestions(_ gaps: Gaps) -> [(setting: String, grounds: String)]? {
        guard let chatter = gaps.chatter, let cooldown = gaps.cooldown else { return nil }
        func span(_ range: ClosedRange<Interval>) -> String {
            range.lowerBound == range.upperBound
                ? range.lowerBound.text : "\(range.lowerBound.text) to \(range.upperBound.text)"
        }
        let bounces = gaps.bounces.range.map { "\(counted(gaps.bounces.count, "bounce")) of \(span($0))" }
        if let pulses = gaps.pulseGaps?.range, gaps.countsPulses {
            let grounds =
                "regular pulses, as from a coin acceptor or a knob, \(span(pulses)) apart; a longer one would merge them"
            return [
                ("chatter: \(chatter.text)", grounds + (bounces.map { "; " + $0 } ?? "")),
                (
                    "cooldown: \(cooldown.text)",
                    "every pulse counts; beside run, also set settle, which adds up those of one coin, or while_busy: parallel"
                ),
            ]
        }
        let quickest = gaps.deliberate.range.map { "; the quickest real gap was \($0.lowerBound.text)" } ?? ""
        let mend = (
            "chatter: \(chatter.text)",
            (bounces ?? (chatter == ButtonSettings.defaultChatter ? "the default" : "what is set")
                + ", as nothing bounced")
                + quickest
        )
        // A written cooldown is a plain rate limit, and would let a long mash act again.
        guard let repeats = gaps.repeats.range else { return [mend] }
        let grounds = "\(counted(gaps.repeats.count, "quick repeat")), \(span(repeats)) after the press before"
        return [
            mend,
            (
                "quiet: \(max(cooldown, ActionSettings.defaultCooldown).text)",
                grounds + (gaps.setPause > .zero ? "" : "; if they were meant, write cooldown: 0 instead")
            ),
        ]
    }
}
