import GuardModel
import Support

extension Placement {
    /// What reaches past the screen is cut off. A side of many screens is taken for a number of pixels, and refused.
    init?(region: JSON) {
        let numbers = Vocabulary.region.compactMap { region[$0]?.double }.filter(\.isFinite)
        guard numbers.count == 4, numbers[2...].allSatisfy((0...10).contains) else { return nil }
        let (left, top) = (numbers[0], numbers[1])
        self = .at(Rectangle(left: left, top: top, right: left + numbers[2], bottom: top + numbers[3]))
    }

    /// Nil for one that is hidden.
    var region: JSON? {
        guard case .at(let rectangle) = self else { return nil }
        let (x, y, width, height) = rectangle.fractions
        return .object(
            zip(Vocabulary.region, [x, y, width, height]).map {
                JSON.Field(name: $0, value: .number(decimal($1, places: 6)))
            })
    }
}
