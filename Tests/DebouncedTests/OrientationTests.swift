import GuardModel
import Testing

@testable import debounced

struct OrientationTests {
    /// Every way to mount a panel, as the calibration that it needs.
    static let mountings: [[Double]] = [
        [1, 0, 0, 0, 1, 0], [0, -1, 1, 1, 0, 0], [-1, 0, 1, 0, -1, 1], [0, 1, 0, -1, 0, 1],
        [-1, 0, 1, 0, 1, 0], [1, 0, 0, 0, -1, 1], [0, 1, 0, 1, 0, 0], [0, -1, 1, -1, 0, 1],
    ]

    /// What a panel that needs `matrix` reports for a place on the screen, seen through `current`.
    func touch(_ x: Double, _ y: Double, needing matrix: [Double], through current: Calibration) -> Point {
        let (across, down) = (x - matrix[2], y - matrix[5])
        return current.point(x: matrix[0] * across + matrix[3] * down, y: matrix[1] * across + matrix[4] * down)
    }

    @Test(arguments: mountings, mountings)
    func threeCornersFindAnyMountingUnderAnyCalibration(needed: [Double], present: [Double]) throws {
        let current = try #require(Calibration(present))
        let corners = [(0.1, 0.6), (0.7, 0.7), (0.69, 0.61)].map { touch($0, $1, needing: needed, through: current) }
        let orientation = Orientation(topLeft: corners[0], bottomRight: corners[1], topRight: corners[2])
        #expect(orientation.correcting(current).numbers == needed)
        #expect(orientation.isUpright == (needed == present))
    }

    @Test(arguments: [0, 90, 180, 270])
    func twoCornersFindARotation(degrees: Int) throws {
        let needed = try #require(Calibration.rotations[degrees]).numbers
        let corners = [(0.1, 0.2), (0.3, 0.9)].map { touch($0, $1, needing: needed, through: .identity) }
        let orientation = Orientation(topLeft: corners[0], bottomRight: corners[1], topRight: nil)
        #expect(orientation.correcting(.identity).setting == "rotate: \(degrees)")
    }
}
