import GuardInput
import Support

/// One recorded device, streamed.
protocol Recording: AnyObject {
    /// Nil for a file of events alone.
    var description: DeviceDescription? { get }
    func next() throws(Failure) -> StampedEvent?
    /// A failure at the place that the reader has reached.
    func failure(_ cause: String) -> Failure
}

package enum Recordings {
    /// The tracks of each file. An evemu file of events alone is joined with its description.
    package static func open(_ paths: [String]) throws(Failure) -> [[Track]] {
        var files: [(path: String, tracks: [Track])] = []
        for path in paths { files.append((path, try tracks(in: LineReader(path: path)))) }
        var joined: Set<Int> = []
        for (index, file) in files.enumerated() {
            guard let track = file.tracks.first, track.description == nil else { continue }
            let descriptions = files.indices.filter { files[$0].tracks.allSatisfy(\.isDescriptionOnly) }
            let partner =
                descriptions.first { stem(files[$0].path) == stem(file.path) } ?? descriptions.first { $0 == index - 1 }
            if let partner {
                joined.insert(partner)
                track.description = files[partner].tracks.first?.description
            } else if case let beside = description(beside: file.path), Files.status(of: beside) != nil {
                track.description = try tracks(in: LineReader(path: beside)).first?.description
            }
            guard track.description != nil else {
                throw Failure(
                    "\(file.path):1: these events have no device description; name its .desc file before them")
            }
        }
        return files.indices.filter { !joined.contains($0) }.map { files[$0].tracks }
    }

    /// Tells the format from the first line that is no comment.
    static func tracks(in lines: LineReader) throws(Failure) -> [Track] {
        guard let first = try lines.nextContent() else { throw lines.failure("the recording is empty") }
        lines.putBack(first)
        func starts(with phrases: String...) -> Bool {
            phrases.contains { phrase in
                var scanner = LineScanner(first)
                return scanner.take(phrase)
            }
        }
        if starts(with: "n:", "i:", "p:", "b:", "a:", "e:") { return [try Track(EvemuRecording(lines))] }
        if starts(with: "input d", "no device specified", "available devices", "event:") {
            return [try Track(EvtestRecording(lines))]
        }
        guard starts(with: "version", "\"version", "ndevices", "devices", "---", "{") else {
            throw lines.failure("this is not a recording from evemu-record, libinput record or evtest")
        }
        let head = try LibinputRecording(lines, device: 0)
        var tracks = [try Track(head)]
        // Devices follow each other in the file, so each gets a reader of its own.
        for index in 1..<head.deviceCount {
            tracks.append(try Track(LibinputRecording(LineReader(path: lines.path), device: index)))
        }
        return tracks
    }

    /// Every file that opening these might read.
    package static func files(behind paths: [String]) -> [String] { paths + paths.map(description(beside:)) }

    private static func description(beside path: String) -> String { stem(path) + ".desc" }

    private static func stem(_ path: String) -> String {
        guard Files.name(of: path).contains("."), let dot = path.lastIndex(of: ".") else { return path }
        return String(path[..<dot])
    }
}
