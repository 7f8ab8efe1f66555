import Formats
import Glibc
import Host
import Support

/// The new file in `config.d` that `learn --save` writes.
struct ButtonFile {
    /// A file's name has 255 bytes at most, with its ending.
    private static let longestName: Int = 250

    let configPath: String
    let folder: String
    let path: String
    private let replaces: Bool
    /// The configuration without this file.
    let before: LoadedConfiguration

    /// Fails if it is clear already that the file cannot be saved.
    init(name: String, beside configPath: String, replaces: Bool) throws(Failure) {
        guard name.utf8.first != UInt8(ascii: "."), !name.utf8.contains(UInt8(ascii: "/")), name == name.printable,
            name.utf8.count <= ButtonFile.longestName
        else {
            throw Failure(
                "\(name.quoted) cannot name a file. Choose a NAME of up to \(ButtonFile.longestName) bytes, with no / "
                    + "or control character, and no dot at its start", status: .wrongCall)
        }
        guard let folder = DropIns.folder(beside: configPath) else {
            throw Failure(
                "--save writes to config.d, which is read only beside a file named config.yaml. "
                    + "Leave out --save, and paste the result into \(configPath)", status: .wrongCall)
        }
        if access(DropIns.main(at: configPath), F_OK) != 0 && errno == ENOENT {
            throw Failure(
                "there is no \(configPath) to add to. Install debounced, or create that file with the line devices: {}",
                status: .wrongCall)
        }
        self.configPath = configPath
        self.folder = folder
        self.replaces = replaces
        path = "\(folder)/\(name).yaml"
        let nearest = Files.status(of: folder) == nil ? Files.folder(of: configPath) : folder
        if access(nearest, W_OK | X_OK) != 0 {
            let code = errno
            let failure = Failure(cannot: "write to \(nearest)", code: code)
            throw code == EACCES ? Failure("\(failure.message); run this with sudo") : failure
        }
        guard replaces || Files.status(of: path) == nil else {
            throw Failure("\(path) exists already. Edit it, choose another NAME, or add --replace")
        }
        // A file that sets nothing yet is about to get its first button.
        before = try ConfigSource.file(configPath).load(takesSafestReading: true, without: path)
        if let place = before.buttonOrigins[name]?.place {
            throw Failure("there is a button \(name.quoted) already, at \(place). Edit it, or choose another NAME")
        }
    }

    /// Returns the warnings about the whole configuration. A failure leaves everything as it was.
    func save(_ proposal: Proposal, survey: DeviceSurvey?) throws(Failure) -> [String] {
        if let obstacle = proposal.obstacle { throw Failure("\(obstacle), and run this again\nNothing was saved.") }
        let isFolderNew = Files.status(of: folder) == nil
        var isWritten = false
        let old = "\(folder)/.replaced-\(getpid())"
        let isReplaced = replaces && rename(path, old) == 0
        defer { unlink(old) }
        do throws(Failure) {
            if isFolderNew {
                try Files.makeFolder(folder)
                // The daemon is another user, whatever the umask.
                try attempt(to: "create \(folder)") { chmod(folder, 0o755) }
            }
            let text = proposal.lines.joined(separator: "\n") + "\n"
            try Files.publish(path, with: Array(text.utf8), readableBy: getgrnam("debounced")?.pointee.gr_gid)
            isWritten = true
            let after = try ConfigSource.file(configPath).load()
            let overlaps = try Rivals(in: after).check(newcomers: proposal.buttons)
            return overlaps + Warnings.about(after, on: .thisMachine(survey: survey)).map(\.description)
        } catch {
            if isWritten { unlink(path) }
            if isReplaced { rename(old, path) }
            if isFolderNew { rmdir(folder) }
            throw Failure("\(error.message)\nNothing was saved.", status: error.status)
        }
    }
}
