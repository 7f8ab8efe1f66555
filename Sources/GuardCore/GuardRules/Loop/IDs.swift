import GuardModel

/// A place in the tables that owners keep of buttons, actions or groups.
public struct Index<Thing>: Hashable, Comparable {
    private let stored: Int32

    init(_ value: Int) { stored = Int32(value) }

    var value: Int { Int(stored) }

    public static func < (left: Index, right: Index) -> Bool { left.stored < right.stored }
}

/// Lasts across reloads for as long as the button does, under its name or a new one.
public typealias ButtonID = Index<ButtonSettings>
/// Lasts across reloads for as long as the action does, under its name or a new one.
typealias ActionID = Index<ActionSettings>
/// Lasts until the next reload.
typealias GroupID = Index<Groups>

// These are never used twice, and later ones are larger.
public typealias DeviceID = UInt32
public typealias PressID = UInt64
typealias WorkID = Job.ID

extension Buffer {
    subscript<Thing>(id: Index<Thing>) -> Element {
        _read { yield self[id.value] }
        _modify { yield &self[id.value] }
    }
}
