import GuardModel

/// Works out from the rules alone which presses are under way, and which gestures still lack their verdict.
///
/// It counts triggers and the gestures of `press` actions.
struct PressModel {
    enum Input: Equatable {
        case key(UInt16)
        case slot(Int32)
    }

    struct Account: Hashable {
        let button: String
        let action: String
        /// Nil for a trigger.
        let device: String?
    }

    private struct Press {
        var input: Input
        var position: [Int32]?
        var button: ButtonSettings?
        var chatter: Interval
        var countsAt: Moment?
        var upSince: Moment?
        /// Another touch landed after its lift, and ended it if the app had it.
        var isOvertaken = false
        var isOutOfReach = false
    }

    private(set) var owed: [Account: Int] = [:]
    private(set) var bounces = 0
    private var presses: [Press] = []
    private var now = Moment.zero

    /// Down on the source, or up for less than `chatter`.
    func mayBeDown(key code: UInt16) -> Bool { presses.contains { $0.input == .key(code) } }
    func mayBeDown(at position: [Int32]) -> Int { presses.count { $0.position == position } }

    mutating func advance(to time: Moment) {
        now = time
        presses.removeAll { press in press.upSince.map { $0 + press.chatter <= time } ?? false }
        for index in presses.indices {
            guard presses[index].upSince == nil, let button = presses[index].button,
                let due = presses[index].countsAt, due <= time
            else { continue }
            presses[index].countsAt = nil
            for action in button.actions where action.gesture == .press {
                owe(Account(button: button.name, action: action.name, device: button.inputs[0].device))
            }
        }
    }

    mutating func down(_ input: Input, at position: [Int32]?, among buttons: [ButtonSettings], isAsleep: Bool) {
        if let index = continued(by: input, at: position) {
            (presses[index].input, presses[index].position, presses[index].upSince) = (input, position, nil)
            presses[index].isOvertaken = false
            bounces += 1
        } else {
            let button = sources(for: input, at: position).compactMap { source in
                buttons.first { $0.inputs[0].source == source }
            }.first
            presses.append(
                Press(
                    input: input, position: position, button: button,
                    chatter: button?.chatter ?? (position == nil ? .zero : ms(30)),
                    countsAt: isAsleep ? nil : button.map { now + $0.minPress }))
        }
        for index in presses.indices { presses[index].isOutOfReach = false }
        advance(to: now)
    }

    /// The model knows neither what the app has nor which fingers stood still, so it is told where those decide.
    mutating func expectNewTouch(at position: [Int32]) {
        for (index, press) in presses.enumerated() where press.upSince != nil {
            guard let other = press.position else { continue }
            let (x, y) = (other[0] - position[0], other[1] - position[1])
            presses[index].isOutOfReach = press.isOvertaken || x * x + y * y > 20 * 20
            presses[index].isOvertaken = true
        }
    }

    mutating func move(_ input: Input, to position: [Int32]) {
        if let index = held(input) { presses[index].position = position }
    }

    mutating func up(_ input: Input) {
        if let index = held(input) { presses[index].upSince = now }
        advance(to: now)
    }

    mutating func interrupt(_ button: String) {
        for index in presses.indices where presses[index].button?.name == button {
            (presses[index].chatter, presses[index].countsAt) = (.zero, nil)
        }
        advance(to: now)
    }

    mutating func follow(_ renaming: Renaming) {
        for (index, press) in presses.enumerated() {
            if let name = press.button?.name { presses[index].button?.name = renaming.button(name) }
        }
        let accounts = owed.map {
            (Account(button: renaming.button($0.button), action: $0.action, device: $0.device), $1)
        }
        owed = Dictionary(accounts, uniquingKeysWith: +)
    }

    mutating func crash() { (owed, presses) = ([:], []) }

    mutating func owe(_ account: Account) { owed[account, default: 0] += 1 }

    /// False for a verdict that no gesture was waiting for.
    mutating func settle(_ verdict: Verdict) -> Bool {
        guard let action = verdict.action, !verdict.isRepeat, verdict.device == nil || action.hasPrefix("press") else {
            return true
        }
        let account = Account(button: verdict.button, action: action, device: verdict.device)
        guard let count = owed[account] else { return false }
        owed[account] = count == 1 ? nil : count - 1
        return true
    }

    private func held(_ input: Input) -> Int? { presses.firstIndex { $0.input == input && $0.upSince == nil } }

    private func continued(by input: Input, at position: [Int32]?) -> Int? {
        guard let position else { return presses.firstIndex { $0.input == input } }
        let lifted = presses.indices.compactMap { index -> (index: Int, square: Int32)? in
            guard presses[index].upSince != nil, !presses[index].isOutOfReach, let other = presses[index].position
            else { return nil }
            let (x, y) = (other[0] - position[0], other[1] - position[1])
            return (index, x * x + y * y)
        }
        return lifted.filter { $0.square <= 80 * 80 }.min { $0.square < $1.square }?.index
    }

    private func sources(for input: Input, at position: [Int32]?) -> [Binding.Source] {
        if case .key(let code) = input { return [.key(.key(code))] }
        return position?.allSatisfy { $0 < 500 } == true ? [ChangingConfiguration.topLeft, .anywhere] : [.anywhere]
    }
}
