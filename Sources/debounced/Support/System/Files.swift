import Glibc

package enum Files {
    package static func status(of path: String) -> stat? {
        var status = stat()
        return stat(path, &status) == 0 ? status : nil
    }

    package static func isRegular(_ path: String) -> Bool { status(of: path).map { $0.st_mode & S_IFMT } == S_IFREG }

    /// Stops soon after `limit`, so that the caller can refuse an endless file.
    package static func read(_ path: String, limit: Int) throws(Failure) -> [UInt8] {
        let file = try Descriptor(opening: path)
        var bytes: [UInt8] = []
        while bytes.count <= limit {
            guard case .ended(let error) = file.read(into: &bytes) else { continue }
            if let error { throw Failure(cannot: "read \(path)", code: error) }
            break
        }
        return bytes
    }

    /// Opens it for writing, and makes it if need be.
    package static func create(_ path: String, mode: mode_t, flags: Int32 = 0) throws(Failure) -> Descriptor {
        let file = try Descriptor(opening: path, flags: O_WRONLY | O_CREAT | O_NOFOLLOW | flags, mode: mode)
        // One run under sudo must not leave a file that the service cannot read.
        if geteuid() == 0, let owner = status(of: folder(of: path)) { _ = fchown(file.raw, owner.st_uid, owner.st_gid) }
        return file
    }

    /// Leaves either the old contents or the new, whenever the power fails.
    package static func replace(_ path: String, with bytes: [UInt8]) throws(Failure) {
        let draft = path + ".new"
        do throws(Failure) {
            let file = try create(draft, mode: 0o600, flags: O_TRUNC)
            try Descriptor.writeAll(bytes, to: file.raw, named: draft)
            try attempt(to: "write \(draft)") { fsync(file.raw) }
            try attempt(to: "replace \(path)") { rename(draft, path) }
        } catch {
            unlink(draft)
            throw error
        }
        let folder = try Descriptor(opening: folder(of: path))
        fsync(folder.raw)
    }

    /// The file appears whole or not at all, and never in place of another. Where the umask keeps it from others,
    /// `group` may still read it.
    package static func publish(_ path: String, with bytes: [UInt8], readableBy group: gid_t?) throws(Failure) {
        let draft = "\(folder(of: path))/.draft-\(getpid())"
        unlink(draft)
        let file = try create(draft, mode: 0o644, flags: O_EXCL)
        defer { unlink(draft) }
        try Descriptor.writeAll(bytes, to: file.raw, named: path)
        if let group, (status(of: draft)?.st_mode ?? 0) & S_IROTH == 0, fchown(file.raw, .max, group) == 0 {
            try attempt(to: "write \(path)") { fchmod(file.raw, 0o640) }
        }
        try attempt(to: "write \(path)") { fsync(file.raw) }
        try attempt(to: "create \(path)") { link(draft, path) }
        if let folder = try? Descriptor(opening: folder(of: path)) { fsync(folder.raw) }
    }

    /// In name order. It returns empty for a folder that does not exist.
    package static func names(in folder: String) throws(Failure) -> [String] {
        guard let stream = opendir(folder) else {
            let code = errno
            if code == ENOENT { return [] }
            throw Failure(cannot: "list \(folder)", code: code)
        }
        defer { closedir(stream) }
        var names: [String] = []
        while let entry = readdir(stream) {
            // An entry is only as long as its name, so the field must not be copied whole.
            let offset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
            names.append(String(cString: (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self)))
        }
        return names.filter { !$0.hasPrefix(".") }.sorted()
    }

    package static func makeFolder(_ path: String) throws(Failure) {
        guard status(of: path) == nil else { return }
        if folder(of: path) != path { try makeFolder(folder(of: path)) }
        if mkdir(path, 0o755) != 0 && errno != EEXIST { throw Failure(cannot: "create \(path)") }
    }

    /// It is the same from any working folder. A link to the file itself is not followed.
    package static func absolute(_ path: String) -> String {
        guard !path.hasPrefix("/"), let folder = realpath(folder(of: path), nil) else { return path }
        defer { free(folder) }
        return String(cString: folder) + "/" + name(of: path)
    }

    package static func folder(of path: String) -> String {
        guard let slash = path.utf8.lastIndex(of: UInt8(ascii: "/")) else { return "." }
        return slash == path.startIndex ? "/" : String(decoding: path.utf8[..<slash], as: UTF8.self)
    }

    package static func name(of path: String) -> String {
        String(decoding: path.utf8.split(separator: UInt8(ascii: "/")).last ?? path.utf8[...], as: UTF8.self)
    }
}
