import Dispatch
import Formats
import Glibc
import GuardModel
import Support

/// The LEDs under `/sys/class/leds`. One on a slow bus can block its writer, so they have a queue of their own.
final class SystemLEDs {
    private let queue: DispatchQueue = DispatchQueue(label: "leds")
    private let unwritten: Locked<LEDWriter.Order?> = Locked(nil)
    private let writer: Confined<LEDWriter>
    private var ordered: [String: Bool] = [:]

    init() { writer = Confined(LEDWriter(queue: queue), to: queue) }

    /// An LED that is no longer driven goes off.
    func drive(_ leds: [String: Bool], again: Bool) {
        guard leds != ordered || (again && !leds.isEmpty) else { return }
        ordered = leds
        let isQueued = unwritten.with { order in
            defer { order = .init(leds: leds, again: again || order?.again == true) }
            return order != nil
        }
        if !isQueued { writer.async { [unwritten] in unwritten.with { $0.take() }.map($0.carryOut) } }
    }

    func waitForWrites() { queue.finishWork(within: .seconds(1)) }
}

private final class LEDWriter {
    struct Order {
        var leds: [String: Bool]
        var again: Bool
    }

    private let queue: DispatchQueue
    private var written: [String: Bool] = [:]
    private var failing: Set<String> = []
    private var retry: Alarm?

    init(queue: DispatchQueue) { self.queue = queue }

    func carryOut(_ order: Order) {
        for name in written.keys where order.leds[name] == nil {
            try? write(name, isLit: false)
            written[name] = nil
        }
        failing.formIntersection(order.leds.keys)
        for (name, isLit) in order.leds where order.again || written[name] != isLit {
            do {
                // Only a zero takes the LED from its kernel trigger.
                if written[name] == nil { try write(name, isLit: false) }
                try write(name, isLit: isLit)
                written[name] = isLit
                failing.remove(name)
            } catch {
                written[name] = nil
                if failing.insert(name).inserted { Log.warning("LED \(name): \(error.message)") }
            }
        }
        // The LED, or udev's permissions for it, may come later.
        retry =
            failing.isEmpty
            ? nil
            : Alarm(after: .seconds(2), on: queue) { [unowned self] in
                carryOut(Order(leds: order.leds, again: false))
            }
    }

    private func write(_ name: String, isLit: Bool) throws(Failure) {
        let path = "\(LED.folder)/\(name)"
        let level = isLit ? try Files.read(path + "/max_brightness", limit: 32) : Array("0".utf8)
        let file = try Descriptor(opening: path + "/brightness", flags: O_WRONLY)
        try Descriptor.writeAll(level, to: file.raw, named: path + "/brightness")
    }
}
