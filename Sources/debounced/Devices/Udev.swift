import CUdev
import Glibc
import GuardCore

/// What udev knows of devices. Every answer is empty where it does not run.
final class Udev {
    static let calibrationProperty: String = "LIBINPUT_CALIBRATION_MATRIX"
    static var isRunning: Bool { access("/run/udev/control", F_OK) == 0 }

    private let context: OpaquePointer? = udev_new()
    private var monitor: OpaquePointer?

    deinit {
        udev_monitor_unref(monitor)
        udev_unref(context)
    }

    /// Whether udev has finished with the node, and the calibration that it gave it.
    func facts(about node: dev_t) -> (isReady: Bool, calibration: Calibration?) {
        guard let device = udev_device_new_from_devnum(context, CChar(UInt8(ascii: "c")), node) else {
            return (true, nil)
        }
        defer { udev_device_unref(device) }
        let matrix = udev_device_get_property_value(device, Udev.calibrationProperty).map { String(cString: $0) }
        return (udev_device_get_is_initialized(device) == 1, matrix.flatMap(Calibration.init(parsing:)))
    }

    /// A descriptor that becomes readable when udev has handled an input device.
    func startMonitoring() -> Descriptor? {
        monitor = udev_monitor_new_from_netlink(context, "udev")
        guard let monitor, udev_monitor_filter_add_match_subsystem_devtype(monitor, "input", nil) >= 0,
            udev_monitor_enable_receiving(monitor) >= 0
        else { return nil }
        return try? Descriptor(to: "watch udev") { fcntl(udev_monitor_get_fd(monitor), F_DUPFD_CLOEXEC, 0) }
    }
}

extension Calibration {
    /// Reads six numbers with spaces between, as udev has them.
    init?(parsing text: String) {
        self.init(text.split(whereSeparator: \.isWhitespace).map { Double($0) ?? .nan })
    }
}
