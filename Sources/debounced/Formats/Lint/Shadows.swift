import GuardModel
import Support

/// Finds inputs that never reach their button, because earlier buttons take them.
///
/// Earlier inputs are filed by device, scene and spot, so that each is compared with its neighbours alone.
struct Shadows {
    private struct Claim {
        let button: ButtonSettings
        let input: Binding
        let rectangle: Rectangle?
        let place: Place

        /// Whether it is in every scene that the other is in.
        func outlasts(_ other: Claim) -> Bool {
            button.scenes.map { other.button.scenes?.isSubset(of: $0) ?? false } ?? true
        }
    }

    /// It is nil stands for every device, or every scene.
    private struct Audience: Hashable {
        let device: String?
        let scene: String?
    }

    private enum Spot: Hashable {
        case source(Binding.Source)
        case cell(Int64)
    }

    private let claims: [Claim]
    private let cell: (width: Int64, height: Int64)
    /// Indices of the claims so far, but for those that are shadowed, which take nothing.
    private var filed: [Audience: [Spot: [Int]]] = [:]
    /// Steps, after which the search gives up, so that a tangle of overlaps still loads quickly.
    private var budget: Int = 2_000_000

    static func find(in loaded: LoadedConfiguration, problems: Problems) {
        var shadows = Shadows(claims(in: loaded))
        for (index, claim) in shadows.claims.enumerated() where shadows.budget > 0 {
            guard let taker = shadows.file(index), taker != claim.button.name else { continue }
            problems.warn(
                claim.place,
                "this input of \(claim.button.name.quoted) is shadowed: \(taker.quoted) comes first and takes it")
        }
    }

    private static func claims(in loaded: LoadedConfiguration) -> [Claim] {
        let entries = loaded.configuration.devices ?? []
        let sizes = Dictionary(entries.map { ($0.name, $0.size) }) { first, _ in first }
        let usualSize = entries.lazy.compactMap(\.size).first
        return loaded.configuration.buttons.flatMap { button in
            zip(button.inputs, loaded.buttonOrigins[button.name]?.inputs ?? []).compactMap { input, place -> Claim? in
                guard case .region(let region) = input.source else {
                    return Claim(button: button, input: input, rectangle: nil, place: place)
                }
                return region.rectangle(on: input.device.flatMap { sizes[$0] } ?? usualSize).map {
                    Claim(button: button, input: input, rectangle: $0, place: place)
                }
            }
        }
    }

    /// Cells have the mean size of a region, so that few regions share one, be they squares or strips.
    private init(_ claims: [Claim]) {
        self.claims = claims
        let areas = claims.compactMap(\.rectangle)
        func mean(_ side: (Rectangle) -> Int64) -> Int64 {
            max(areas.reduce(0) { $0 + side($1) / Int64(areas.count) }, Point.whole / 4096)
        }
        cell = (mean { $0.right - $0.left }, mean { $0.bottom - $0.top })
    }

    /// Returns the button that shadows the claim, if one does.
    private mutating func file(_ index: Int) -> String? {
        let claim = claims[index]
        let spots = spots(of: claim)
        if let taker = taker(of: claim, among: neighbours(of: claim, at: spots)) { return taker }
        // It leaves the key to later buttons while another modifier is down.
        guard !claim.button.isExact else { return nil }
        for scene in claim.button.scenes.map({ $0.map(Optional.some) }) ?? [nil] where budget > 0 {
            let audience = Audience(device: claim.input.device, scene: scene)
            for spot in spots { filed[audience, default: [:]][spot, default: []].append(index) }
            budget -= 10 * spots.count
        }
        return nil
    }

    private mutating func spots(of claim: Claim) -> [Spot] {
        guard let area = claim.rectangle else { return [.source(claim.input.source)] }
        let rows = area.top / cell.height...max(area.bottom - 1, area.top) / cell.height
        let columns = area.left / cell.width...max(area.right - 1, area.left) / cell.width
        budget -= rows.count * columns.count
        return budget > 0 ? rows.flatMap { row in columns.map { .cell(row << 32 | $0) } } : []
    }

    /// In file order. Whatever is in all of the claim's scenes is in the first of them.
    private mutating func neighbours(of claim: Claim, at spots: [Spot]) -> [Int] {
        var found: Set<Int> = []
        for device in Set([nil, claim.input.device]) {
            for scene in Set([nil, claim.button.scenes?.min()]) {
                guard let bySpot = filed[Audience(device: device, scene: scene)] else { continue }
                for indices in spots.compactMap({ bySpot[$0] }) {
                    found.formUnion(indices)
                    budget -= indices.count
                }
            }
        }
        return found.sorted()
    }

    /// For a region, the button whose rectangle takes the last part of it.
    private mutating func taker(of claim: Claim, among neighbours: [Int]) -> String? {
        var uncovered = claim.rectangle.map { [$0] } ?? []
        for index in neighbours where budget > 0 && claims[index].outlasts(claim) {
            if let area = claims[index].rectangle {
                guard claim.rectangle?.overlaps(area) == true else { continue }
                budget -= 2 * uncovered.count
                uncovered = uncovered.flatMap { $0.subtracting(area) }
            }
            if uncovered.isEmpty { return claims[index].button.name }
        }
        return nil
    }
}
