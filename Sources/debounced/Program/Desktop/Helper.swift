import Dispatch
import Formats
import Glibc
import GuardModel
import Host
import Support

/// The loop of `debounced desktop`. It waits for the daemon and the app, and outlives both.
final class Helper {
    private static let longestPause: Int32 = 500
    private static let busRetry: Int32 = 2000

    private let path: String
    private let daemon: Locked<Descriptor?>
    private let watchman: Confined<Watchman>
    private var tree: AccessibilityTree?
    private var hitTest: HitTest?
    private var patterns: [ControlPattern] = []
    private var complaints: [String: String] = [:]

    init(socket: String) {
        path = DesktopSocket.path(beside: socket)
        let daemon = Locked<Descriptor?>(nil)
        let queue = DispatchQueue(label: "watchman")
        self.daemon = daemon
        watchman = Confined(Watchman(queue: queue) { Helper.send($0, to: daemon) }, to: queue)
    }

    /// It ends only when the daemon has been upgraded, so that systemd starts the new helper.
    func run() throws(Failure) -> Never {
        var pause: Int32 = 10
        connectToBus()
        while true {
            do throws(Failure) {
                let socket = try UnixSocket.make(blocking: true)
                try UnixSocket.connect(socket, to: path)
                pause = try serve(socket) ? 10 : Helper.longestPause
            } catch  where error.status != .wrongCall {
                complain(of: "daemon", error.message + "; waiting for the daemon")
            }
            usleep(UInt32(pause) * 1000)
            pause = min(2 * pause, Helper.longestPause)
        }
    }

    private static func send(_ message: MessageFromHelper, to daemon: Locked<Descriptor?>) {
        let line = message.jsonLine
        daemon.with { _ = $0.map { Glibc.send($0.raw, line, line.count, Int32(MSG_NOSIGNAL)) } }
    }

    /// It returns false if the daemon has turned the helper away.
    private func serve(_ socket: Descriptor) throws(Failure) -> Bool {
        daemon.with { $0 = socket }
        defer {
            daemon.with { $0 = nil }
            watchman.async { $0.stop() }
        }
        var lines = LineSplitter(limit: DesktopSocket.lineLimit)
        while true {
            guard waitForInput(from: socket) else { continue }
            _ = lines.read(from: socket)
            var newest: (ticket: UInt64, point: Point)?
            while case let next = lines.next(), next != .notYet {
                guard case .line(let line) = next else { return true }
                switch try? MessageToHelper(json: line) {
                case .patterns(let new):
                    patterns = new
                    complain(of: "daemon", "connected to the daemon")
                    watchman.async { $0.lookFor(new) }
                // The daemon has given up on the older ones.
                case .look(let ticket, let x, let y): newest = (ticket, Point(x: x, y: y))
                case .watch(let waits): watchman.async { $0.watch(waits) }
                case .refusal(let cause):
                    complain(of: "daemon", cause)
                    return false
                case nil: throw Failure("the daemon is another version", status: .wrongCall)
                }
            }
            if let newest { answer(newest.ticket, about: newest.point) }
        }
    }

    private func waitForInput(from socket: Descriptor) -> Bool {
        if tree?.bus.takeSignals() == true { watchman.async { $0.appsChanged() } }
        if tree?.bus.isOpen == false { connectToBus() }
        var watched = [socket.raw, tree?.bus.descriptor ?? -1].map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
        if poll(&watched, 2, tree == nil ? Helper.busRetry : -1) == 0 { connectToBus() }
        return watched[0].revents != 0
    }

    private func answer(_ ticket: UInt64, about point: Point) {
        let hadWindow = hitTest?.hasFoundWindow
        let found = try? hitTest?.widget(at: point, wanted: patterns)
        var control = found?.widget.control(matching: patterns)
        control?.slop = found?.slop
        Helper.send(.answer(ticket: ticket, control), to: daemon)
        tree?.lookForRecoveredApps()
        let hasChanged = hitTest?.hasFoundWindow != hadWindow
        watchman.async { hasChanged ? $0.appsChanged() : $0.screenWasTouched() }
    }

    private func connectToBus() {
        do {
            tree = nil
            hitTest = nil
            let new = try AccessibilityTree()
            try? AccessibilityTree.switchOn()
            new.listenForApps()
            tree = new
            hitTest = HitTest(tree: new)
            complain(of: "bus", "connected to the accessibility bus")
        } catch {
            complain(of: "bus", error.message)
        }
        watchman.async { $0.appsChanged() }
    }

    /// It logs only what has changed.
    private func complain(of peer: String, _ message: String) {
        if complaints.updateValue(message, forKey: peer) != message { Log.info(message) }
    }
}
