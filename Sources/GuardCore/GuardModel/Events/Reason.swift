/// Why a press or gesture was rejected, or why a button is not ready.
public enum Reason: String, CaseIterable, Sendable {
    case chatter
    case tooShort = "too-short"
    case extraFinger = "extra-finger"
    case notTogether = "not-together"
    case reversed, partial
    case asleep, superseded, cancelled, disabled, locked, once
    case noListener = "no-listener"
    case busy, sibling, cooldown, quiet, limit, unconfirmed, unsaved, hidden, stale

    /// The manual lists this, and `why` says it.
    public var meaning: String {
        switch self {
        case .chatter: "The input bounced: it came back sooner than chatter allows."
        case .tooShort: "The press ended before min_press."
        case .extraFinger: "As many fingers as the device allows were down already."
        case .notTogether: "The chord's keys went down too far apart, or one has not been up since it last counted."
        case .reversed: "The step or axis went against the one before, sooner than the device's reversal allows."
        case .partial:
            "The code was cut off by the scanner's gap, is the tail of such a one, lost keys or was too long. If the scanner sends no Enter, set until: gap."
        case .asleep: "The press only woke the screen."
        case .superseded: "A later gesture took its place while it waited."
        case .cancelled: "A request, a reload, a change of scene or a stop ended it while it waited."
        case .disabled: "The configuration or a request disabled it."
        case .locked: "A request locked it."
        case .once: "It has had its one use; debounced reset gives it another."
        case .noListener: "It needs an app that subscribes with \"ack\": true, and none has."
        case .busy: "Its work goes on, a press waits for the disk, or the daemon is stopping or has no room for more."
        case .sibling: "Another button of its group is busy, is in its cooldown or has used its once."
        case .cooldown: "It was accepted, or came into the scene, a moment ago."
        case .quiet: "It is part of a mash or a double tap, and waits for the presses to stop."
        case .limit: "It has used its limit."
        case .unconfirmed: "It was a first gesture, or came too soon or too late after one."
        case .unsaved: "The state cannot be read, or a durable press cannot be stored; see debounced status."
        case .hidden: "It does not exist in the current scene."
        case .stale: "The press came while the daemon was away, and was over 10 s old when it returned."
        }
    }
}
