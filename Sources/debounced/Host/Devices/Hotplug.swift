import CEvdev
import Glibc
import Support

/// Says when the devices may have changed.
///
/// udev reports a node once its permissions, links and properties are in place. Where its monitor is silent,
/// as in a container, inotify still sees the nodes come and go.
package final class Hotplug {
    private let inotify: Descriptor?

    /// `onChange` gets the nodes that udev has just handled.
    package init(udev: Udev, watcher: Watcher, onChange: @escaping (Set<dev_t>) -> Void) throws(Failure) {
        do {
            inotify = try Descriptor(to: "watch \(DeviceNode.folder)") {
                inotify_init1(Int32(IN_CLOEXEC | IN_NONBLOCK))
            }
        } catch {
            Log.warning("\(error.message); only udev can report new devices")
            inotify = nil
        }
        for source in [inotify, udev.startMonitoring()].compactMap({ $0 }) {
            try watcher.add(source) { [unowned self] _ in
                if source === inotify { source.drain() }
                watchFolders()
                onChange(source === inotify ? [] : udev.takeHandledNodes())
            }
        }
        watchFolders()
    }

    /// The folders themselves come with the first device and go with the last.
    private func watchFolders() {
        guard let inotify else { return }
        for folder in ["/dev", DeviceNode.folder] + DeviceNode.linkFolders {
            let changes = folder == "/dev" ? IN_CREATE : IN_CREATE | IN_DELETE | IN_ATTRIB | IN_MOVED_TO
            inotify_add_watch(inotify.raw, folder, UInt32(changes))
        }
    }
}
