import GuardModel
import Support

/// A report as one HTML file, which needs no script and fetches nothing.
struct ReportPage {
    private static let style: String = """
        *{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}
        body{font:15px/1.45 system-ui,sans-serif;color:#1c2330;background:#f3f5f8;max-width:1080px;margin:auto;
          padding:20px 14px;overflow-wrap:anywhere}
        h1{font-size:24px;margin:0} h2{font-size:18px;margin:0 0 8px} p{margin:0}
        header p,footer,dt,th,figcaption,.tiles span,.advice span{color:#566072}
        section,.tiles p{background:#fff;border:1px solid #d9dee7;border-radius:8px;padding:12px 16px}
        section,.tiles,footer{margin-top:12px;break-inside:avoid} footer,figcaption{font-size:13px}
        .tiles,.charts,.columns{display:grid;gap:12px 28px;grid-template-columns:repeat(auto-fit,minmax(260px,1fr))}
        .tiles{gap:12px;grid-template-columns:repeat(auto-fit,minmax(140px,1fr))}
        .tiles b{display:block;font-size:26px;line-height:1.2}
        .findings{background:#fff8ec;border-color:#e6bd78} ul{margin:0;padding-left:20px}
        mark{background:#fde7c4;color:#7a3d00;border-radius:4px;padding:1px 6px;font-size:13px;font-weight:600}
        table{width:100%;border-collapse:collapse;font-size:14px;align-self:start} a{color:#1d5aa8}
        th,td{padding:3px 0 3px 8px;text-align:right;border-bottom:1px solid #e8ebf0;font-weight:400;white-space:nowrap}
        th:first-child,td:first-child{text-align:left;padding-left:0;white-space:normal}
        dl{display:grid;grid-template-columns:max-content 1fr;gap:2px 14px;margin:0;align-content:start}
        dl{font-size:14px} dd{margin:0} .advice code{display:block;margin-top:4px}
        .advice{background:#f3f5f8;border-radius:6px;padding:8px 12px;font-size:13px;align-self:start}
        code{font-weight:700} figure{margin:0} .charts{margin-top:12px} svg{display:block;overflow:visible}
        text{font-size:11px;fill:#566072} line{stroke:#c9d0db}
        i{display:inline-block;width:10px;height:10px;margin:0 4px 0 12px}
        .accepted{fill:#1f6f8b;background:#1f6f8b} .rejected{fill:#f0a04b;background:#f0a04b}
        .bounce{fill:#b5452f} .gap{fill:#7c8aa5}
        @media(max-width:420px){table{font-size:12px} section{padding:12px} th,td{padding-left:5px}}
        @media print{body{background:none;padding:0;font-size:12px} a{color:inherit;text-decoration:none}
          dl,table,.advice,figcaption{font-size:11px} text{font-size:9px}
          .charts,.columns{grid-template-columns:repeat(auto-fit,minmax(180px,1fr))}}
        """

    private let report: Report
    private let buttons: [ButtonRecord]
    private let axis: Timeline.Axis

    init(_ report: Report) {
        self.report = report
        buttons = report.buttons
        axis = Timeline.Axis(report.timeline)
    }

    var lines: [String] {
        let subtitle: String = report.span == nil ? report.title : "\(report.title), local time"
        let head: [String] = [
            "<!DOCTYPE html>", #"<html lang="en"><head><meta charset="utf-8">"#,
            #"<meta name="viewport" content="width=device-width, initial-scale=1">"#,
            element("title", "debounced report, \(report.title)"), "<style>", ReportPage.style, "</style></head><body>",
            "<header><h1>Button report</h1>", element("p", subtitle), "</header>",
        ]
        let events: String = report.kinds.isEmpty ? "" : "Events: \(Report.listed(report.kinds)). "
        let foot: [String] = [element("footer", "\(events)Made by debounced \(version)."), "</body></html>"]
        let sections: [String] = buttons.enumerated().flatMap { section(index: $0.offset, button: $0.element) }
        return Array([head, tiles, findings, overview, sections, foot].joined())
    }

    private var tiles: [String] {
        let figures: [(Int, String)] = [
            (buttons.map(\.accepted).reduce(0, +), "accepted"), (buttons.map(\.rejectedCount).reduce(0, +), "rejected"),
            (buttons.map(\.notOK).reduce(0, +), "work not ok"),
            (report.uncleanStarts, report.uncleanStarts == 1 ? "unclean start" : "unclean starts"),
        ]
        return [#"<div class="tiles">"#] + figures.map { "<p><b>\($0)</b><span>\($1)</span></p>" } + ["</div>"]
    }

    private var findings: [String] {
        let items = report.findings.map { element("li", $0) }
        return items.isEmpty
            ? [] : [#"<section class="findings"><h2>Worth a look</h2><ul>"#] + items + ["</ul></section>"]
    }

    private var overview: [String] {
        guard !buttons.isEmpty else { return ["<section><p>No button was pressed in this period.</p></section>"] }
        let rows = buttons.enumerated().map { index, button in
            let direction = button.presses.trend.direction
            let trend = direction == .rising ? "<mark>rising</mark>" : direction.rawValue
            let cells = [button.accepted, button.rejectedCount, button.notOK].map(String.init) + [trend]
            return ##"<tr><td><a href="#button-\##(index)">\##(button.name.escapedForMarkup)</a></td>"##
                + cells.map { "<td>\($0)</td>" }.joined() + "</tr>"
        }
        var chart = verdicts(report.timeline)
        chart.height = 120
        let titles = ["Button", "Accepted", "Rejected", "Not ok", "Chatter"].map { element("th", $0) }.joined()
        return [#"<section><h2>All buttons</h2><div class="columns"><table>"#, "<tr>\(titles)</tr>"] + rows + [
            "</table><div>", chart.html,
            #"<small><i class="accepted"></i>accepted<i class="rejected"></i>rejected</small></div></div></section>"#,
        ]
    }

    private func section(index: Int, button: ButtonRecord) -> [String] {
        let presses = button.presses
        let flag = presses.trend.direction == .rising ? " <mark>chatter is rising</mark>" : ""
        let facts = Report.facts(of: button).map { element("dt", $0) + element("dd", $1) }
        let advice =
            Tuning.suggestions(presses.gaps)?.map { "<p>\(element("code", $0)) \(element("span", $1))</p>" }
            ?? [element("p", Tuning.shortage(presses.gaps))]
        let charts = [verdicts(button.timeline), gaps(presses.gaps), chatter(presses.timeline)].filter { chart in
            chart.bars.contains { $0.parts.contains { $0.value > 0 } }
        }
        return [
            [#"<section id="button-\#(index)"><h2>\#(button.name.escapedForMarkup)\#(flag)</h2>"#],
            [#"<div class="columns"><dl>"#], facts, [#"</dl><div class="advice"><p>Suggested settings</p>"#], advice,
            [#"</div></div><div class="charts">"#], charts.map(\.html), ["</div></section>"],
        ].flatMap { $0 }
    }

    private func verdicts(_ timeline: Timeline) -> BarChart {
        let bars = zip(axis.labels, timeline.columns(along: axis)).map { label, counts in
            BarChart.Bar(
                label: label, parts: [(.accepted, Double(counts.good)), (.rejected, Double(counts.bad))],
                note: "\(label): \(counts.good) accepted, \(counts.bad) rejected")
        }
        return BarChart(title: "Accepted and rejected, by \(axis.unit)", bars: bars)
    }

    private func chatter(_ timeline: Timeline) -> BarChart {
        let bars = zip(axis.labels, timeline.columns(along: axis)).map { label, counts in
            BarChart.Bar(
                label: label, parts: [(.bounce, counts.good > 0 ? 100 * Double(counts.bad) / Double(counts.good) : 0)],
                note: "\(label): bounces \(counts.bad), presses \(counts.good)")
        }
        return BarChart(title: "Bounces in 100 presses, by \(axis.unit)", bars: bars, leastTop: 20)
    }

    /// Without the last bin: presses that are seconds apart are no repeats, and would dwarf the rest.
    private func gaps(_ gaps: Gaps) -> BarChart {
        let bars = zip(zip([.zero] + Gaps.binEnds, Gaps.binEnds), gaps.bins).map { ends, count in
            BarChart.Bar(
                label: ends.0 == .zero ? "0" : ends.0.text,
                parts: [(ends.0 < Gaps.fastestHand ? .bounce : .gap, Double(count))],
                note: "\(ends.0.text) to \(ends.1.text): \(count)")
        }
        return BarChart(title: "Gaps of bounces and repeat presses", bars: bars, mostLabels: 5, labelsEdges: true)
    }

    private func element(_ tag: String, _ text: String) -> String { "<\(tag)>\(text.escapedForMarkup)</\(tag)>" }
}
