import GuardModel
import Support

/// How a touchscreen's axes lie, judged from touches on a button's corners.
struct Orientation: Equatable {
    /// What the panel calls x runs down the screen.
    let isSwapped: Bool
    let isMirroredAcross: Bool
    let isMirroredDown: Bool

    /// A diagonal fits two orientations. Without a third corner, the one that is a plain rotation is taken.
    init(topLeft: Point, bottomRight: Point, topRight: Point?) {
        let start = topLeft.fractions
        let end = bottomRight.fractions
        let xFalls = end.x < start.x
        let yFalls = end.y < start.y
        if let corner = topRight?.fractions {
            // Along the top edge, one axis goes all of its way and the other none.
            isSwapped = abs((corner.y - start.y) * (end.x - start.x)) > abs((corner.x - start.x) * (end.y - start.y))
        } else {
            isSwapped = xFalls != yFalls
        }
        (isMirroredAcross, isMirroredDown) = isSwapped ? (yFalls, xFalls) : (xFalls, yFalls)
    }

    var isUpright: Bool { !isSwapped && !isMirroredAcross && !isMirroredDown }

    /// The calibration that replaces `current`, under which the touches were read.
    func correcting(_ current: Calibration) -> Calibration {
        let rows = [Array(current.numbers[0..<3]), Array(current.numbers[3..<6])]
        func row(_ row: [Double], isMirrored: Bool) -> [Double] {
            isMirrored ? [0 - row[0], 0 - row[1], 1 - row[2]] : row
        }
        let numbers =
            row(rows[isSwapped ? 1 : 0], isMirrored: isMirroredAcross)
            + row(rows[isSwapped ? 0 : 1], isMirrored: isMirroredDown)
        return Calibration(numbers) ?? current
    }

    func correct(_ point: Point) -> (x: Double, y: Double) {
        correcting(.identity).point(x: point.fractions.x, y: point.fractions.y).fractions
    }
}

extension Calibration {
    /// As a device entry would say it.
    var setting: String {
        Calibration.rotations.first { $0.value == self }.map { "rotate: \($0.key)" }
            ?? "calibration: [\(numbers.map { decimal($0, places: 6) }.joined(separator: ", "))]"
    }
}
