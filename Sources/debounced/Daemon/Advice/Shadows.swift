import Formats
import GuardModel
import Support

/// Finds inputs that never reach their button, because earlier buttons take them.
enum Shadows {
    private struct Claim {
        let button: String
        let device: String?
        let scenes: Set<String>?

        /// Whether it is there whenever the other is.
        func reaches(_ other: Claim) -> Bool {
            (device == nil || device == other.device) && scenes.map { other.scenes?.isSubset(of: $0) ?? false } ?? true
        }
    }

    /// Comparisons, after which the search gives up, so that a huge configuration still loads quickly.
    private static let budget: Int = 10_000_000

    static func find(in loaded: LoadedConfiguration, problems: Problems) {
        let entries = loaded.configuration.devices ?? []
        let sizes = Dictionary(entries.map { ($0.name, $0.size) }) { first, _ in first }
        let usualSize = entries.lazy.compactMap(\.size).first
        var claims: [Binding.Source: [Claim]] = [:]
        var areas: [(claim: Claim, rectangle: Rectangle)] = []
        var spent = 0
        for button in loaded.configuration.buttons {
            for (input, place) in zip(button.inputs, loaded.buttonOrigins[button.name]?.inputs ?? [])
            where spent < budget {
                let claim = Claim(button: button.name, device: input.device, scenes: button.scenes)
                var taker: String?
                if case .region(let region) = input.source {
                    guard let rectangle = region.rectangle(on: input.device.flatMap { sizes[$0] } ?? usualSize) else {
                        continue
                    }
                    taker = cover(of: rectangle, for: claim, among: areas, spent: &spent)
                    areas.append((claim, rectangle))
                } else {
                    spent += claims[input.source]?.count ?? 0
                    taker = claims[input.source]?.first { $0.reaches(claim) }?.button
                    claims[input.source, default: []].append(claim)
                }
                guard let taker, taker != button.name else { continue }
                problems.warn(
                    place, "this input of \(button.name.quoted) is shadowed: \(taker.quoted) comes first and takes it")
            }
        }
    }

    /// The button whose rectangle takes the last part of this one, if none is left.
    private static func cover(
        of rectangle: Rectangle, for claim: Claim, among areas: [(claim: Claim, rectangle: Rectangle)], spent: inout Int
    ) -> String? {
        var uncovered = [rectangle]
        spent += areas.count
        for index in areas.indices where areas[index].rectangle.overlaps(rectangle) && spent < budget {
            spent += 10 * uncovered.count
            guard areas[index].claim.reaches(claim) else { continue }
            uncovered = uncovered.flatMap { $0.subtracting(areas[index].rectangle) }
            if uncovered.isEmpty { return areas[index].claim.button }
        }
        return nil
    }
}
