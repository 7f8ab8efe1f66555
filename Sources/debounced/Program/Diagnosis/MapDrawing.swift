import GuardModel
import Support

/// Draws a `ScreenMap` as SVG. Marks differ in shape as well as colour.
struct MapDrawing {
    private static let width: Double = 720
    private static let margin: Double = 20
    private static let tallest: Double = 640

    private var body: [String] = []
    /// How far down the drawing has got.
    private var bottom: Double = MapDrawing.margin

    static func svg(of map: ScreenMap) -> [String] {
        var drawing = MapDrawing()
        for panel in map.panels { drawing.draw(panel) }
        drawing.drawLegend(counts: map.counts)
        let width = number(width + 2 * margin)
        let height = number(drawing.bottom + margin)
        return [
            #"<svg xmlns="http://www.w3.org/2000/svg" width="\#(width)" height="\#(height)" viewBox="0 0 \#(width) \#(height)" font-family="sans-serif" font-size="14">"#,
            "<title>Regions and taps</title>", ##"<rect width="100%" height="100%" fill="#fff"/>"##,
        ] + drawing.body + ["</svg>"]
    }

    private mutating func draw(_ panel: ScreenMap.Panel) {
        let left = MapDrawing.margin
        let height = min(MapDrawing.width / panel.shape, MapDrawing.tallest)
        let width = height * panel.shape
        let title =
            panel.device + (panel.scene.map { ", scene \($0)" } ?? "")
            + (panel.anywhere.map { " (anywhere else: \($0))" } ?? "")
        text(title, x: left, y: bottom + 12, style: #"font-weight="bold""#)
        let top = bottom + 24
        box(x: left, y: top, width: width, height: height, style: ##"fill="#f4f5f7" stroke="#444" stroke-width="2""##)
        // The first in the file takes the touch, so it is drawn on top.
        for (button, rectangle) in panel.regions.reversed() {
            let area = rectangle.fractions
            let x = left + area.x * width
            let y = top + area.y * height
            let style = ##"fill="#dbe8f9" fill-opacity="0.85" stroke="#3b6fb6""##
            box(x: x, y: y, width: area.width * width, height: area.height * height, style: style, note: button)
            let size = min(max(area.width * width * 1.6 / Double(button.width + 2), 7), 14)
            text(
                button, x: x + size / 3, y: y + size * 1.2,
                style: ##"fill="#1d3f72" font-size="\##(MapDrawing.number(size))""##)
        }
        for kind in ScreenMap.Mark.allCases.reversed() {
            for tap in panel.taps where tap.mark == kind {
                mark(kind, x: left + tap.x * width, y: top + tap.y * height, note: tap.note)
            }
        }
        bottom = top + height + MapDrawing.margin
    }

    private mutating func drawLegend(counts: [ScreenMap.Mark: Int]) {
        var x = MapDrawing.margin
        box(x: x, y: bottom, width: 20, height: 14, style: ##"fill="#dbe8f9" stroke="#3b6fb6""##)
        text("region", x: x + 28, y: bottom + 12)
        x += 110
        for (kind, name) in zip(ScreenMap.Mark.allCases, ["accepted", "rejected", "on no button"]) {
            mark(kind, x: x, y: bottom + 7, note: name)
            text("\(name) (\(counts[kind] ?? 0))", x: x + 14, y: bottom + 12)
            x += 160
        }
        bottom += 14
        guard counts.values.reduce(0, +) > ScreenMap.tapLimit else { return }
        bottom += 24
        text("Only the first \(ScreenMap.tapLimit) taps are drawn.", x: MapDrawing.margin, y: bottom)
    }

    private mutating func mark(_ kind: ScreenMap.Mark, x: Double, y: Double, note: String) {
        let shape =
            switch kind {
            case .accepted: ##"<circle r="6" fill="#1a8a4a" stroke="#fff"/>"##
            case .rejected: ##"<path d="M-5-5L5 5M-5 5L5-5" stroke="#d02f2f" stroke-width="2.5"/>"##
            case .unmapped: ##"<circle r="4.5" fill="none" stroke="#777" stroke-width="1.5"/>"##
            }
        let position = "\(MapDrawing.number(x)) \(MapDrawing.number(y))"
        body.append(
            #"<g class="\#(kind)" transform="translate(\#(position))"><title>\#(note.escapedForMarkup)</title>\#(shape)</g>"#
        )
    }

    private mutating func box(x: Double, y: Double, width: Double, height: Double, style: String, note: String? = nil) {
        let sides = zip(["x", "y", "width", "height"], [x, y, width, height]).map {
            #"\#($0)="\#(MapDrawing.number($1))""#
        }
        let title = note.map { "<title>\($0.escapedForMarkup)</title>" } ?? ""
        body.append("<rect \(sides.joined(separator: " ")) \(style)>\(title)</rect>")
    }

    private mutating func text(_ text: String, x: Double, y: Double, style: String = ##"fill="#222""##) {
        body.append(
            #"<text x="\#(MapDrawing.number(x))" y="\#(MapDrawing.number(y))" \#(style)>\#(text.escapedForMarkup)</text>"#
        )
    }

    private static func number(_ value: Double) -> String { decimal(value, places: 1) }
}
