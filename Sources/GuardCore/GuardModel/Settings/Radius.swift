/// What counts as the same place, as the configuration gives it.
public enum Radius: Hashable, Sendable {
    /// None is written. It is 8% of the panel, and less where a finger has had time to aim or has stood still.
    case standard
    /// Of the panel's width across, and of its height down.
    case fraction(Double)
    case pixels(Double)
    case millimetres(Double)
}

/// A radius on one screen.
public struct Reach: Equatable, Sendable {
    /// A hundredth of the panel's width, in the units of `Point`.
    public let percent: Int64
    /// It is in the units of `Point`, across.
    private let length: Int64
    /// A step down counts for this many steps across.
    private let stretch: Float
    private let isStandard: Bool

    /// `panel` is the share of the desktop that it covers. The result is nil if the screen's size in the radius's unit
    /// is not known.
    public init?(
        _ radius: Radius, pixels: ScreenSize?, millimetres: (width: Double, height: Double)?,
        panel: (x: Double, y: Double) = (1, 1)
    ) {
        switch radius {
        case .standard:
            self.init(standardOn: panel)
        case .fraction(let fraction):
            self.init(fraction * panel.x, stretch: panel.x / panel.y, on: panel)
        case .pixels(let count):
            guard let pixels else { return nil }
            self.init(count, of: Double(pixels.width), by: Double(pixels.height), on: panel)
        case .millimetres(let count):
            guard let millimetres else { return nil }
            self.init(count, of: millimetres.width, by: millimetres.height, on: panel)
        }
    }

    public init(standardOn panel: (x: Double, y: Double) = (1, 1)) {
        self.init(0.08 * panel.x, stretch: panel.x / panel.y, on: panel, isStandard: true)
    }

    private init(_ share: Double, stretch: Double, on panel: (x: Double, y: Double), isStandard: Bool = false) {
        percent = Point.units(panel.x / 100)
        length = Point.units(share)
        self.stretch = Float(min(max(stretch, 1e-3), 1e3))
        self.isStandard = isStandard
    }

    private init(_ count: Double, of width: Double, by height: Double, on panel: (x: Double, y: Double)) {
        // A little more, so that rounding cannot put a point that is exactly on the circle outside it.
        self.init(count / width * (1 + 1e-6), stretch: height / width, on: panel)
    }

    /// A finger that stands still stays within this, and so do its dropouts.
    public var atRest: Reach { narrowed(to: 2) }

    /// A spot has this reach so long after the last landing there. A mash wanders, and a finger that aims does not.
    public func ofSpot(after pause: Interval) -> Reach { pause < ActionSettings.mashPause ? self : narrowed(to: 3) }

    public func distance(from one: Point, to other: Point) -> Int64 {
        one.distance(to: other, stretch: Double(stretch))
    }

    /// It returns nil if they are further apart than the radius.
    public func nearness(of one: Point, to other: Point) -> Int64? {
        let distance = distance(from: one, to: other)
        return distance <= length ? distance : nil
    }

    public func joins(_ one: Point, _ other: Point) -> Bool { nearness(of: one, to: other) != nil }

    private init(_ wide: Reach, length: Int64) {
        percent = wide.percent
        self.length = length
        stretch = wide.stretch
        isStandard = false
    }

    private func narrowed(to percents: Int64) -> Reach { isStandard ? Reach(self, length: percents * percent) : self }
}
