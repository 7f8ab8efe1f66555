import GuardInput
import GuardModel
import GuardRules

/// Spells a scanner's keys into codes, and presses the button of each.
///
///     keys    4 7 1 ⏎      4 7
///     gap                  [-[----)
///     code          471           partial
final class ScanReader {
    private struct Scan {
        var text: String = ""
        var length: Int = 0
        var strokes: [Stroke]
        /// It lost events, is too long, or is the tail of another.
        var isSpoilt: Bool = false
    }

    /// A character can take two modifiers and a dead key.
    private static let strokeLimit: Int = Limits.codeLength * 8
    /// Nobody scans again this soon, so what follows a cut is the rest of the same scan.
    private static let longestStall: Interval = .milliseconds(500)

    private static let escape: UInt16 = 1
    private static let backspace: UInt16 = 14

    private(set) var keysSoFar: UInt64 = 0
    let withheld: WithheldCodes
    private let rules: Rules
    private let source: Source
    private let routes: Routes
    private let settings: ScannerSettings
    private var speller: any Speller
    private var held: [UInt16] = []
    private var scan: Scan?
    /// When `gap` has passed since the last key went down.
    private var deadline: Moment = .longAgo
    /// The scan began straight after another, as the second half of a CR LF does.
    private var followsCode: Bool = false
    /// A scan that begins before then is the tail of one that was cut.
    private var tailEnd: Moment = .longAgo
    /// The LED's new state waits for the end of the scan, since the scanner has not seen it yet.
    private var capsLock: Bool?
    private var keypad: KeypadKeys = KeypadKeys()
    private var alarm: ReaderAlarm = ReaderAlarm()

    init(rules: Rules, source: Source, routes: Routes, settings: ScannerSettings, clone: Clone?) {
        self.rules = rules
        self.source = source
        self.routes = routes
        self.settings = settings
        speller = settings.layout.makeSpeller()
        withheld = WithheldCodes(clone: clone, rules: rules)
    }

    /// The scan codes are taken too, since they would give a withheld code away.
    func takes(_ event: InputEvent) -> Bool {
        event.type == EventType.misc || event.type == EventType.led
            || (event.type == EventType.key
                && (event.code < KeyCode.firstButton || (settings.isTyped && KeypadKeys.isNumeric(event.code))))
    }

    func read(_ event: InputEvent) {
        if event.type == EventType.led && event.code == LEDCode.capsLock { capsLock = event.value != 0 }
        if settings.isTyped, event.type == EventType.key, keypad.isBounce(event, at: rules.now) { return }
        let code = KeypadKeys.keyboardCode(of: event.code)
        guard event.type == EventType.key, event.value != 2, held.contains(event.code) == (event.value == 0) else {
            return
        }
        guard event.value != 0 else {
            held.removeAll { $0 == event.code }
            record(Stroke(code: event.code, isDown: false))
            return add(speller.keyCameUp(code))
        }
        keysSoFar &+= 1
        begin()
        held.append(event.code)
        record(Stroke(code: event.code, isDown: true))
        if settings.isTyped && code == ScanReader.escape { return scan = nil }
        if settings.isTyped && code == ScanReader.backspace { return _ = scan?.text.popLast() }
        let text = speller.keyWentDown(code)
        if settings.terminators.contains(code) { end(isWhole: true) } else { add(text) }
    }

    func catchUp() {
        guard rules.now >= deadline, let text = scan?.text else { return }
        if !settings.terminators.isEmpty && !text.isEmpty && !settings.isTyped {
            tailEnd = rules.now + ScanReader.longestStall
        }
        end(isWhole: settings.terminators.isEmpty)
    }

    func doubtFirstKeys() { tailEnd = (settings.isTyped ? rules.now : rules.present) + settings.openingDoubt }

    /// What follows lost events, or keys that were down at the opening, is the tail of some code.
    func adopt(_ state: [InputEvent], hasLostEvents: Bool) {
        speller = settings.layout.makeSpeller()
        held = state.filter { $0.type == EventType.key && takes($0) && $0.value != 0 }.map(\.code)
        for event in state where event.type == EventType.led { read(event) }
        for code in held where KeyCode.isModifier(code) { _ = speller.keyWentDown(code) }
        guard hasLostEvents || !held.isEmpty else { return end(isWhole: false) }
        begin()
        scan?.isSpoilt = true
    }

    private func begin() {
        if scan == nil {
            followsCode = rules.now < deadline && !settings.isTyped
            scan = Scan(strokes: held.filter(KeyCode.isModifier).map { Stroke(code: $0, isDown: true) })
            scan?.isSpoilt = rules.now < tailEnd
            tailEnd = .longAgo
            if let isOn = capsLock.take() { speller.setCapsLock(isOn) }
        }
        deadline = rules.now + settings.gap
        rules.set(&alarm, to: deadline)
    }

    private func add(_ text: String) {
        guard !settings.endsCode(text) else { return end(isWhole: true) }
        guard text != "\n" || scan?.text.isEmpty == false else { return }
        scan?.length += text.unicodeScalars.count
        if scan?.length ?? 0 <= Limits.codeLength { scan?.text += text } else { spoilAsTooLong() }
    }

    private func record(_ stroke: Stroke) {
        if scan?.strokes.count ?? 0 < ScanReader.strokeLimit { scan?.strokes.append(stroke) } else { spoilAsTooLong() }
    }

    private func spoilAsTooLong() {
        if scan?.isSpoilt == false { rules.reporter.codeWasTooLong() }
        scan?.isSpoilt = true
    }

    private func end(isWhole: Bool) {
        guard var scan = scan.take() else { return }
        while scan.text.last == "\n" { scan.text.removeLast() }
        rules.set(&alarm, to: nil)
        speller.codeEnded()
        guard !scan.text.isEmpty else {
            if !scan.isSpoilt { withheld.pass(scan.strokes, asTail: followsCode) }
            return
        }
        rules.finishSteps()
        routes.refresh()
        guard let route = routes.route(forCode: scan.text) else {
            let isHidden = scan.isSpoilt || rules.sleep.swallowsPress(on: source.id)
            return withheld.pass(isHidden ? nil : scan.strokes, asTail: false)
        }
        let key = rules.key(forCode: scan.text)
        withheld.hold(scan.strokes, for: rules.presses.nextID)
        rules.decide { $0.click(key, route, on: source, refusal: isWhole && !scan.isSpoilt ? nil : .partial) }
    }
}
