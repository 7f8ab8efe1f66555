import GuardInput
import GuardModel
import Support

/// Carries clones from one run to the next in systemd's descriptor store, so that the desktop sees no device go.
///
/// One queue uses this at a time.
package final class CloneStore {
    /// From the last run, and not claimed yet. Each name begins with the fingerprint of the source.
    private var spares: [(name: String, clone: UinputClone)] = []

    /// Lifts what a crash left down. That comes before all that can fail, or a key would repeat until a start succeeds.
    package init() {
        for (name, descriptor) in Systemd.stored(where: { !QueueStore.owns(name: $0) }) {
            let clone = UinputClone(inheriting: descriptor)
            clone.removeFromStore = { Systemd.removeFromStore(name) }
            do {
                try clone.liftEverything()
                clone.outlivesDaemon = true
                spares.append((name, clone))
            } catch {
                Log.warning("a clone of the last run is given up: \(error.message)")
            }
        }
    }

    /// The last run's clone of this very device, unless the device has changed since.
    package func claim(for source: DeviceDescription, at node: DeviceNode) -> UinputClone? {
        let fingerprint = CloneStore.fingerprint(of: source, at: node)
        guard let index = spares.firstIndex(where: { $0.name.hasPrefix(fingerprint) }) else { return nil }
        let clone = spares.remove(at: index).clone
        clone.outlivesDaemon = false
        return clone
    }

    /// Destroys the clones whose sources have gone or changed, or are no longer filtered.
    package func discardUnclaimed() {
        for spare in spares { spare.clone.outlivesDaemon = false }
        spares = []
    }

    /// For a clone that the desktop has had its time to open, as the next run will not wait for that.
    package func keep(_ clone: UinputClone, of source: DeviceDescription, at node: DeviceNode) {
        guard clone.removeFromStore == nil, let systemName = clone.systemName else { return }
        let name = "\(CloneStore.fingerprint(of: source, at: node))-\(systemName)"
        do {
            try Systemd.store(clone.descriptor, as: name)
            clone.removeFromStore = { Systemd.removeFromStore(name) }
        } catch {
            Log.warning("the clone of \(node.path) will not outlive a restart: \(error.message)")
        }
    }

    /// The node tells identical devices apart, and its inode a replugged one. The rest is what a clone is made from.
    private static func fingerprint(of source: DeviceDescription, at node: DeviceNode) -> String {
        let clone = source.cloned
        let codes = clone.codes.sorted { $0.key < $1.key }.map { "\($0.key)=\($0.value.sorted())" }
        let axes = clone.axes.sorted { $0.key < $1.key }.map { code, axis in
            "\(code)=\([axis.minimum, axis.maximum, axis.flat, axis.resolution])"
        }
        let identity = [clone.bus, clone.vendor, clone.product, clone.version] + clone.properties.sorted()
        let facts = [node.path, "\(node.inode)", clone.name, "\(identity)", "\(clone.calibration?.numbers ?? [])"]
        // FNV-1a, since Swift's own hashes differ from run to run.
        let hash = (facts + codes + axes).joined(separator: "\n").utf8.reduce(0xcbf2_9ce4_8422_2325 as UInt64) {
            ($0 ^ UInt64($1)) &* 0x100_0000_01b3
        }
        return padded(hash, to: 16, radix: 16)
    }
}
