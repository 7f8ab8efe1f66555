import Support

/// Stacked bars as inline SVG. Its width is in percentages, so that it fits any page and its text keeps its size.
struct BarChart {
    /// Each is also a class in the page's style.
    enum Ink: String {
        case accepted, rejected, bounce, gap
    }

    struct Bar {
        let label: String
        /// It runs from the bottom up.
        let parts: [(ink: Ink, value: Double)]
        /// It is shown on hover.
        let note: String

        fileprivate var total: Double { parts.map(\.value).reduce(0, +) }
    }

    private static let headroom: Double = 16
    private static let labelHeight: Double = 20
    /// Up to this many bars have room for their totals, even on a phone.
    private static let mostTotals: Int = 12

    let title: String
    let bars: [Bar]
    var height: Double = 90
    /// So that small figures look small.
    var leastTop: Double = 1
    var mostLabels: Int = 4
    /// The labels name where each bar begins.
    var labelsEdges: Bool = false

    var html: String {
        let top = max(bars.map(\.total).max() ?? 0, leastTop)
        let base = BarChart.headroom + height
        let pitch = 100 / Double(max(bars.count, 1))
        let labelStep = max((bars.count + mostLabels - 1) / mostLabels, 1)
        var shapes = [line(at: base)]
        if bars.count > BarChart.mostTotals {
            shapes += [line(at: BarChart.headroom), text(figure(top), x: 0, y: BarChart.headroom - 4, anchor: "start")]
        }
        for (index, bar) in bars.enumerated() {
            let left = pitch * Double(index)
            let middle = pitch * (Double(index) + 0.5)
            let width = min(pitch * 0.8, 14)
            var y = base
            shapes.append("<g><title>\(bar.note.escapedForMarkup)</title>")
            for (ink, value) in bar.parts where value > 0 {
                let length = max(value / top * height, 1)
                y -= length
                shapes.append(
                    #"<rect class="\#(ink)" x="\#(number(middle - width / 2))%" y="\#(number(y))" "#
                        + #"width="\#(number(width))%" height="\#(number(length))"/>"#)
            }
            shapes.append("</g>")
            if bars.count <= BarChart.mostTotals && bar.total > 0 {
                shapes.append(text(figure(bar.total), x: middle, y: y - 4, anchor: "middle"))
            }
            guard index % labelStep == 0 else { continue }
            let x = labelsEdges ? left : middle
            shapes.append(text(bar.label, x: x, y: base + 15, anchor: x < 5 ? "start" : x > 95 ? "end" : "middle"))
        }
        let name = title.escapedForMarkup
        return "<figure><figcaption>\(name)</figcaption>"
            + #"<svg role="img" aria-label="\#(name)" width="100%" height="\#(number(base + BarChart.labelHeight))">"#
            + shapes.joined() + "</svg></figure>"
    }

    private func line(at y: Double) -> String { #"<line x2="100%" y1="\#(number(y))" y2="\#(number(y))"/>"# }

    private func text(_ text: String, x: Double, y: Double, anchor: String) -> String {
        #"<text x="\#(number(x))%" y="\#(number(y))" text-anchor="\#(anchor)">\#(text.escapedForMarkup)</text>"#
    }

    private func number(_ value: Double) -> String { decimal(value, places: 2) }

    private func figure(_ value: Double) -> String {
        value >= 10000 ? decimal(value / 1000, places: 0) + "k" : decimal(value, places: value < 10 ? 1 : 0)
    }
}
