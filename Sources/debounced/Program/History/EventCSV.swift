import GuardModel
import Support

/// The history as rows for a spreadsheet.
enum EventCSV {
    static let header: String =
        "time,local_time,instance,seq,event,button,action,device,reason,gap_ms,of,outcome,exit,duration_ms,op,uid,"
        + "of_instance,detail,delivered,config"

    /// Spreadsheets take the full-width forms too.
    private static let formulaStarts: Set<Unicode.Scalar> = Set("=+-@\u{ff1d}\u{ff0b}\u{ff0d}\u{ff20}".unicodeScalars)

    static func row(_ event: PastEvent) -> [UInt8] {
        var row: [UInt8] = []
        row.reserveCapacity(256)
        func add(_ value: String?) {
            if var value {
                if !value.withUTF8({ $0.allSatisfy(isPlain) && $0.first.map(mayLead) != false }) { value = cell(value) }
                value.withUTF8 { row.append(contentsOf: $0) }
            }
            row.append(UInt8(ascii: ","))
        }
        func add(_ interval: Interval?) { add(interval.map { decimal(Double($0.microseconds) / 1000, places: 3) }) }
        func add(field name: String) {
            add(event.isRequest ? event.fields[name].map { $0.string ?? $0.jsonText } : nil)
        }
        let message = event.message
        add(event.time.rfc3339)
        add(event.time.localText)
        add(event.instance)
        add(event.seq.map { String($0) })
        add(event.kind)
        add(event.button)
        add(message.action)
        add(message.device)
        add(message.reason)
        add(message.gap)
        add(message.of.map { String($0) })
        add(message.outcome)
        add(message.exit.map { String($0) })
        add(message.duration)
        add(field: "op")
        add(field: "uid")
        add(message.of == nil ? nil : message.instance ?? event.instance)
        add(event.detail)
        add(message.delivered.map { String($0) })
        add(message.config)
        row[row.count - 1] = UInt8(ascii: "\n")
        return row
    }

    private static func isPlain(_ byte: UInt8) -> Bool {
        (0x20..<0x7f).contains(byte) && byte != UInt8(ascii: ",") && byte != UInt8(ascii: ";")
            && byte != UInt8(ascii: "\"")
    }

    /// Letters and digits begin no formula.
    private static func mayLead(_ byte: UInt8) -> Bool {
        byte > UInt8(ascii: "@") || (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(byte)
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
