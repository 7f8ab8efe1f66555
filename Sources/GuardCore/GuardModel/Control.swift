/// One of an app's controls, as the configuration names it. Each part is a shell glob.
public struct ControlPattern: Hashable, Codable, Sendable {
    public var label: String?
    public var role: String?
    public var id: String?

    public init(label: String? = nil) { self.label = label }
}

/// What the desktop's helper has found under a touch. It holds no label.
public struct Control: Equatable, Codable, Sendable {
    /// It is a hash of the role and the label, under a key that only the helper has.
    public let identity: UInt32
    public let area: Rectangle
    /// People press it twice on purpose.
    public let isKey: Bool
    public let matches: [ControlPattern]
    /// A touch that has left this is a scroll, wherever it ends. It is nil where the app clicks whenever the finger
    /// comes up inside the control.
    public var slop: Rectangle?

    public init(identity: UInt32, area: Rectangle, isKey: Bool, matches: [ControlPattern]) {
        self.identity = identity
        self.area = area
        self.isKey = isKey
        self.matches = matches
    }
}

/// The work of `until_gone`, as the helper needs to know it.
public struct ControlWait: Equatable, Codable, Sendable {
    public let work: UInt64
    public let patterns: [ControlPattern]
    /// These are the globs of `or_shown`.
    public let texts: [String]

    public init(work: UInt64, patterns: [ControlPattern], texts: [String]) {
        self.work = work
        self.patterns = patterns
        self.texts = texts
    }
}

/// What one look at the screen says of a control that is waited for.
public enum Sighting: Equatable, Codable, Sendable {
    case present(Rectangle)
    case absent
    /// A dialog is in front, or the app does not answer.
    case unknown
    /// A text of `or_shown` has newly appeared.
    case shown
}

/// What the engine asks of the helper.
public enum DesktopRequest: Sendable {
    case look(ticket: UInt64, at: Point)
    /// These replace the earlier ones.
    case watch([ControlWait])
}
