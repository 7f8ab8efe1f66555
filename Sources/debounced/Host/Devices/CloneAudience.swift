import CEvdev
import Glibc
import GuardModel
import Support

/// Tells when the desktop can read a new clone, or has had its chance.
///
///     udev     open  close    open
///     [-----]   [-----]        [------------
///                              |- settling -| ready
///
/// inotify does not say who opens a node, and the sandbox hides other processes. But udev's helpers and Xorg's probe
/// close it again, so a reader is whoever keeps it open.
final class CloneAudience {
    private static let settling: Interval = .milliseconds(400)
    private static let limit: Interval = .seconds(10)
    private static let changes: UInt32 = UInt32(IN_OPEN | IN_CLOSE_WRITE | IN_CLOSE_NOWRITE | IN_EXCL_UNLINK)

    private let path: String?
    private let udev: Udev = Udev()
    private let inotify: Descriptor?
    private var watch: Int32 = -1
    private let start: Moment = Clock.now
    /// The last sign that udev or a reader is at work.
    private var lastActivity: Moment = Clock.now
    private var hasUdevFinished: Bool = false
    private var readers: Int = 0

    /// Without a path or inotify, only time can tell.
    init(of path: String?) {
        self.path = path
        inotify = try? Descriptor(to: "watch a clone") { inotify_init1(Int32(IN_CLOEXEC | IN_NONBLOCK)) }
        // The node itself may not be watched until udev has allowed it.
        if let inotify { watch = inotify_add_watch(inotify.raw, DeviceNode.folder, CloneAudience.changes) }
    }

    /// To be asked again and again.
    func isReady() -> Bool {
        countReaders()
        let now = Clock.now
        let hasProperties =
            !Udev.isRunning || path.flatMap(Files.status).map { udev.facts(about: $0.st_rdev).isReady } ?? true
        if hasProperties && readers > 0 && now >= lastActivity + CloneAudience.settling { return true }
        if !hasUdevFinished && readers == 0 {
            // udev stores the properties, then runs its RUN programs, and only then tells the desktop.
            hasUdevFinished = hasProperties && !Udev.isBusy
            lastActivity = now
        }
        // Without udev, no desktop hears of a new device, though a program may watch the folder.
        let patience: Interval = Udev.isRunning ? .seconds(2) : CloneAudience.settling
        return (hasUdevFinished && now >= lastActivity + patience) || now >= start + CloneAudience.limit
    }

    private func countReaders() {
        guard let inotify, let path else { return }
        // inotify merges equal events that follow each other. The node's copies keep the folder's apart.
        inotify_add_watch(inotify.raw, path, CloneAudience.changes)
        var bytes: [UInt8] = []
        while case .bytes = inotify.read(into: &bytes) {}
        var rest = bytes[...]
        while rest.count >= MemoryLayout<inotify_event>.size {
            let event = rest.withUnsafeBytes { $0.loadUnaligned(as: inotify_event.self) }
            let name = rest.dropFirst(MemoryLayout<inotify_event>.size).prefix(Int(event.len))
            rest = rest[name.endIndex...]
            guard event.wd == watch, name.prefix(while: { $0 != 0 }).elementsEqual(Files.name(of: path).utf8) else {
                continue
            }
            readers = max(readers + (event.mask & UInt32(IN_OPEN) != 0 ? 1 : -1), 0)
            lastActivity = Clock.now
        }
    }
}
