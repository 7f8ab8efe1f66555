/// The values of one contact's `ABS_MT_*` axes. A single-touch contact is kept in the same form.
public struct ContactAxes: Equatable {
    private var values: SIMD16<Int32> = .zero
    private var reported: UInt16 = 0

    /// Takes a code in `AxisCode.perContact`.
    subscript(code: UInt16) -> Int32 {
        // SIMD's own subscript would copy all sixteen.
        get { withUnsafeBytes(of: values) { $0.loadUnaligned(fromByteOffset: 4 * Int(code & 15), as: Int32.self) } }
        set {
            withUnsafeMutableBytes(of: &values) {
                $0.storeBytes(of: newValue, toByteOffset: 4 * Int(code & 15), as: Int32.self)
            }
            reported |= 1 << (code & 15)
        }
    }

    /// The synthesised one compares value by value.
    public static func == (left: ContactAxes, right: ContactAxes) -> Bool {
        left.reported == right.reported && all(left.values .== right.values)
    }

    /// `MT_TOOL_PALM`. The desktop ignores such a contact, or cancels it.
    public var isPalm: Bool { self[AxisCode.contactTool] == 2 }

    /// A device need not report every axis that it has. A position is always there.
    func wasReported(_ code: UInt16) -> Bool {
        reported & (1 << (code & 15)) != 0 || code == AxisCode.contactX || code == AxisCode.contactY
    }
}

/// How a device has reported a contact, which is how a clone must.
public struct ContactStyle {
    private(set) var usesTouchKey: Bool
    public private(set) var usesLeftButton: Bool
    private(set) var penTool: UInt16?

    public mutating func add(_ later: ContactStyle) {
        usesTouchKey = usesTouchKey || later.usesTouchKey
        usesLeftButton = usesLeftButton || later.usesLeftButton
        penTool = penTool ?? later.penTool
    }
}

/// One contact as of one frame.
public struct ContactSample {
    public let axes: ContactAxes
    public let style: ContactStyle
}
