import CUdev
import Formats
import Glibc
import GuardModel
import Support

/// What udev knows of devices. Every answer is empty where it does not run.
package final class Udev {
    package static var isRunning: Bool { access("/run/udev/control", F_OK) == 0 }
    /// It has events in hand, for any device.
    static var isBusy: Bool { access("/run/udev/queue", F_OK) == 0 }

    private let context: OpaquePointer? = udev_new()
    private var monitor: OpaquePointer?

    package init() {}

    deinit {
        udev_monitor_unref(monitor)
        udev_unref(context)
    }

    /// Whether udev has finished with the node, and the calibration that it gave it.
    package func facts(about node: dev_t) -> (isReady: Bool, calibration: Calibration?) {
        guard let device = udev_device_new_from_devnum(context, CChar(UInt8(ascii: "c")), node) else {
            return (true, nil)
        }
        defer { udev_device_unref(device) }
        let matrix = udev_device_get_property_value(device, Calibration.udevProperty).map { String(cString: $0) }
        return (udev_device_get_is_initialized(device) == 1, matrix.flatMap(Calibration.init(udevValue:)))
    }

    /// A descriptor that becomes readable when udev has handled an input device.
    func startMonitoring() -> Descriptor? {
        monitor = udev_monitor_new_from_netlink(context, "udev")
        guard let monitor, udev_monitor_filter_add_match_subsystem_devtype(monitor, "input", nil) >= 0,
            udev_monitor_enable_receiving(monitor) >= 0
        else { return nil }
        return try? Descriptor(to: "watch udev") { fcntl(udev_monitor_get_fd(monitor), F_DUPFD_CLOEXEC, 0) }
    }

    /// The nodes that it has handled since the last call.
    func takeHandledNodes() -> Set<dev_t> {
        var nodes: Set<dev_t> = []
        while let device = udev_monitor_receive_device(monitor) {
            nodes.insert(udev_device_get_devnum(device))
            udev_device_unref(device)
        }
        return nodes
    }
}
