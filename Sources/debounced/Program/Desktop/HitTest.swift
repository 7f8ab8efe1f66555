import Formats
import Glibc
import GuardModel
import Host
import Support

/// What browsers make of a touch, in pixels.
enum Browsers {
    /// They click a control that the finger has missed by this much.
    static let nearMiss: Double = 12
    /// Chromium's first answer is a guess, and is right this long after.
    static let secondLook: Interval = .milliseconds(20)

    /// When a redrawing has taken what it found, it finds nothing until its next look.
    static let furtherLooks: [Interval] = [2, 4, 4, 8, 8].map { .milliseconds($0) }

    /// Chromium scrolls from 15 pixels on, or 30 at scale 2.
    static func slop(around point: Point, width: Double, height: Double) -> Rectangle {
        let reach = max(32, width / 50)
        let (x, y) = point.fractions
        return Rectangle(
            left: x - reach / width, top: y - reach / height, right: x + reach / width, bottom: y + reach / height)
    }
}

/// Finds the widget that a touch would click. A mirror of the tree would not do, since Chromium tells of no scrolling.
final class HitTest {
    private static let depthLimit: Int = 32
    /// A control lies at most so many levels above what is drawn in it.
    private static let climbLimit: Int = 8

    private let tree: AccessibilityTree
    private var lastPage: AccessibilityTree.Window?

    init(tree: AccessibilityTree) { self.tree = tree }

    /// Whether an app had a window at the last test.
    private(set) var hasFoundWindow: Bool = false

    /// It returns nil on a canvas, on nothing, after a pinch, and where the app's answers do not agree.
    func widget(at point: Point, wanted patterns: [ControlPattern]) throws(Bus.Silence) -> (
        widget: Widget, slop: Rectangle?
    )? {
        var asked = Clock.now
        if let page = lastPage {
            _ = try? tree.bus.ask([page.root.hit(page.pixel(at: point))], by: asked + .milliseconds(5))
        }
        let windows = try tree.windows()
        hasFoundWindow = !windows.isEmpty
        guard let window = windows.first(where: { $0.isModal || $0.extents.distance(to: $0.pixel(at: point)) == 0 })
        else {
            return nil
        }
        guard !window.isZoomed else { return nil }
        let pixel = window.pixel(at: point)
        if window.isWeb {
            if window.root != lastPage?.root {
                asked = Clock.now
                _ = try tree.ask([window.root.hit(pixel)])
            }
            usleep(UInt32(clamping: (asked + Browsers.secondLook - Clock.now).microseconds))
            // Only a hit test makes Chromium admit to a pinch.
            guard try tree.ask([window.root.extents])[0]?.extents?.size == window.extents.size else { return nil }
        }
        lastPage = window.isWeb ? window : nil
        let reader = WidgetReader(tree: tree, window: window)
        let found = try tree.readWhole(pauses: Browsers.furtherLooks) { () throws(Bus.Silence) in
            try widget(at: pixel, reader, patterns)
        }
        guard let widget = found, widget.disabled != true else { return nil }
        return (
            widget, window.isWeb ? Browsers.slop(around: point, width: window.screen.x, height: window.screen.y) : nil
        )
    }

    private func widget(at pixel: SIMD2<Double>, _ reader: WidgetReader, _ patterns: [ControlPattern]) throws(Bus
        .Silence) -> Widget?
    {
        let line = try ancestry(of: leaf(at: pixel, in: reader.window.root), below: reader.window.root)
        let under = try reader.read(line)
        if let control = under.first(where: \.widget.isControl) {
            return control.extents.distance(to: pixel) <= 2 ? control.widget : nil
        }
        guard reader.window.isWeb else { return try words(under, leaf: nil, reader, patterns) }
        if let first = line.first, try tree.ask([first.role])[0]?.number == Accessible.Role.canvas { return nil }
        if let missed = try nearMiss(of: pixel, on: line.first, reader) { return missed }
        return try words(under, leaf: line.first, reader, patterns)
    }

    private func leaf(at pixel: SIMD2<Double>, in root: Accessible) throws(Bus.Silence) -> Accessible {
        var leaf = root
        for _ in 0..<HitTest.depthLimit {
            guard let next = try tree.ask([leaf.hit(pixel)])[0]?.accessible, next != leaf else { break }
            leaf = next
        }
        return leaf
    }

    /// It runs from the object up, as far as the first that has the role of a control.
    private func ancestry(of object: Accessible, below root: Accessible, toTheTop: Bool = false) throws(Bus.Silence)
        -> [Accessible]
    {
        var line: [Accessible] = []
        var next = Optional(object)
        while let one = next, one != root, line.count < (toTheTop ? HitTest.depthLimit : HitTest.climbLimit) {
            line.append(one)
            let facts = try tree.ask([one.role, one.parent])
            let isControl = facts[0]?.number.flatMap { Accessible.Role.controls[$0] } != nil
            next = isControl && !toTheTop ? nil : facts[1]?.accessible
        }
        return line
    }

    private func nearMiss(of pixel: SIMD2<Double>, on leaf: Accessible?, _ reader: WidgetReader) throws(Bus.Silence)
        -> Widget?
    {
        let all = try reader.candidates(withTexts: false)
        let near = zip(all, try tree.ask(all) { [$0.extents] }).filter {
            // An object that has gone has no extents, and reading it tells of the loss.
            $1[0] == nil || $1[0]?.extents.map { $0.distance(to: pixel) <= Browsers.nearMiss } ?? false
        }
        var controls = try reader.read(near.map(\.0)).filter(\.widget.isControl)
        func isUnder(_ control: WidgetReader.Found) -> Bool { control.extents.distance(to: pixel) < 0.5 }
        if leaf == nil && controls.contains(where: isUnder) { tree.noteLoss() }
        controls.removeAll(where: isUnder)
        guard let nearest = controls.min(by: { $0.extents.distance(to: pixel) < $1.extents.distance(to: pixel) }) else {
            return nil
        }
        // What lies over the control and does not hold it is an overlay, which takes the click.
        guard let leaf,
            try tree.ask([leaf.extents])[0]?.extents?.distance(to: nearest.extents.origin + nearest.extents.size / 2)
                == 0
        else { return nearest.widget }
        return try ancestry(of: nearest.object, below: reader.window.root, toTheTop: true).contains(leaf)
            ? nearest.widget : nil
    }

    /// A page may handle taps on plain words. They count if they are a key, or are named and no real control is.
    private func words(
        _ under: [WidgetReader.Found], leaf: Accessible?, _ reader: WidgetReader, _ patterns: [ControlPattern]
    )
        throws(Bus.Silence) -> Widget?
    {
        var texts = under.map(\.widget).filter { !$0.isDialog }
        if texts.isEmpty, let leaf, let words = try reader.texts(in: [leaf])[leaf], words.count == 1 {
            let facts = try tree.ask([leaf.extents, leaf.attributes, leaf.states])
            tree.noteLoss(among: [facts[2]])
            if let extents = facts[0]?.extents, extents.area < reader.window.extents.area / 8 {
                texts = [
                    Widget(
                        role: "text", label: words[0], id: facts[1]?.attribute("id"),
                        area: reader.window.area(of: extents))
                ]
            }
        }
        guard let named = texts.last(where: { patterns.contains(where: $0.matches) }) else {
            return texts.first(where: \.isKey)
        }
        let own = patterns.filter(named.matches)
        let all = try reader.read(reader.candidates(withTexts: false), withIDs: own.contains { $0.id != nil }).map(
            \.widget)
        return all.contains { $0.isControl && own.contains(where: $0.matches) } ? nil : named
    }
}
