import Formats
import GuardCore
import GuardModel
import Support

/// Stands in for the helper in a replay. Each line of its file says what is on the screen from some time on.
final class ScriptedScreen {
    private struct Page: Decodable {
        private enum CodingKeys: String, CodingKey {
            case controls, browser
            case from = "from_ms"
            case delay = "answer_ms"
        }

        let from: Interval?
        /// It is nil for an app that does not answer.
        let controls: [Widget]?
        let delay: Interval?
        let browser: Bool?
    }

    private static let sizeLimit: Int = 16 << 20

    private let pages: [Page]
    private let patterns: [ControlPattern]
    private var answers: [(due: Moment, ticket: UInt64, control: Control?)] = []
    private var watches: [ControlWatch] = []
    private var nextLook: Moment = .never

    init(path: String, configuration: Configuration) throws(Failure) {
        let bytes = try Files.read(path, limit: ScriptedScreen.sizeLimit)
        guard bytes.count <= ScriptedScreen.sizeLimit else {
            throw Failure("\(path) is larger than the limit of 16 MiB")
        }
        var pages: [Page] = []
        for (index, line) in bytes.split(separator: 0x0a, omittingEmptySubsequences: false).enumerated()
        where line.contains(where: { $0 > 0x20 }) {
            guard let page = try? Page(json: line) else {
                throw Failure("\(path):\(index + 1): expected a line of debounced controls --json", status: .wrongCall)
            }
            pages.append(page)
        }
        self.pages = pages
        patterns = configuration.buttons.flatMap(\.controls)
    }

    var nextTime: Moment? { (answers.map(\.due) + (watches.isEmpty ? [] : [nextLook])).min() }

    func take(_ request: DesktopRequest, at now: Moment) {
        switch request {
        case .look(let ticket, let point):
            guard let page = page(at: now), let widgets = page.controls else { return }
            var control = widgets.last { $0.isControl && $0.disabled != true && $0.area.contains(point) }?.control(
                matching: patterns)
            if page.browser == true { control?.slop = Browsers.slop(around: point, width: 1000, height: 1000) }
            answers.append((now + (page.delay ?? .zero), ticket, control))
        case .watch(let waits):
            watches = ControlWatch.following(waits, after: watches)
            nextLook = now
        }
    }

    /// Tells the engine what has fallen due.
    func speak(to engine: Engine) {
        let due = answers.filter { $0.due <= engine.now }
        answers.removeAll { $0.due <= engine.now }
        for answer in due { engine.takeAnswer(answer.control, for: answer.ticket) }
        guard nextLook <= engine.now else { return }
        nextLook = engine.now + Watchman.period
        for index in watches.indices {
            let sighting = watches[index].look(at: page(at: engine.now)?.controls)
            engine.requests.controlWasSighted(sighting, for: watches[index].wait.work)
        }
    }

    private func page(at now: Moment) -> Page? { pages.last { .zero + ($0.from ?? .zero) <= now } }
}
