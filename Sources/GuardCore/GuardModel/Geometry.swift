/// A place on the screen, in whole trillionths of its width and height.
///
/// Rounding to these units removes the error of floating point, so that edges compare exactly.
public struct Point: Hashable, Sendable {
    public static var whole: Int64 { 1_000_000_000_000 }

    public let x: Int64
    public let y: Int64

    public static var origin: Point { Point(units: 0, 0) }

    private init(units x: Int64, _ y: Int64) {
        self.x = x
        self.y = y
    }

    /// Clamps into the screen.
    @inline(__always)
    public init(x: Double, y: Double) {
        self.x = min(Point.units(x), Point.whole - 1)
        self.y = min(Point.units(y), Point.whole - 1)
    }

    public var fractions: (x: Double, y: Double) { (Double(x) / Double(Point.whole), Double(y) / Double(Point.whole)) }

    public static func units(_ fraction: Double) -> Int64 {
        fraction > 0 ? nearest(min(fraction, 1) * Double(whole)) : 0
    }

    /// `stretch` makes a step down count for more, or less, than a step across.
    func distance(to other: Point, stretch: Double) -> Int64 {
        let across = Double(x - other.x)
        let down = Double(y - other.y) * stretch
        return Point.nearest((across * across + down * down).squareRoot())
    }

    /// For a number from 0 up. `rounded` would call into the maths library.
    private static func nearest(_ number: Double) -> Int64 { (Int64(2 * number) + 1) / 2 }
}

/// Holds its left and top edges, and not its right and bottom.
public struct Rectangle: Hashable, Codable, Sendable {
    public let left: Int64
    public let top: Int64
    public let right: Int64
    public let bottom: Int64

    /// Takes fractions of the screen.
    public init(left: Double, top: Double, right: Double, bottom: Double) {
        self.left = Point.units(left)
        self.top = Point.units(top)
        self.right = Point.units(right)
        self.bottom = Point.units(bottom)
    }

    private init(across left: Int64, _ right: Int64, down top: Int64, _ bottom: Int64) {
        self.left = left
        self.right = right
        self.top = top
        self.bottom = bottom
    }

    /// It is written as its four edges, in fractions.
    public init(from decoder: any Decoder) throws {
        var edges = try decoder.unkeyedContainer()
        self.init(
            left: try edges.decode(Double.self), top: try edges.decode(Double.self),
            right: try edges.decode(Double.self), bottom: try edges.decode(Double.self))
    }

    public func encode(to encoder: any Encoder) throws {
        try [left, top, right, bottom].map { Double($0) / Double(Point.whole) }.encode(to: encoder)
    }

    /// A negative share shrinks it.
    public func grown(by share: Double) -> Rectangle {
        let (x, y, width, height) = fractions
        return Rectangle(left: x - share, top: y - share, right: x + width + share, bottom: y + height + share)
    }

    public var fractions: (x: Double, y: Double, width: Double, height: Double) {
        let whole = Double(Point.whole)
        return (Double(left) / whole, Double(top) / whole, Double(right - left) / whole, Double(bottom - top) / whole)
    }

    public func contains(_ point: Point) -> Bool {
        left <= point.x && point.x < right && top <= point.y && point.y < bottom
    }

    public func overlaps(_ other: Rectangle) -> Bool {
        left < other.right && other.left < right && top < other.bottom && other.top < bottom
    }

    /// What is left above, below and on either side of `other`.
    public func subtracting(_ other: Rectangle) -> [Rectangle] {
        guard overlaps(other) else { return [self] }
        let upper = max(top, other.top)
        let lower = min(bottom, other.bottom)
        return [
            Rectangle(across: left, right, down: top, upper), Rectangle(across: left, right, down: lower, bottom),
            Rectangle(across: left, other.left, down: upper, lower),
            Rectangle(across: other.right, right, down: upper, lower),
        ].filter { $0.left < $0.right && $0.top < $0.bottom }
    }
}

/// libinput's calibration matrix: `x' = ax + by + c` and `y' = dx + ey + f`.
public struct Calibration: Hashable, Sendable {
    private let forX: SIMD3<Double>
    private let forY: SIMD3<Double>

    public static let identity: Calibration = Calibration(forX: [1, 0, 0], forY: [0, 1, 0])

    /// They are listed by degrees clockwise.
    public static let rotations: [Int: Calibration] = [
        0: .identity,
        90: Calibration(forX: [0, -1, 1], forY: [1, 0, 0]),
        180: Calibration(forX: [-1, 0, 1], forY: [0, -1, 1]),
        270: Calibration(forX: [0, 1, 0], forY: [-1, 0, 1]),
    ]

    private init(forX: SIMD3<Double>, forY: SIMD3<Double>) {
        self.forX = forX
        self.forY = forY
    }

    public init?(_ numbers: [Double]) {
        guard numbers.count == 6, numbers.allSatisfy(\.isFinite) else { return nil }
        self.init(forX: SIMD3(numbers[0..<3]), forY: SIMD3(numbers[3..<6]))
    }

    public var numbers: [Double] { [forX.x, forX.y, forX.z, forY.x, forY.y, forY.z] }

    /// The panel covers this share of the desktop, which is less than all where there are several monitors.
    public var coverage: (x: Double, y: Double) {
        (min(abs(forX.x) + abs(forX.y), 1), min(abs(forY.x) + abs(forY.y), 1))
    }

    /// How long the screen's edges are on a panel of that size.
    public func screenSize(onPanel panel: (x: Double, y: Double)) -> (width: Double, height: Double) {
        let determinant = abs(forX.x * forY.y - forX.y * forY.x)
        func length(_ x: Double, _ y: Double) -> Double {
            (x * x * panel.x * panel.x + y * y * panel.y * panel.y).squareRoot() / determinant
        }
        return (length(forY.y, forY.x), length(forX.y, forX.x))
    }

    @inline(__always)
    public func point(x: Double, y: Double) -> Point {
        Point(x: forX.x * x + forX.y * y + forX.z, y: forY.x * x + forY.y * y + forY.z)
    }
}
