import GuardInput
import GuardModel
import Support

public struct StatusReply: Codable {
    private enum CodingKeys: String, CodingKey {
        case version, instance, seq, scene, devices, entries, buttons, recent, origins, storage, files, stopping
        case controls, config
        case lastFinished = "last_finished"
        case disabledAndAbsent = "disabled_absent"
    }

    public private(set) var version: String = Support.version
    public let instance: String
    public let seq: UInt64
    public let scene: String
    public var devices: [DeviceReport] = []
    /// These entries may take a device. It is nil without a `devices` section.
    package var entries: [String]?
    public var buttons: [ButtonReport] = []
    public var recent: [EventMessage] = []
    /// These two are there only where the request named a button.
    package var origins: OriginsReport?
    package var lastFinished: EventMessage?
    package var config: ConfigReport?
    package var storage: StorageReport?
    /// A request has disabled these buttons, and the configuration no longer has them.
    package var disabledAndAbsent: [String]?
    /// It is nil where the daemon has no files, or could not compare them.
    package var files: FilesReport?
    /// It is nil where the configuration names no control and no desktop user, and no helper runs.
    package var controls: ControlsReport?
    /// It waits for commands, and will then exit.
    package var stopping: Bool?

    package init(instance: String, seq: UInt64, scene: String) {
        self.instance = instance
        self.seq = seq
        self.scene = scene
    }
}

/// A button that got a new name and new inputs at once is a new one, which no request has disabled.
package func absenceWarning(about button: String) -> String {
    "\(button.quoted) was disabled by a request, and is no longer in the configuration. If it was renamed and given other "
        + "inputs too, it is enabled until you disable its new name. Enabling the old name ends this warning."
}

/// What `status` says of the configuration that is in force.
package struct ConfigReport: Codable {
    private enum CodingKeys: String, CodingKey {
        case hash
        case reloadFailed = "reload_failed"
        case isLastGood = "last_good"
    }

    package let hash: String
    package let reloadFailed: Bool
    /// The daemon has started on this, since the files were wrong.
    package let isLastGood: Bool

    package init(hash: String, reloadFailed: Bool, isLastGood: Bool) {
        self.hash = hash
        self.reloadFailed = reloadFailed
        self.isLastGood = isLastGood
    }
}

/// What `status` says of the state folder.
package struct StorageReport: Codable {
    package enum Condition: String, Codable, Sendable {
        case ok, failing, off
    }

    private enum CodingKeys: String, CodingKey {
        case state, history, problems
        case isStateLost = "lost"
        case isHistoryLost = "history_lost"
        case isInRAM = "in_ram"
    }

    package var state: Condition = .ok
    package var isStateLost: Bool = false
    package var history: Condition = .ok
    package var isHistoryLost: Bool = false
    package var isInRAM: Bool?
    package var problems: [String] = []

    package init() {}
}

public struct DeviceReport: Codable, Sendable {
    /// This is the name of its entry.
    public let device: String
    public let name: String
    public let path: String?
    public let kind: String
    public let access: String
    /// So many of its inputs are stuck.
    package var stuck: Int = 0
    /// So often has the kernel dropped its events.
    package var dropped: UInt64 = 0

    package init(_ description: DeviceDescription, as entry: DeviceEntry) {
        device = entry.name
        name = description.name
        path = description.paths.first
        kind = description.kindName
        access = entry.access.rawValue
    }
}

public struct ButtonReport: Codable {
    public struct Counts: Codable {
        public let accepted: UInt64
        public let rejected: [String: UInt64]
        /// It is left out while no work has failed.
        public let failed: UInt64?
    }

    private enum CodingKeys: String, CodingKey {
        case ready, reason, blocker, down, stuck, armed, placed, group, counts, actions, possible
        case name = "button"
        case remaining = "remaining_ms"
        case enabledByRequest = "enabled_by_request"
    }

    public let name: String
    public let ready: Bool
    public let reason: String?
    public let remaining: Interval?
    public let blocker: String?
    public let down: Bool
    package let stuck: Bool?
    public let armed: Bool?
    package let placed: Placement?
    public let group: String?
    package let enabledByRequest: Bool?
    public let counts: Counts
    public let actions: [ActionReport]
    /// It names the counts that its settings let rise.
    package var possible: [String]?

    package init(_ status: ButtonStatus) {
        name = status.name
        ready = status.block == nil
        reason = status.block?.reason.rawValue
        remaining = status.block?.remaining
        blocker = status.block?.blocker
        down = status.isDown
        stuck = status.isStuck.orNil
        armed = status.isArmed
        placed = status.placement
        group = status.group
        enabledByRequest = status.enabledByRequest
        let rejected = Dictionary(uniqueKeysWithValues: status.counts.rejected.map { ($0.rawValue, $1) })
        counts = Counts(
            accepted: status.counts.accepted, rejected: rejected,
            failed: status.counts.failed == 0 ? nil : status.counts.failed)
        actions = status.actions.map(ActionReport.init)
    }

    package var block: Block? { Block(reason, remaining: remaining, blocker: blocker) }
}

public struct ActionReport: Codable {
    private enum CodingKeys: String, CodingKey {
        case gesture, state, reason, blocker, work
        case name = "action"
        case remaining = "remaining_ms"
        case usesLeft = "uses_left"
    }

    public let name: String
    package let gesture: String?
    package let state: String?
    public let reason: String?
    public let remaining: Interval?
    public let blocker: String?
    public let usesLeft: Int?
    public let work: [UInt64]

    init(_ status: ActionStatus) {
        name = status.name
        gesture = status.gesture?.rawValue
        state = status.state?.switchState
        reason = status.block?.reason.rawValue
        remaining = status.block?.remaining
        blocker = status.block?.blocker
        usesLeft = status.usesLeft
        work = status.work
    }

    package var block: Block? { Block(reason, remaining: remaining, blocker: blocker) }
}

/// It is a rectangle in fractions of the screen, or `false` while hidden.
extension Placement: Codable {
    public init(from decoder: any Decoder) throws {
        if (try? Bool(from: decoder)) == false, decoder.codingPath.last?.stringValue == "placed" {
            self = .hidden
            return
        }
        // What reaches past the screen is cut off. A side of many screens is taken for a number of pixels, and refused.
        self = try decoder.converted("a rectangle") { (sides: Sides) in
            guard [sides.width, sides.height].allSatisfy((0...10).contains) else { return nil }
            return .at(
                Rectangle(left: sides.x, top: sides.y, right: sides.x + sides.width, bottom: sides.y + sides.height))
        }
    }

    public func encode(to encoder: any Encoder) throws {
        guard case .at(let rectangle) = self else { return try false.encode(to: encoder) }
        let (x, y, width, height) = rectangle.fractions
        let sides = [x, y, width, height].map { $0.rounded(places: 6) }
        try Sides(x: sides[0], y: sides[1], width: sides[2], height: sides[3]).encode(to: encoder)
    }

    private struct Sides: Codable {
        let x: Double
        let y: Double
        let width: Double
        let height: Double
    }
}
