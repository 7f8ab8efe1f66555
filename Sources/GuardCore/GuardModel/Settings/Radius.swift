/// What counts as the same place, as the configuration gives it.
public enum Radius: Hashable, Sendable {
    /// Of the screen's width across, and of its height down.
    case fraction(Double)
    case pixels(Double)
    case millimetres(Double)

    public static let standard: Radius = .fraction(0.08)
}

/// A radius on one screen.
public struct Reach: Equatable, Sendable {
    /// In the units of `Point`, across.
    private let length: Int64
    /// The screen's height over its width, where the radius is to be round.
    private let stretch: Float

    /// It is nil if the screen's size in the radius's unit is not known.
    public init?(_ radius: Radius, pixels: ScreenSize?, millimetres: (width: Double, height: Double)?) {
        switch radius {
        case .fraction(let fraction):
            self.init(length: Point.units(fraction), stretch: 1)
        case .pixels(let count):
            guard let pixels else { return nil }
            self.init(count, of: Double(pixels.width), by: Double(pixels.height))
        case .millimetres(let count):
            guard let millimetres else { return nil }
            self.init(count, of: millimetres.width, by: millimetres.height)
        }
    }

    public static var standard: Reach { Reach(length: Point.units(0.08), stretch: 1) }

    private init(length: Int64, stretch: Float) {
        self.length = length
        self.stretch = stretch
    }

    private init(_ count: Double, of width: Double, by height: Double) {
        // A little more, so that rounding cannot put a point that is exactly on the circle outside it.
        self.init(length: Point.units(count / width * (1 + 1e-6)), stretch: Float(min(max(height / width, 1e-3), 1e3)))
    }

    public func distance(from one: Point, to other: Point) -> Int64 {
        one.distance(to: other, stretch: Double(stretch))
    }

    /// It returns nil if they are further apart than the radius.
    public func nearness(of one: Point, to other: Point) -> Int64? {
        let distance = distance(from: one, to: other)
        return distance <= length ? distance : nil
    }

    public func joins(_ one: Point, _ other: Point) -> Bool { nearness(of: one, to: other) != nil }
}
