import GuardModel

/// Notes that the stored state is out of date, and how urgent that is. `Snapshots` then gathers it.
public final class Saves {
    /// Rises with each change that a request's reply must wait for.
    public private(set) var lastingChanges: UInt64 = 0
    public private(set) var isDue: Bool = false
    /// It is false until the stored state has been read.
    public internal(set) var isStateKnown: Bool = false
    /// The daemon is stopping.
    var isLast: Bool = false
    /// The number that the next save will have.
    private(set) var next: UInt64 = 1
    private let isLive: Bool
    private var needs: Save.Needs = []
    private var shown: [Event] = []

    init(mode: Mode) { isLive = mode.isLive }

    func request(_ needs: Save.Needs = []) {
        isDue = isLive
        self.needs.formUnion(needs)
    }

    func noteLastingChange(_ needs: Save.Needs) {
        lastingChanges += 1
        request(needs)
    }

    /// An event of a durable action.
    func keep(_ event: Event) {
        if isLive { shown.append(event) }
        request()
    }

    func take(_ state: SavedState, promising promised: [Event]) -> Save {
        defer {
            isDue = false
            needs = []
            shown = []
            next = next + 1
        }
        return Save(number: next, needs: needs, state: isStateKnown ? state : nil, shown: shown, promised: promised)
    }
}
