import Formats
import GuardModel
import Support

extension Subcommand {
    static let history: Subcommand = Subcommand(
        name: "history", summary: "Show past verdicts, work, starts and stops", operands: "[BUTTON...]",
        operandCount: 0...Int.max,
        options: [
            Option(name: "at", value: "TIME", help: "Five minutes each way from this time, or all of a day"),
            Option(name: "requests", help: "Show the clients' requests too, as --json and --csv do"),
            .since, .until, .json, Option(name: "csv", help: "Print CSV, for spreadsheets"), .stateFolder,
        ],
        example: #"debounced history pay --at "yesterday 14:02""#
    ) { arguments, output throws(Failure) in
        try arguments.refuse("csv", beside: "json")
        let history = try arguments.history()
        let isJSON = arguments.has("json")
        let isCSV = arguments.has("csv")
        var table: EventTable?
        var unseen = Set(arguments.operands)
        var isEmpty = true
        var configuration: String?
        let showsRequests = arguments.has("requests")
        if isCSV { try output.line(EventCSV.header) }
        try history.forEachPage(of: arguments.operands, printing: true) { page throws(Failure) in
            for event in page where isJSON || isCSV || !(event.isPlainState || (event.isRequest && !showsRequests)) {
                isEmpty = false
                if let button = event.button { unseen.remove(button) }
                if isJSON || isCSV {
                    try output.bytes(isJSON ? event.fields.jsonLine : EventCSV.row(event))
                    continue
                }
                let known =
                    table
                    ?? EventTable(
                        names: page.map(\.label), seq: page.compactMap(\.message.seq).max() ?? 0, clock: .calendar,
                        usesColour: output.usesColour)
                if table == nil { try output.line(known.header) }
                table = known
                let change = event.message.config.flatMap { $0 == configuration ? nil : "under configuration \($0)" }
                configuration = event.message.config ?? configuration
                try output.line(
                    known.row(
                        seq: event.seq.map { String($0) } ?? "", time: event.time.localText, name: event.label,
                        gap: event.gap, kind: event.kind,
                        detail: [event.detail, change ?? ""].filter { !$0.isEmpty }.joined(separator: ", ")))
            }
        }
        try output.flush()
        if isEmpty || !unseen.isEmpty {
            try history.remarkOnNo(
                "events" + (unseen.isEmpty ? "" : " of " + alternatives(unseen.sorted().map(\.quoted))))
        }
    }

    static let report: Subcommand = Subcommand(
        name: "report", summary: "Sum up the history for each button, with the advice that follows",
        options: [
            .since, .until, .json, Option(name: "html", help: "Print one page with charts"), .stateFolder, .config,
        ],
        example: "debounced report --since 7d --html > week.html"
    ) { arguments, output throws(Failure) in
        try arguments.refuse("html", beside: "json")
        let history = try arguments.history()
        let report = try Report(of: history, under: arguments.buttonsBehindHistory(in: history.folder))
        if report.span == nil { try history.remarkOnNo("events") }
        if arguments.has("json") { return try output.bytes(report.json.jsonLine) }
        try output.lines(arguments.has("html") ? ReportPage(report).lines : report.lines)
    }
}
