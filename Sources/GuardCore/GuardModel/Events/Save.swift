/// The whole state at one moment, to replace what is stored.
public struct Save: Sendable {
    /// How soon it is needed. With none of these, it is written at once and synced within a second.
    public struct Needs: OptionSet, Sendable {
        public let rawValue: UInt8

        public init(rawValue: UInt8) { self.rawValue = rawValue }

        public static var sync: Needs { Needs(rawValue: 1) }
        /// The driver answers with `Requests.stateWasSaved`, after the sync.
        public static var answer: Needs { Needs(rawValue: 2 | 1) }
        /// The effects that follow wait briefly, until it would survive a crash.
        public static var writeFirst: Needs { Needs(rawValue: 4) }
        /// They wait until it would survive a power cut.
        public static var syncFirst: Needs { Needs(rawValue: 8 | 4 | 1) }
    }

    /// What has become of a save, and of those before it.
    public struct Answer: Sendable {
        public let save: UInt64
        public let isSynced: Bool
        /// The save that a restart would find. No older one than `save` is written from now on.
        public let written: UInt64

        public init(save: UInt64, isSynced: Bool, written: UInt64) {
            self.save = save
            self.isSynced = isSynced
            self.written = written
        }
    }

    public let number: UInt64
    public let needs: Needs
    /// It is nil while the engine does not know what is stored, since nothing may be written over that.
    public let state: SavedState?
    /// The events of durable actions since the last save, which the history must not lose.
    public let shown: [Event]
    /// The events that will be published if this save succeeds.
    public let promised: [Event]

    public init(number: UInt64, needs: Needs, state: SavedState?, shown: [Event], promised: [Event]) {
        self.number = number
        self.needs = needs
        self.state = state
        self.shown = shown
        self.promised = promised
    }
}
