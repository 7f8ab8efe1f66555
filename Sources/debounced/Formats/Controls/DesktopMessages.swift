import GuardModel

/// The daemon and `debounced desktop` talk in lines of JSON, on a socket of their own. Both are the same program, so
/// the form is no promise.
package enum DesktopSocket {
    package static let lineLimit: Int = 4 << 20

    package static func path(beside socket: String) -> String { socket + ".desktop" }
}

package enum MessageToHelper: Codable, Sendable {
    /// It is the first, and comes again after each reload.
    case patterns([ControlPattern])
    case look(ticket: UInt64, x: Double, y: Double)
    case watch([ControlWait])
    case refusal(String)
}

package enum MessageFromHelper: Codable, Sendable {
    case answer(ticket: UInt64, Control?)
    case sighting(work: UInt64, Sighting)
    case seen([ControlPattern])
    case sight(ControlsReport.Sight)
}

/// What `status` says of the app's controls.
package struct ControlsReport: Codable, Sendable {
    package enum Sight: String, Codable, Sendable {
        case seen
        case noHelper = "no-helper"
        case noBus = "no-bus"
        case noApp = "no-app"

        /// It says what to do.
        package var remedy: String? {
            switch self {
            case .seen: nil
            case .noHelper:
                "debounced desktop is not running in the desktop user's login. Set it up with: sudo debounced desktop --install USER"
            case .noBus:
                "debounced desktop cannot reach the accessibility bus. Install at-spi2-core, and start the helper in the app's own session."
            case .noApp:
                "No app shows its controls. Start the app again, or with ACCESSIBILITY_ENABLED=1 (Chromium) or QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1."
            }
        }
    }

    package let sight: Sight
    /// No control of these buttons has been on the screen since the daemon started.
    package let unseen: [String]
    /// So many touches got no answer in time.
    package var late: UInt64 = 0

    package init(sight: Sight, unseen: [String]) {
        self.sight = sight
        self.unseen = unseen
    }

    /// With a name, it leaves out what is about other buttons.
    package func sentences(about button: String? = nil) -> [String] {
        guard let remedy = sight.remedy else {
            let missing = unseen.filter { $0 == button ?? $0 }.map {
                "The control of \($0) has not been seen since the start. Open its page, and compare its label with debounced controls."
            }
            let slow =
                late == 0 ? "" : " For \(late) of the touches the answer was late, and their positions were used."
            return ["The app's controls are seen." + slow] + missing
        }
        return ["The app's controls are not seen, so only positions are guarded. " + remedy]
    }
}
