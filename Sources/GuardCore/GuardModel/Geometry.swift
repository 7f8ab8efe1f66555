/// A place on the screen, in whole trillionths of its width and height.
///
/// Rounding to these units removes the error of floating point, so that edges compare exactly.
package struct Point: Hashable, Sendable {
    package static let whole: Int64 = 1_000_000_000_000

    package let x: Int64
    package let y: Int64

    /// Clamps into the screen.
    package init(x: Double, y: Double) {
        self.x = min(Point.units(x), Point.whole - 1)
        self.y = min(Point.units(y), Point.whole - 1)
    }

    package var fractions: (x: Double, y: Double) { (Double(x) / Double(Point.whole), Double(y) / Double(Point.whole)) }

    package static func units(_ fraction: Double) -> Int64 {
        fraction > 0 ? Int64((min(fraction, 1) * Double(whole)).rounded()) : 0
    }

    package func distance(to other: Point) -> Int64 {
        let across = Double(x - other.x)
        let down = Double(y - other.y)
        return Int64((across * across + down * down).squareRoot().rounded())
    }
}

/// Holds its left and top edges, and not its right and bottom.
package struct Rectangle: Hashable, Sendable {
    package let left: Int64
    package let top: Int64
    package let right: Int64
    package let bottom: Int64

    /// Takes fractions of the screen.
    package init(left: Double, top: Double, right: Double, bottom: Double) {
        self.left = Point.units(left)
        self.top = Point.units(top)
        self.right = Point.units(right)
        self.bottom = Point.units(bottom)
    }

    private init(across left: Int64, _ right: Int64, down top: Int64, _ bottom: Int64) {
        (self.left, self.right, self.top, self.bottom) = (left, right, top, bottom)
    }

    package var fractions: (x: Double, y: Double, width: Double, height: Double) {
        let whole = Double(Point.whole)
        return (Double(left) / whole, Double(top) / whole, Double(right - left) / whole, Double(bottom - top) / whole)
    }

    package func contains(_ point: Point) -> Bool {
        left <= point.x && point.x < right && top <= point.y && point.y < bottom
    }

    package func overlaps(_ other: Rectangle) -> Bool {
        left < other.right && other.left < right && top < other.bottom && other.top < bottom
    }

    /// What is left above, below and on either side of `other`.
    package func subtracting(_ other: Rectangle) -> [Rectangle] {
        guard overlaps(other) else { return [self] }
        let (upper, lower) = (max(top, other.top), min(bottom, other.bottom))
        return [
            Rectangle(across: left, right, down: top, upper), Rectangle(across: left, right, down: lower, bottom),
            Rectangle(across: left, other.left, down: upper, lower),
            Rectangle(across: other.right, right, down: upper, lower),
        ].filter { $0.left < $0.right && $0.top < $0.bottom }
    }
}

/// libinput's calibration matrix: `x' = ax + by + c` and `y' = dx + ey + f`.
package struct Calibration: Hashable, Sendable {
    private let forX: SIMD3<Double>
    private let forY: SIMD3<Double>

    package static let identity: Calibration = Calibration(forX: [1, 0, 0], forY: [0, 1, 0])

    /// By degrees clockwise.
    package static let rotations: [Int: Calibration] = [
        0: .identity,
        90: Calibration(forX: [0, -1, 1], forY: [1, 0, 0]),
        180: Calibration(forX: [-1, 0, 1], forY: [0, -1, 1]),
        270: Calibration(forX: [0, 1, 0], forY: [-1, 0, 1]),
    ]

    private init(forX: SIMD3<Double>, forY: SIMD3<Double>) {
        self.forX = forX
        self.forY = forY
    }

    package init?(_ numbers: [Double]) {
        guard numbers.count == 6, numbers.allSatisfy(\.isFinite) else { return nil }
        self.init(forX: SIMD3(numbers[0..<3]), forY: SIMD3(numbers[3..<6]))
    }

    package var numbers: [Double] { [forX.x, forX.y, forX.z, forY.x, forY.y, forY.z] }

    package func point(x: Double, y: Double) -> Point {
        Point(x: forX.x * x + forX.y * y + forX.z, y: forY.x * x + forY.y * y + forY.z)
    }
}
