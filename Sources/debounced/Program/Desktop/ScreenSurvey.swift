import Formats
import Glibc
import GuardModel
import Host
import Support

/// What is on the screen now, for `controls` and `learn`. They read it themselves, since the daemon sees no label.
struct ScreenSurvey: Codable {
    let controls: [Widget]

    /// With a point, it has only what a touch there would click.
    init(for configuration: Configuration, at point: Point?) throws(Failure) {
        if let desktop = DesktopSetup(reading: configuration) {
            let place = point.map { ["--at", "\($0.fractions.x * 100),\($0.fractions.y * 100)"] } ?? []
            let answer = try desktop.runProgram(["controls", "--json"] + place)
            guard let survey = try? ScreenSurvey(json: answer) else {
                throw Failure("cannot read the list of controls")
            }
            self = survey
            return
        }
        let tree = try AccessibilityTree()
        // Chromium takes a moment to build its tree when it is first asked.
        for _ in 0..<5 {
            if let point {
                let test = HitTest(tree: tree)
                let found = try? test.widget(at: point, wanted: [])
                guard test.hasFoundWindow else { break }
                controls = [found?.widget].compactMap { $0 }
                return
            }
            if let all = try? tree.widgets(withTexts: true, withIDs: true) {
                controls = all
                return
            }
            usleep(300_000)
        }
        throw Failure(ControlsReport.Sight.noApp.remedy ?? "")
    }
}
