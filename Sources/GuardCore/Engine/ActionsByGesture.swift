/// A button's actions, sorted by what fires them. Each list is in file order.
struct ActionsByGesture {
    let presses: [Action]
    let releases: [Action]
    let taps: [Action]
    /// Shortest first.
    let holds: [(after: Interval, actions: [Action])]
    /// Zero without a `tap` action.
    let mostTaps: Int

    init(_ actions: [Action]) {
        presses = actions.filter { $0.settings.gesture == .press }
        releases = actions.filter { $0.settings.gesture == .release }
        taps = actions.filter { $0.settings.gesture == .tap }
        holds = Dictionary(grouping: actions.filter { $0.settings.gesture == .hold }, by: \.settings.holdTime)
            .map { ($0.key, $0.value) }.sorted { $0.after < $1.after }
        mostTaps = taps.map(\.settings.taps).max() ?? 0
    }
}
