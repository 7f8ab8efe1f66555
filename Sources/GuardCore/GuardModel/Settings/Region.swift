/// A rectangle as the configuration gives it.
public struct Region: Hashable, Sendable {
    public enum Length: Hashable, Sendable {
        case percent(Double)
        case pixels(Double)

        /// It returns nil for pixels on a screen of unknown size.
        public func fraction(of side: Int?) -> Double? {
            switch self {
            case .percent(let percent): percent / 100
            case .pixels(let pixels): side.map { pixels / Double($0) }
            }
        }
    }

    public let x: Length
    public let y: Length
    public let width: Length
    public let height: Length

    public init(x: Length, y: Length, width: Length, height: Length) {
        self.x = x
        self.y = y
        self.width = width
        self.height = height
    }

    /// In fractions of the screen, which they may exceed. It returns nil where that needs a size and there is none.
    public func edges(on size: ScreenSize?) -> (left: Double, top: Double, right: Double, bottom: Double)? {
        guard let left = x.fraction(of: size?.width), let across = width.fraction(of: size?.width),
            let top = y.fraction(of: size?.height), let down = height.fraction(of: size?.height)
        else { return nil }
        return (left, top, left + across, top + down)
    }

    public func rectangle(on size: ScreenSize?) -> Rectangle? {
        edges(on: size).map { Rectangle(left: $0.left, top: $0.top, right: $0.right, bottom: $0.bottom) }
    }
}
