import Glibc

/// A user's entry. `getpwnam` would share its answer between the queues that start commands and that check them.
package struct Account {
    private typealias Lookup = (
        UnsafeMutablePointer<passwd>, UnsafeMutablePointer<CChar>, Int,
        UnsafeMutablePointer<UnsafeMutablePointer<passwd>?>
    ) -> Int32

    package let name: String
    package let home: String
    package let uid: uid_t
    package let gid: gid_t

    package init?(uid: uid_t) { self.init { getpwuid_r(uid, $0, $1, $2, $3) } }

    package init?(name: String) { self.init { getpwnam_r(name, $0, $1, $2, $3) } }

    private init?(_ lookUp: Lookup) {
        let size = 65536
        let strings = UnsafeMutablePointer<CChar>.allocate(capacity: size)
        defer { strings.deallocate() }
        var entry = passwd()
        var found: UnsafeMutablePointer<passwd>?
        guard lookUp(&entry, strings, size, &found) == 0, found != nil else { return nil }
        name = String(cString: entry.pw_name)
        home = entry.pw_dir.map { String(cString: $0) } ?? "/"
        uid = entry.pw_uid
        gid = entry.pw_gid
    }
}
