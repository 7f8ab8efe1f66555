import Formats
import Glibc
import GuardModel
import Host
import Support

/// A connection to the accessibility bus, which finds the apps' windows. It is for one queue.
final class AccessibilityTree {
    struct Window {
        /// It is the page where the window is a browser's, whose hidden toolbars claim to be showing.
        let root: Accessible
        let isWeb: Bool
        let isModal: Bool
        /// After a pinch, the page reaches beyond its window, and its positions cannot be trusted.
        let isZoomed: Bool
        let extents: Extents
        /// The registry does not know the screen's size, so it is taken from the largest window.
        fileprivate(set) var screen: SIMD2<Double>

        func pixel(at point: Point) -> SIMD2<Double> { [point.fractions.x, point.fractions.y] * screen }

        func area(of extents: Extents) -> Rectangle {
            let origin = extents.origin / screen
            let end = extents.end / screen
            return Rectangle(left: origin.x, top: origin.y, right: end.x, bottom: end.y)
        }
    }

    /// An app that takes longer over one batch of calls is taken for hung.
    private static let patience: Interval = .seconds(1)

    let bus: Bus
    /// Another app that hangs must not keep the kiosk's from being read.
    private var hungApps: Set<String> = []
    /// An object has gone between two questions, as when a page is drawn again.
    private var hasLostObject: Bool = false
    private var wokenApps: Set<Accessible> = []

    init() throws(Failure) {
        if let address = environmentValue("AT_SPI_BUS_ADDRESS"), !address.isEmpty {
            bus = try Bus(address: address)
            return
        }
        let call = Bus.Call("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress")
        let session = try Bus(address: nil)
        guard let address = (try? session.ask([call], by: Clock.now + .seconds(5)))?[0]?.text else {
            throw Failure("the session has no accessibility bus; is at-spi2-core installed?")
        }
        bus = try Bus(address: address)
    }

    /// Chromium and Qt show their controls only if this was on when they started. The session's settings keep it.
    static func switchOn() throws(Failure) {
        let call = Bus.Call(
            "org.a11y.Bus", "/org/a11y/bus", "org.freedesktop.DBus.Properties", "Set",
            [.text("org.a11y.Status"), .text("IsEnabled"), .container("v", signature: "b", [.bool(true)])])
        let session = try Bus(address: nil)
        guard (try? session.ask([call], by: Clock.now + .seconds(10)))?[0] != nil else {
            throw Failure("cannot switch accessibility on; is at-spi2-core installed?")
        }
    }

    /// From then on, the bus has a signal whenever an app comes or goes.
    func listenForApps() {
        let rule = "type='signal',sender='\(Accessible.desktop.app)',member='ChildrenChanged'"
        _ = try? ask([
            Bus.Call("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "AddMatch", [.text(rule)])
        ])
    }

    func ask(_ calls: [Bus.Call]) throws(Bus.Silence) -> [Bus.Value?] {
        try bus.ask(calls, by: Clock.now + AccessibilityTree.patience)
    }

    /// It puts the same questions to each object, and gives each one's answers.
    func ask(_ objects: [Accessible], _ questions: (Accessible) -> [Bus.Call]) throws(Bus.Silence) -> [[Bus.Value?]] {
        let calls = objects.flatMap(questions)
        let answers = try bus.ask(
            calls, by: Clock.now + AccessibilityTree.patience + .milliseconds(Int32(clamping: calls.count)))
        let count = calls.count / max(objects.count, 1)
        return objects.indices.map { Array(answers[$0 * count..<($0 + 1) * count]) }
    }

    /// Reads again while objects vanish under it, since half a tree would say that a control has gone.
    func readWhole<Result>(pauses: [Interval] = [.zero, .zero], _ read: () throws(Bus.Silence) -> Result?)
        throws(Bus.Silence) -> Result?
    {
        for pause in [.zero] + pauses {
            if pause > .zero { usleep(UInt32(clamping: pause.microseconds)) }
            hasLostObject = false
            let result = try read()
            if !hasLostObject { return result }
        }
        return nil
    }

    /// Every object has states, so it has gone if it gives none or says so.
    func noteLoss(among states: [Bus.Value?]) {
        if states.contains(where: { $0?.has(.defunct) != false }) { hasLostObject = true }
    }

    func noteLoss() { hasLostObject = true }

    /// The windows that are showing, from the front back.
    func windows() throws(Bus.Silence) -> [Window] {
        let apps = try ask([Accessible.desktop.children])[0]?.accessibles ?? []
        hungApps.formIntersection(apps.map(\.app))
        wokenApps.formIntersection(apps)
        do {
            let found = try windows(of: apps.filter { !hungApps.contains($0.app) })
            if found.isEmpty { hungApps = [] }
            return found
        } catch {
            hungApps.formUnion(error.destinations)
            throw error
        }
    }

    /// It takes a moment, so it is for when no touch waits.
    func lookForRecoveredApps() {
        let calls = hungApps.map { Accessible(app: $0, path: Accessible.desktop.path).role }
        do { _ = try bus.ask(calls, by: Clock.now + .milliseconds(20)) } catch { return hungApps = error.destinations }
        hungApps = []
    }

    private func windows(of apps: [Accessible]) throws(Bus.Silence) -> [Window] {
        // Chromium builds the tree of its pages once somebody asks for attributes.
        _ = try ask(apps.filter { !wokenApps.contains($0) }) { [$0.attributes] }
        let frames = try ask(apps) { [$0.children] }.flatMap { $0[0]?.accessibles ?? [] }
        let facts = try ask(frames) { [$0.states, $0.extents, $0.showing([Accessible.Role.documentWeb], count: 1)] }
        var found: [(window: Window, rank: [Double], frame: Extents)] = []
        for (frame, facts) in zip(frames, facts) {
            guard let states = facts[0], states.has(.showing), let outer = facts[1]?.extents else { continue }
            let page = facts[2]?.accessibles.first
            let inner = page == nil ? outer : try ask([page?.extents].compactMap { $0 })[0]?.extents
            if page != nil { wokenApps.insert(Accessible(app: frame.app, path: Accessible.desktop.path)) }
            let window = Window(
                root: page ?? frame, isWeb: page != nil, isModal: states.has(.modal),
                isZoomed: any((inner ?? outer).origin .< pointwiseMin(outer.origin * 3, .zero) - 2),
                extents: inner ?? outer,
                screen: (inner ?? outer).end)
            // The bus does not tell the order of windows. A small one behind a large one would be of no use.
            found.append(
                (window, [window.isModal ? 0 : 1, states.has(.active) ? 0 : 1, outer.area, page == nil ? 1 : 0], outer))
        }
        guard let largest = found.max(by: { $0.frame.area < $1.frame.area }) else { return [] }
        return found.reversed().sorted { $0.rank.lexicographicallyPrecedes($1.rank) }.map { one in
            var window = one.window
            if one.frame.area < largest.frame.area { window.screen = largest.window.screen }
            return window
        }.filter { $0.screen.min() >= 1 }
    }
}
