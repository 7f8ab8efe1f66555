import Support

/// The history as rows for a spreadsheet.
enum EventCSV {
    private static let fields: [String] = [
        "seq", "event", "button", "action", "device", "reason", "gap_ms", "of", "outcome", "exit",
        "duration_ms", "op", "uid",
    ]
    /// Spreadsheets take the full-width forms too.
    private static let formulaStarts: Set<Unicode.Scalar> = Set("=+-@\u{ff1d}\u{ff0b}\u{ff0d}\u{ff20}".unicodeScalars)

    static var header: String {
        (["time", "local_time", "instance"] + fields + ["of_instance", "detail"]).joined(separator: ",")
    }

    static func row(_ event: PastEvent) -> String {
        let all = event.fields
        let values = fields.map { name in all[name].map { $0.string ?? $0.jsonText } ?? "" }
        let accepter = all["of"] == nil ? nil : all["instance"]?.string
        let first = [event.time.rfc3339, event.time.localText, event.instance ?? ""]
        return (first + values + [accepter ?? "", event.detail]).map(cell).joined(separator: ",")
    }

    private static func cell(_ value: String) -> String {
        var text = String.UnicodeScalarView()
        // Where a spreadsheet splits at semicolons, a cell may begin after one.
        var mayBegin = true
        for scalar in value.printable.unicodeScalars {
            if mayBegin && formulaStarts.contains(scalar) { text.append("'") }
            mayBegin = scalar == ";" || (mayBegin && (scalar == "\"" || scalar.properties.isWhitespace))
            if scalar == "\"" { text.append(scalar) }
            text.append(scalar)
        }
        return text.contains { $0 == "," || $0 == "\"" || $0 == ";" } ? "\"\(String(text))\"" : String(text)
    }
}
