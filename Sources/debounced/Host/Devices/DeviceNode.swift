import Glibc
import GuardModel
import Support

/// An event node under `/dev/input`.
package struct DeviceNode: Hashable {
    package static let folder: String = "/dev/input"
    static let linkFolders: [String] = ["/dev/input/by-path", "/dev/input/by-id"]

    package let path: String
    package let number: dev_t
    /// Tells a replugged device from the one that had its path before.
    let inode: ino_t

    /// In number order, each with its links.
    package static func all() throws(Failure) -> [(node: DeviceNode, links: [String])] {
        var links: [dev_t: [String]] = [:]
        for folder in linkFolders {
            for name in try Files.names(in: folder) {
                if let target = Files.status(of: "\(folder)/\(name)") {
                    links[target.st_rdev, default: []].append("\(folder)/\(name)")
                }
            }
        }
        let names = try Files.names(in: folder).filter { $0.hasPrefix("event") }.sorted {
            ($0.count, $0) < ($1.count, $1)
        }
        var seen: Set<dev_t> = []
        return names.compactMap { name in
            guard let status = Files.status(of: "\(folder)/\(name)"), status.st_mode & S_IFMT == S_IFCHR,
                seen.insert(status.st_rdev).inserted
            else { return nil }
            let node = DeviceNode(path: "\(folder)/\(name)", number: status.st_rdev, inode: status.st_ino)
            return (node, links[status.st_rdev] ?? [])
        }
    }
}
