public typealias ClientID = UInt64

/// The buttons that a request is about.
public enum Scope: Hashable, Sendable {
    case button(String)
    case group(String)
    case all
}

public enum Refusal: Error, Equatable, Sendable {
    case unknownButton(String)
    case unknownGroup(String)
    case unknownScene(String)
    case unknownAction(String, button: String)
    case triggerNotAllowed(button: String)
    case tooManyLocks
    case nothingWakes(device: String?)
}
