import GuardInput
import Support

/// One recorded device, streamed.
protocol Recording: AnyObject {
    /// It is nil for a file of events alone.
    var description: DeviceDescription? { get }
    /// Where the axes stood at the start.
    var startValues: [UInt16: Int32] { get }
    /// How many devices its file holds.
    var deviceCount: Int { get }
    /// What has been passed over so far.
    var remarks: [String] { get }
    func next() throws(Failure) -> StampedEvent?
    /// A failure at the place that the reader has reached.
    func failure(_ cause: String) -> Failure
}

package enum Recordings {
    private static let deviceLimit: Int = 64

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
                files[partner].tracks.first.map(track.takeDescription)
            } else if case let beside = description(beside: file.path), Files.status(of: beside) != nil {
                try tracks(in: LineReader(path: beside)).first.map(track.takeDescription)
            }
        }
        for track in files.flatMap(\.tracks) { try track.completeDescription() }
        return files.indices.filter { !joined.contains($0) }.map { files[$0].tracks }
    }

    static func tracks(in lines: LineReader) throws(Failure) -> [Track] {
        let format = try RecordingFormat(of: lines)
        let head = try format.open(lines, device: 0)
        guard (1...deviceLimit).contains(head.deviceCount) else {
            throw head.failure("ndevices must be from 1 to the limit of \(deviceLimit)")
        }
        var tracks = [try Track(head, path: lines.path)]
        // Devices follow each other in the file, so each gets a reader of its own.
        for index in 1..<head.deviceCount {
            tracks.append(try Track(format.open(LineReader(path: lines.path), device: index), path: lines.path))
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
