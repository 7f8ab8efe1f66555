import GuardInput
import Support

/// How one recording tool writes events and describes a device. Both are read from where the scanner stands.
protocol LogSyntax {
    init()
    /// Takes what comes before an event's numbers.
    static func findEvent(in scanner: inout LineScanner) -> Bool
    /// It returns nil if it is not whole.
    static func event(_ scanner: inout LineScanner) -> StampedEvent?
    /// It returns false if the tool writes no such thing.
    mutating func describe(_ header: inout LogHeader, from scanner: inout LineScanner) -> Bool
    /// Whether the line is of a kind that the tool's file format reserves for events.
    static func mustHoldEvent(_ line: ArraySlice<UInt8>) -> Bool
}

extension LogSyntax {
    static func mustHoldEvent(_ line: ArraySlice<UInt8>) -> Bool { false }
}

/// What a log says of a device before its events.
struct LogHeader {
    enum Field { case node, name, id }

    var device: DeviceDescription = DeviceDescription()
    /// Where the axes stood when the log began.
    var startValues: [UInt16: Int32] = [:]
    /// How many devices the log says that it holds.
    var deviceCount: Int = 1
    /// How many headers came before this one.
    private(set) var index: Int = 0
    /// The header before this one, until somebody takes it.
    var previous: DeviceDescription?
    private var fields: Set<Field> = []

    var isEmpty: Bool { fields.isEmpty && device.codes.isEmpty && device.axes.isEmpty }

    /// A header has each field once, so a repeat begins the next header.
    mutating func begin(_ field: Field) {
        if fields.contains(field) {
            previous = device
            index = index + 1
            device = DeviceDescription()
            startValues = [:]
            fields = []
        }
        fields.insert(field)
    }

    /// Events have come, so any field begins the next header.
    mutating func close() { fields = [.node, .name, .id] }

    /// From the bus, vendor, product and version.
    mutating func identify(as id: [UInt16]) -> Bool {
        guard id.count == 4 else { return false }
        begin(.id)
        device.bus = id[0]
        device.vendor = id[1]
        device.product = id[2]
        device.version = id[3]
        return true
    }
}
